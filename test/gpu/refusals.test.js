import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pickAdapter } from '../../dist/engine/gpu/adapters.js';
import { addon } from '../../dist/engine/gpu/addon.js';
import { CommandAllocator } from '../../dist/engine/gpu/command-allocator.js';
import { Fence } from '../../dist/engine/gpu/fence.js';
import { opcodes, packets } from '../../dist/engine/gpu/protocol.js';
import { rangeOf } from '../../dist/engine/gpu/resources.js';
import { bareDevice, transition } from '../support/bare-device.js';
import { failure, seeded, shader } from '../support/common.js';
import { underWine } from '../support/validation.js';

const textureDesc = { name: 'texture', format: 'rgba8unorm', width: 8, height: 8, usage: ['target', 'sampled'] };

test("a destroyed handle, a handle of another kind and another device's handle are refused", () => {
  const [gpu, other] = [bareDevice(), bareDevice()];
  const source = gpu.upload(new Uint8Array(4));
  const copyInto = (buffer) => gpu.record((commands) => commands.copyBuffer(source, { buffer, offset: 0, size: 4 }));
  const buffer = gpu.device.createBuffer({ name: 'doomed', size: 4 });
  const list = copyInto(buffer);
  gpu.device.destroy(buffer);
  expect(() => gpu.finish([list])).toThrow(failure('STALE_HANDLE', /"doomed", which is destroyed/));
  for (const wrong of [
    buffer,
    gpu.device.createTexture(textureDesc),
    other.device.createBuffer({ name: 'foreign', size: 4 }),
  ]) {
    expect(() => copyInto(wrong)).toThrow(failure('STALE_HANDLE'));
  }
});

test('a block-compressed texture is held to the rules of D3D12', () => {
  const { device } = bareDevice();
  const desc = { ...textureDesc, format: 'bc7srgb', usage: ['sampled'] };
  expect(() => device.createTexture({ ...desc, height: 6 })).toThrow(failure('BAD_ARGUMENT', /multiples of 4/));
  expect(() => device.createTexture({ ...desc, usage: ['target'] })).toThrow(failure('BAD_ARGUMENT', /only sampled/));
  const sizeOf = (format) => device.requirementsOf({ ...desc, format, width: 1024, height: 1024 }).size;
  expect(sizeOf('bc7srgb')).toBeLessThan(sizeOf('rgba8srgb') / 3);
});

test('a call that outlasts its device leaves no handle behind', () => {
  const { device } = bareDevice();
  const heap = {
    ...{ name: 'orphan', memory: 'device', contents: 'buffers' },
    get size() {
      addon.destroyDevice(doomed);
      return 2 ** 16;
    },
  };
  const doomed = addon.createDevice(device.adapter.backend, device.adapter.index, false);
  expect(() => addon.createHeap(doomed, heap)).toThrow(failure('STALE_HANDLE', /device is destroyed/));
});

test('an allocator and a table are refused while their list is held in flight, and free after its fence', () => {
  const gpu = bareDevice();
  const [gate, done] = ['gate', 'done'].map((name) => Fence.create(gpu.device.handle, name));
  const allocator = new CommandAllocator(gpu.device.handle, 'graphics', 'held');
  const bindTable = (commands) => commands.write(opcodes.bindTable, 7);
  gpu.queues.submit('graphics', {
    waits: [gate.at(1)],
    lists: [allocator.record('held', gpu.encoder, bindTable)],
    signals: [done.at(1)],
  });

  expect(done.wait(1, 20)).toBe(false);
  expect(() => allocator.reset()).toThrow(failure('ALLOCATOR_IN_FLIGHT'));
  expect(() => gpu.record(bindTable)).toThrow(failure('DESCRIPTOR_IN_FLIGHT'));
  expect(() => done.signal(2)).toThrow(failure('BAD_ARGUMENT', /yet to signal/));
  gate.signal(1);
  expect(done.wait(1, 30_000)).toBe(true);
  allocator.reset();
  gpu.run(bindTable);
});

test('a timestamp has one writer at a time, and keeps its value until the next is submitted', () => {
  const gpu = bareDevice();
  const [gate, done] = ['gate', 'done'].map((name) => Fence.create(gpu.device.handle, name));
  const stamp = (commands) => commands.timestamp(7);
  const read = () => gpu.queues.readTimestamp('graphics', 7);
  expect(() => gpu.record((commands) => [commands, commands].map(stamp))).toThrow(failure('BAD_PACKET', /once/));
  const [first, second] = [gpu.record(stamp), gpu.record(stamp)];
  expect(() => gpu.finish([first, second])).toThrow(failure('BAD_ARGUMENT', /same timestamp/));

  gpu.queues.submit('graphics', { waits: [gate.at(1)], lists: [first], signals: [done.at(1)] });
  expect(() => gpu.queues.submit('graphics', { lists: [second] })).toThrow(
    failure('RESOURCE_IN_FLIGHT', /timestamp 7/),
  );
  gate.signal(1);
  expect(done.wait(1, 30_000)).toBe(true);
  const earlier = read();
  gpu.record(stamp);
  expect(read()).toBe(earlier);
  gpu.finish([second]);
  expect(read()).toBeGreaterThan(earlier);
});

