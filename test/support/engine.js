import { createEngine, createImage } from 'frameplan';
import { onTestFinished } from 'vitest';
import { instrumentApp } from '../../dist/engine/diagnostics/instruments.js';
import { Engine } from '../../dist/engine/engine.js';
import { FrameLoop } from '../../dist/engine/frame/app/frame-loop.js';
import { Device } from '../../dist/engine/gpu/device.js';
import { Renderer } from '../../dist/engine/renderer/renderer.js';
import { createGates } from './gated-threads.js';
import { cube } from './shapes.js';
import { expectValidation } from './validation.js';

export const job = (name) => new URL(`jobs/${name}.js`, import.meta.url).href;
export const sharedCounters = (count) => new Int32Array(new SharedArrayBuffer(count * 4));

/** A validated engine. Disposing of it at the end of the test fails the test on any finding. */
export async function startEngine(options = {}) {
  const engine = await createEngine({ workers: 2, validate: true, ...options });
  onTestFinished(() => engine.dispose());
  expectValidation(engine.loop.device);
  return engine;
}

/** A validated loop whose queues can be held by gates. It is the caller's to dispose of. */
async function createGatedLoop(options, overflowCap) {
  const device = new Device({ validate: true });
  const instruments = instrumentApp(device.handle, options.fault);
  const module = new URL('gated-threads.js', import.meta.url).href;
  Object.assign(instruments.threads, { module, gates: createGates(), overflowCap });
  const loop = new FrameLoop(device, { workers: 2, instruments, ...options });
  loop.uploads.overflowCap = overflowCap ?? loop.uploads.overflowCap;
  expectValidation(device);
  await loop.ready;
  return loop;
}

/** The frame loop alone, which starts faster, for tests that bring their own passes. */
export async function startLoop(options = {}, overflowCap = undefined) {
  const loop = await createGatedLoop(options, overflowCap);
  onTestFinished(() => loop.dispose().finally(() => loop.device.dispose()));
  return loop;
}

export async function startGatedEngine(options = {}) {
  const loop = await createGatedLoop(options);
  const engine = new Engine(loop, await Renderer.load(loop, {}));
  onTestFinished(() => engine.dispose());
  return engine;
}

export const pixelAt = ({ pixels, width }, x, y) => [...pixels.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];

export const solidImage = (size, color) =>
  createImage({
    width: size,
    height: size,
    pixels: Uint8Array.from({ length: size * size * 4 }, (_, at) => color[at % 4] ?? 255),
  });

/** One white cube that fills the middle of a 16x16 albedo picture. */
export function cubeScene(engine, groupOptions) {
  const scene = engine.createScene({ sun: { direction: [1, 2, 3], illuminance: 1, shadowDistance: 20 } });
  const camera = scene.addCamera({ position: [0, 0, 3], fov: 40 });
  const [mesh, material] = [engine.createMesh(cube()), engine.createMaterial()];
  const group = scene.createGroup(groupOptions);
  group.spawn({ mesh, material });
  const frame = (options) =>
    engine.frame({ scene, camera, size: [16, 16], view: 'albedo', quality: 'low', readback: true, ...options });
  const centre = async (pending = frame()) => pixelAt(await (await pending).picture, 8, 8);
  return { scene, camera, mesh, material, group, frame, centre };
}
