import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { addLayer, addon } from '../../dist/engine/gpu/addon.js';
import { rangeOf, viewOf } from '../../dist/engine/gpu/resources.js';
import { bareDevice, transition } from '../support/bare-device.js';
import { failure, shader } from '../support/common.js';
import { cubeScene, startEngine } from '../support/engine.js';

const texture = { name: 'texture', format: 'rgba8unorm', width: 64, height: 16, usage: ['target', 'sampled'] };

test('the self-test passes on every back end, and reports the drivers', { timeout: 600_000 }, async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'self-test '));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const main = fileURLToPath(new URL('../../dist/engine/cli/main.js', import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [main, 'doctor', '--self-test'], { cwd });
  const { adapters, unavailable } = JSON.parse(readFileSync(join(cwd, 'frameplan-self-test.json'), 'utf8'));
  // Only a Windows machine may be without one of the back ends that were built.
  const tested = addon.listBackends().filter((name) => process.env.WINEPREFIX || !unavailable[name]);
  expect([...new Set(adapters.map(({ backend }) => backend))]).toEqual(tested);
  for (const { driver, results, warnings } of adapters.filter(({ missing }) => !missing)) {
    expect(driver).toMatch(/\d+\.\d+/);
    expect([Object.values(results), warnings]).toEqual([new Array(7).fill('pass'), []]);
  }
  expect(stdout).toMatch(/pass {2}shadows.*The self-test passed/s);
});

test('resources with memory of their own hold what is copied to them, and give their memory back', () => {
  const gpu = bareDevice();
  const { device } = gpu;
  Object.assign(device.workarounds, { dedicatedTextures: true, dedicatedBuffers: true });
  onTestFinished(addLayer(() => ({ createHeap: () => expect.unreachable('nothing is placed') })));
  const bytes = Uint8Array.from({ length: 4096 }, (_, at) => at % 251);
  const [source, between] = [gpu.upload(bytes), device.createBuffer({ name: 'between', size: bytes.length })];
  const target = device.createTexture(texture);
  gpu.run((commands) => commands.copyBuffer(source, rangeOf(between)), 'copy');
  gpu.run((commands) => {
    transition(commands, target, 'common', 'copyDest', { discard: true });
    transition(commands, between, 'common', 'copySource');
    commands.copyToTexture(rangeOf(between), 256, viewOf(target));
  });
  expect(gpu.pixelsOf(target, 'copyDest')(3, 2)).toEqual([...bytes.subarray(524, 528)]);
  expect(device.deviceMemoryBytes).toBeGreaterThan(0);
  for (const resource of [between, target]) device.destroy(resource);
  expect(device.deviceMemoryBytes).toBe(0);
});

test('lasting targets are for the graphics queue alone, and other queues refuse them', async () => {
  const exclusive = new Set();
  const spy = (next) => ({
    createTexture(heap, offset, desc) {
      if (desc.graphicsQueueOnly) exclusive.add(desc.name);
      return next.createTexture(heap, offset, desc);
    },
  });
  const engine = await startEngine();
  onTestFinished(addLayer(spy));
  await (await cubeScene(engine).frame({ view: undefined })).done;
  expect([...exclusive].join()).toMatch(/^(?=.*history)(?=.*traits)(?=.*pick map)/);

  const gpu = bareDevice();
  const own = gpu.device.createTexture({ ...texture, graphicsQueueOnly: true });
  const use = (commands) => transition(commands, own, 'common', 'computeRead', { discard: true });
  expect(() => gpu.record(use, 'compute')).toThrow(failure('BAD_PACKET', /graphics queue alone/));
});

test.runIf(process.platform === 'linux')('the layer gives each kind of warning once', () => {
  const gpu = bareDevice();
  // The shader does not read this attribute.
  const streams = [{ stride: 4, attributes: [{ location: 0, offset: 0, format: 'float32' }] }];
  const desc = { vertex: shader('varyings.vert'), streams, depthFormat: 'depth16' };
  const counts = ['first', 'second'].map((name) => {
    gpu.pipeline({ name, ...desc });
    return addon.takeFindings(gpu.device.handle).map(({ isError }) => isError);
  });
  expect(counts).toEqual([[false], []]);
});
