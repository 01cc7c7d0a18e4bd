// `frameplan/gpu`, by its public names alone. samples/textbook-frame covers the rest, with its workers.
import { attachGpu, openGpu } from 'frameplan/gpu';
import { expect, onTestFinished, test } from 'vitest';
import { failure, shader } from '../support/common.js';

function open(options) {
  const gpu = openGpu({ validate: true, ...options });
  onTestFinished(() => gpu.dispose());
  return gpu;
}

function filled(gpu, words) {
  const buffer = gpu.createBuffer({ name: 'upload', size: words.byteLength, memory: 'upload' });
  gpu.writeBuffer(buffer, 0, words);
  return buffer;
}

function contentsOf(gpu, buffer) {
  const words = new Uint32Array(buffer.size / 4);
  gpu.readBuffer(buffer, 0, words);
  return [...words];
}

const record = (gpu, queue, write) => gpu.createAllocator(queue, queue).record(queue, write);

test('work passes through the three queues by their waits, and none runs before the CPU lets it', async () => {
  const gpu = open();
  const [gate, fence] = ['gate', 'progress'].map((name) => gpu.createFence(name));
  const source = filled(
    gpu,
    Uint32Array.from({ length: 64 }, (_, at) => at),
  );
  const groups = filled(gpu, Uint32Array.of(1, 1, 1));
  const numbers = gpu.createBuffer({ name: 'numbers', size: 256 });
  const result = gpu.createBuffer({ name: 'result', size: 128, memory: 'readback' });
  const pipeline = gpu.createPipeline({ name: 'add', compute: new URL(shader('add.comp')) });
  const steps = {
    copy: (commands) => commands.copyBuffer(source, numbers),
    compute(commands) {
      commands.transition(numbers, 'common', 'storage');
      commands.setPipeline(pipeline);
      commands.bind({ numbers });
      commands.setConstants({ amount: 100 });
      commands.dispatchThreads(64);
      commands.transition(numbers, 'storage', 'storage');
      commands.dispatchIndirect(groups);
    },
    graphics: (commands) => commands.copyBuffer({ buffer: numbers, offset: 128 }, result),
  };
  for (const [at, [queue, write]] of Object.entries(steps).entries()) {
    const waits = [at === 0 ? { fence: gate, value: 1 } : { fence, value: at }];
    gpu.submit(queue, { waits, lists: [record(gpu, queue, write)], signals: [{ fence, value: at + 1 }] });
  }
  const order = [];
  const waiting = [3, 1].map((value) => fence.reached(value).then(() => order.push(fence.completedValue >= value)));
  expect([fence.wait(1, 50), order]).toEqual([false, []]);
  gate.signal(1);
  await Promise.all(waiting);
  expect(order).toEqual([true, true]);
  expect(contentsOf(gpu, result)).toEqual(Array.from({ length: 32 }, (_, at) => 232 + at));
});

test('the copy queue fills a mip, which the graphics queue reads back', async () => {
  const gpu = open();
  const texture = gpu.createTexture({
    name: 'chain',
    format: 'r32uint',
    width: 128,
    height: 4,
    mips: 2,
    usage: ['sampled'],
  });
  const words = Uint32Array.from({ length: 128 }, (_, at) => at * at);
  const [source, result] = [filled(gpu, words), gpu.createBuffer({ name: 'result', size: 512, memory: 'readback' })];
  const [fence, part] = [gpu.createFence('fence'), { texture, mip: 1 }];
  const upload = record(gpu, 'copy', (commands) => {
    commands.transition(texture, 'undefined', 'common');
    commands.copyToTexture(source, 256, part);
  });
  const read = record(gpu, 'graphics', (commands) => {
    commands.transition(part, 'common', 'copySource');
    commands.copyFromTexture(part, result, 256);
  });
  gpu.submit('copy', { lists: [upload], signals: [{ fence, value: 1 }] });
  gpu.submit('graphics', { waits: [{ fence, value: 1 }], lists: [read], signals: [{ fence, value: 2 }] });
  await fence.reached(2);
  expect(contentsOf(gpu, result)).toEqual([...words]);
});

