// Valid arguments for the addon's calls. Damage to one argument then gets past the checks of the others.
import { addon } from '../../dist/engine/gpu/addon.js';
import { Change } from '../../dist/engine/gpu/kernels.js';
import { blockSideOf, enumerations, formats } from '../../dist/engine/gpu/protocol.js';
import { quadDesc } from '../support/shapes.js';
import { validRuns } from './fixture.js';

/** Marks a value that is not to be damaged: shader code is trusted, and a long wait is no fault. */
export class Trusted {
  constructor(value) {
    this.value = value;
  }
}

const sources = {
  compute: '#version 450\nvoid main() {}',
  vertex: '#version 450\nvoid main() { gl_Position = vec4(0.0); gl_PointSize = 1.0; }',
  fragment: '#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1.0); }',
};
const code = Object.fromEntries(
  Object.entries(sources).map(([stage, text]) => [stage, addon.compileGlsl(stage, text)]),
);

/** `made(call)` gives a handle that the call has returned, which may since have been destroyed. */
export function validCalls({ device: { handle: device }, objects }, random, made) {
  const any = (enumeration) => random.pick(enumerations[enumeration]);
  const name = 'fuzzed';
  const queue = () => (random.oneIn(4) ? any('QueueType') : 'graphics');
  const shader = (stage) => new Trusted(random.oneIn(8) ? random.pick([new Uint8Array(), name, 1]) : code[stage]);
  // Cache data is trusted too. Vulkan takes any that it once gave, whatever the pipeline.
  const compute = { name, compute: code.compute, usedBindings: 0 };
  const given = addon.pipelineCacheData(addon.createComputePipeline(device, compute));
  const cacheData = () => new Trusted(random.pick(random.oneIn(8) ? [new Uint8Array(), name, 1] : [given, undefined]));
  const timeout = () => new Trusted(random.pick([0, 0, 0, -1, 2 ** 31, Number.NaN, undefined]));
  const buffer = () => ({ name, size: 1024, memory: any('MemoryKind') });
  function texture(format = random.pick(Object.keys(formats))) {
    const plain = { name, format, width: 16, height: 16, depth: 1, layers: 1, mips: 2, usage: ['sampled'] };
    if (blockSideOf(format) > 1) return plain;
    const usage = ['sampled', random.pick(['sampled', 'storage', 'target'])];
    return { ...plain, depth: random.pick([1, 1, 4]), usage, graphicsQueueOnly: random.oneIn(4) };
  }
  const [filter, wrap] = [() => any('Filter'), () => any('Wrap')];
  const sampler = () => ({ magnify: filter(), minify: filter(), mip: filter(), wrapU: wrap(), wrapV: wrap() });
  const graphics = () => ({
    ...{ name, vertex: shader('vertex'), fragment: shader('fragment'), usedBindings: 0 },
    ...{ streams: quadDesc.streams, colorFormats: [random.pick(Object.keys(formats))], depthFormat: 'depth16' },
    ...{ topology: any('Topology'), cull: any('CullMode'), blend: any('Blend'), depthCompare: any('Compare') },
    ...{ depthWrite: true, depthClamp: false, slopeBias: 1, cacheData: cacheData() },
  });
  // A wait that nothing will end is a deadlock, which is the contract validator's to find.
  const wait = () => ({ fence: made('createFence'), value: new Trusted(random.pick([0, 0, -1, 0.5, 2 ** 53])) });
  let rising = 0;
  const signal = () => ({ fence: made('createFence'), value: ++rising });
  const packets = () => new Trusted(Uint32Array.from(random.pick(validRuns(objects, random.below(16))).flat()));
  const destroyable = ['createHeap', 'createBuffer', 'createTexture', 'createFence', 'createComputePipeline'];

  return {
    trimHeap: () => [],
    listBackends: () => [],
    listAdapters: () => ['vulkan'],
    deviceInfo: () => [device],
    memoryBudget: () => [device],
    takeFindings: () => [device],
    countHandles: () => [device],
    bufferRequirements: () => [device, buffer()],
    textureRequirements: () => [device, texture()],
    createHeap: () => {
      const contents = any('HeapContents');
      return [device, { name, size: 2 ** 18, memory: contents === 'buffers' ? any('MemoryKind') : 'device', contents }];
    },
    createBuffer: () => [made('createHeap'), 2 ** 16, buffer()],
    createTexture: () => [made('createHeap'), 2 ** 16, texture()],
    createDedicatedBuffer: () => [device, buffer()],
    createDedicatedTexture: () => [device, texture()],
    writeBuffer: () => [made('createBuffer'), 512, new Uint8Array(512)],
    readBuffer: () => [made('createBuffer'), 512, new Float64Array(64)],
    writeBindlessTexture: () => [device, 5, made('createTexture'), 0],
    writeSampler: () => [made('createDevice'), random.below(64), { ...sampler(), anisotropy: 4 }],
    destroy: () => [made(random.pick([...destroyable, 'createDoorbell', 'callAtFence']))],
    compileGlsl: () => ['compute', sources.compute],
    translateShader: () => [device, 'compute', new Uint32Array(code.compute.buffer.slice())],
    createComputePipeline: () => [device, { ...compute, compute: shader('compute'), cacheData: cacheData() }],
    createGraphicsPipeline: () => [device, graphics()],
    pipelineCacheId: () => [device],
    pipelineCacheData: () => [made(random.pick(['createComputePipeline', 'createGraphicsPipeline']))],
    createAllocator: () => [device, queue(), name],
    resetAllocator: () => [made('createAllocator')],
    destroyAllocator: () => [made('createAllocator')],
    openList: () => [made('createAllocator'), name],
    record: () => [made('openList'), random.oneIn(4) ? new Uint32Array(0) : packets()],
    closeList: () => [made('openList')],
    abandonList: () => [made('openList')],
    claimQueues: () => [device],
    submit: () => [device, queue(), { waits: [wait()], lists: [made('openList')], signals: [signal()] }],
    releaseFinished: () => [device],
    createFence: () => [device, name],
    completedValue: () => [made('createFence')],
    waitForFence: () => [made('createFence'), rising, timeout()],
    callAtFence: () => [made('createFence'), rising + 1, () => {}],
    signalFence: () => [made('createFence'), ++rising],
    readTimestamp: () => [device, queue(), random.below(16)],
    createDoorbell: () => [device],
    ringDoorbell: () => [made('createDoorbell')],
    ringDoorbellAt: () => [made('createDoorbell'), made('createFence'), rising],
    waitForDoorbell: () => [made('createDoorbell'), timeout()],
  };
}

/** Each takes its arguments from the tables of fuzz-kernels.js. */
export function validKernelCalls(random) {
  // Some are moves, which trust what earlier calls left in the world.
  const changes = Object.values(Change);
  const anyChanges = (spans) => Uint32Array.from(spans.flatMap((span) => span.with(4, random.pick(changes))));
  return {
    mixClips: ({ rig, batch, palettes }) => [rig, batch, palettes],
    poseCharacters: ({ rig, batch, bindingCount, palettes }) => [rig, batch, bindingCount, palettes],
    transformObjects: ({ scene, group, spans, records }) => [scene, group, anyChanges(spans), records],
    transformLights: ({ scene, group, lightSpans }) => [scene, group, Uint32Array.from(lightSpans.flat())],
    cullObjects: ({ scene, view, list }) => [scene.source, view, list, random.below(2)],
    cullLights: ({ scene, view, lightRecords }) => [scene.world, view, lightRecords],
  };
}
