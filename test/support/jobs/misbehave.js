// Breaks one rule, chosen by `params.how`.
import { addon } from '../../../dist/engine/gpu/addon.js';
import { viewOf } from '../../../dist/engine/gpu/resources.js';
import { sharedPipeline } from '../../../dist/engine/gpu/shaders/shared-pipelines.js';

const ways = {
  nothing() {},
  throws() {
    throw new Error('a mistake in a job');
  },
  throwsBareObject() {
    throw Object.create(null);
  },
  spinsLater() {
    queueMicrotask(ways.spins);
  },
  throwsAndRejects() {
    Promise.reject(new Error('a stray promise'));
    ways.throws();
  },
  exits: () => process.exit(1),
  spins() {
    for (;;);
  },
  sleeps: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  /** As with a driver that takes `params.ms` for each pipeline. */
  compiles({ params: { table, desc, count, ms }, chunk }) {
    for (let key = 0; chunk === 0 && key < count; key++) {
      sharedPipeline(table, key, () => {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
        return desc;
      });
    }
  },
  awaits: async () => {},
  signals: ({ params }) => addon.submit(params.device, 'graphics', { signals: [{ fence: params.fence, value: 1 }] }),
  claimsQueues: ({ params }) => addon.claimQueues(params.device),
  recordsIntoList: ({ params }) => addon.record(params.list, new Uint32Array(0)),
  resetsAllocator: ({ params }) => addon.resetAllocator(params.allocator),
  rendersUndeclared: ({ commands, params }) => commands.beginRendering({ colors: [{ view: viewOf(params.texture) }] }),
  rendersToMips({ commands, resources, params }) {
    for (const mip of params.mips) {
      commands.beginRendering({ colors: [{ view: viewOf(resources.first.texture, { mip }), clear: [0, 0, 0, 0] }] });
      commands.endRendering();
    }
  },
  leavesRenderingOpen: ({ commands, resources }) => commands.beginRendering({ colors: [{ view: resources.target }] }),
  allocates: ({ allocate, params }) => allocate(params.size),
};

export default (context) => ways[context.params.how](context);