test('a destroyed buffer keeps its memory until the GPU is done with it, and then gives it up', async () => {
  const gpu = open({ memoryBudgetMiB: 6 });
  const [gate, fence] = ['gate', 'done'].map((name) => gpu.createFence(name));
  const large = () => gpu.createBuffer({ name: 'large', size: 4 * 2 ** 20 });
  const [source, doomed] = [filled(gpu, new Uint32Array(4)), large()];
  const lists = [record(gpu, 'copy', (commands) => commands.copyBuffer(source, doomed))];
  gpu.submit('copy', { waits: [{ fence: gate, value: 1 }], lists });
  gpu.destroy(structuredClone(doomed));
  expect(large).toThrow(failure('OUT_OF_MEMORY'));
  expect(() => gpu.destroy(doomed)).toThrow(failure('STALE_HANDLE'));
  expect(() => record(gpu, 'copy', (commands) => commands.copyBuffer(source, doomed))).toThrow(failure('STALE_HANDLE'));
  gate.signal(1);
  for (let value = 1; value <= 20; value++) {
    const buffer = large();
    const copy = record(gpu, 'copy', (commands) => commands.copyBuffer(source, buffer));
    gpu.submit('copy', { lists: [copy], signals: [{ fence, value }] });
    gpu.destroy(buffer);
  }
  expect(large().size).toBe(doomed.size);
});

test('no queue signals a fence while it awaits the CPU, which could then never signal it', async () => {
  const gpu = open();
  const fence = gpu.createFence('turns');
  const [waits, signals] = [1, 2].map((value) => [{ fence, value }]);
  const refusal = failure('BAD_ARGUMENT', /awaits 1 from the CPU/);
  expect(() => gpu.submit('graphics', { waits, signals })).toThrow(refusal);
  gpu.submit('graphics', { waits });
  expect(() => gpu.submit('graphics', { signals })).toThrow(refusal);
  fence.signal(1);
  gpu.submit('graphics', { signals });
  await fence.reached(2);
});

test('a wait that can never end is rejected when its fence or its GPU goes', async () => {
  const gpu = openGpu({ validate: true });
  const fences = ['first', 'second'].map((name) => gpu.createFence(name));
  const [first, second] = fences.map((fence) => fence.reached(1).catch((error) => error));
  gpu.destroy(fences[0]);
  expect(await first).toEqual(failure('DISPOSED'));
  gpu.dispose();
  expect(await second).toEqual(failure('DISPOSED'));
});

test('binds are limited only among the lists that have not been reset, and mistakes are named', () => {
  const gpu = open({ validate: false });
  const numbers = gpu.createBuffer({ name: 'numbers', size: 256 });
  const pipeline = gpu.createPipeline({ name: 'add', compute: shader('add.comp') });
  const allocator = attachGpu(structuredClone(gpu.shared)).createAllocator('compute', 'binds');
  const bind = (count, resources = { numbers }) =>
    allocator.record('binds', (commands) => {
      commands.setPipeline(pipeline);
      for (let at = 0; at < count; at++) commands.bind(resources);
    });
  bind(15_000);
  expect(() => bind(15_000)).toThrow(failure('LIMIT_EXCEEDED', /28672 binds/));
  allocator.reset();
  bind(15_000);
  expect(() => bind(1, {})).toThrow(failure('BAD_ARGUMENT', /needs "numbers"/));
  expect(() => bind(1, { numbers: 7 })).toThrow(failure('BAD_ARGUMENT', /7 is not a buffer/));
  const refused = (write, cause) =>
    expect(() => allocator.record('bad', write)).toThrow(failure('BAD_ARGUMENT', cause));
  refused(async () => {}, /must not be async/);
  refused((commands) => commands.dispatch(Number.NaN), /dispatch/);
  refused((commands) => commands.copyBuffer(numbers, { buffer: numbers, size: 16 }), /256 bytes does not fit into 16/);
  refused((commands) => commands.setIndexBuffer({ buffer: numbers, offset: 1.5 }), /offset/);
  expect(() => gpu.createBuffer({ name: 'b', size: 4, memroy: 'upload' })).toThrow(failure('BAD_ARGUMENT', /memroy/));
  expect(() => gpu.createTexture({ name: 't', width: 1, height: 1 })).toThrow(failure('BAD_ARGUMENT', /usage/));
  allocator.destroy();
  expect(() => attachGpu(gpu)).toThrow(failure('BAD_ARGUMENT', /shared/));
  expect(() => gpu.submit('copy', { wait: [] })).toThrow(failure('BAD_ARGUMENT', /no "wait"/));
});