test('a list is executed once, closed, and on its own kind of queue; a fence only rises', () => {
  const gpu = bareDevice();
  const open = addon.openList(new CommandAllocator(gpu.device.handle, 'graphics', 'open').handle, 'open');
  expect(() => gpu.finish([open])).toThrow(failure('LIST_NOT_CLOSED'));
  const list = gpu.record(() => {});
  expect(() => gpu.finish([list], 'copy')).toThrow(failure('BAD_ARGUMENT', /copy queue/));
  gpu.finish([list]);
  expect(() => gpu.finish([list])).toThrow(failure('STALE_HANDLE', /already executed/));
  const fence = Fence.create(gpu.device.handle, 'rising');
  fence.signal(5);
  expect(() => gpu.queues.submit('graphics', { signals: [fence.at(5)] })).toThrow(
    failure('BAD_ARGUMENT', /only rises/),
  );
});

test('commands outside their resources, or without their state, name the rule', () => {
  const gpu = bareDevice();
  const pipeline = gpu.pipeline({ name: 'scale', compute: shader('scale.comp') });
  const buffer = gpu.device.createBuffer({ name: 'small', size: 16 });
  const refused = (write, rule) => expect(() => gpu.record(write)).toThrow(failure('BAD_PACKET', rule));
  refused((commands) => commands.copyBuffer(gpu.upload(new Uint8Array(32)), rangeOf(buffer)), /outside the buffer/);
  refused((commands) => commands.draw(3), /rendering has not begun/);
  refused((commands) => commands.write(9999), /no such opcode/);
  refused((commands) => commands.write(opcodes.dispatch, 1), /cut short/);
  refused((commands) => {
    commands.setPipeline(pipeline);
    commands.dispatch(1);
  }, /"scale" uses binding \d+, which is not bound/);
});

test('random packets and arguments give errors with codes, and the device still works', () => {
  const gpu = bareDevice();
  const handles = [
    gpu.device.createBuffer({ name: 'buffer', size: 4096 }),
    gpu.device.createTexture(textureDesc),
    gpu.pipeline({ name: 'fill', compute: shader('fill.comp') }),
  ].map(({ handle }) => handle);
  const word = fc.oneof(fc.constantFrom(0, 1, 2, 256, 2 ** 31, 2 ** 32 - 1, ...handles), fc.nat());
  const packet = fc
    .constantFrom(...Object.keys(packets))
    .chain((name) => fc.tuple(fc.constant(opcodes[name]), ...packets[name].map(() => word)));
  const allocator = new CommandAllocator(gpu.device.handle, 'graphics', 'random');
  const survives = (action) => {
    try {
      action();
    } catch (error) {
      expect(error).toEqual(
        failure(
          expect.stringMatching(/^(BAD_PACKET|BAD_ARGUMENT|STALE_HANDLE|DESCRIPTOR_IN_FLIGHT|BACKEND_UNAVAILABLE)$/),
        ),
      );
    }
  };
  const many = { ...seeded, numRuns: 3000 };
  fc.assert(
    fc.property(fc.array(packet, { maxLength: 4 }), (stream) => {
      survives(() =>
        allocator.record('random', gpu.encoder, (commands) => stream.map((words) => commands.write(...words))),
      );
      allocator.reset();
    }),
    many,
  );
  const calls = Object.keys(addon).filter(
    (name) => !/^(setErrorFactory|addVulkanDriver|destroy|feignDeviceLoss|waitFor|compileGlsl)/.test(name),
  );
  const argument = fc.oneof(fc.constantFrom(gpu.device.handle, ...handles, undefined), fc.anything({ maxDepth: 1 }));
  fc.assert(
    fc.property(fc.constantFrom(...calls), fc.array(argument, { maxLength: 4 }), (name, values) =>
      survives(() => addon[name](...values)),
    ),
    many,
  );

  addon.takeFindings(gpu.device.handle); // The lists were never executed, but the layer disliked their barriers.
  gpu.run(() => {});
});

test.skipIf(underWine)("the API's own layer turns a barrier from the wrong state into a finding", () => {
  const gpu = bareDevice();
  const texture = gpu.device.createTexture(textureDesc);
  gpu.record((commands) => {
    transition(commands, texture, 'copySource', 'renderTarget');
    transition(commands, texture, 'copySource', 'renderTarget');
  });
  expect(() => gpu.device.checkFindings()).toThrow(failure('VALIDATION_FAILED', /texture/));
});

test('the adapter is the best usable one that matches', () => {
  const adapters = [
    { index: 0, name: 'llvmpipe', kind: 'software', missing: '' },
    { index: 1, name: 'Old Card', kind: 'discrete', missing: 'Vulkan 1.3' },
    { index: 2, name: 'Laptop Graphics', kind: 'integrated', missing: '' },
  ];
  expect([undefined, 0, 'LLVM'].map((wanted) => pickAdapter(adapters, wanted).index)).toEqual([2, 0, 0]);
  expect(() => pickAdapter(adapters, 'old')).toThrow(failure('NO_ADAPTER', /Old Card \(lacks Vulkan 1.3\)/));
});
