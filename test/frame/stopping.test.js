// What an engine cannot recover from: it fails every pending frame, and leaves the process and other engines alone.

import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { use } from '../../dist/engine/frame/plan/declarations.js';
import { addon } from '../../dist/engine/gpu/addon.js';
import { Fence } from '../../dist/engine/gpu/fence.js';
import { failure } from '../support/common.js';
import { cubeScene, job, solidImage, startEngine, startGatedEngine } from '../support/engine.js';
import { runFrame } from '../support/passes.js';

const WHITE = [255, 255, 255];

async function shareOfCoreDuring(ms) {
  const before = process.cpuUsage();
  await setTimeout(ms);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / ms;
}

/** Two frames that a gate holds on the GPU, and a third that waits for a slot. */
async function holdFrames({ loop }) {
  const { device } = loop;
  const gate = Fence.create(device.handle, 'gate');
  const target = device.createTexture({ name: 'held', format: 'rgba8unorm', width: 4, height: 4, usage: ['target'] });
  const pictures = [];
  const frames = [0, 1, 2].map(() =>
    runFrame(loop, (frame) => {
      const uses = { target: use.clearedColor(target) };
      frame.addPass({ name: 'held', module: job('misbehave'), params: { how: 'nothing' }, uses });
      frame.gate('held', gate.at(1));
      pictures.push(frame.readTexture(target));
    }),
  );
  const submitted = await Promise.all(frames.slice(0, 2));
  loop.destroy(target);
  return [...submitted.map(({ done }) => done), frames[2], ...pictures];
}

test.each([
  ['DEVICE_LOST', (loop) => addon.feignDeviceLoss(loop.device.handle), /fence/],
  ['THREAD_DIED', (loop) => loop.submitThread.worker.terminate(), /submit thread/],
])(
  '%s fails every pending frame and frees nothing, and engines go on beside and after it',
  async (code, cause, text) => {
    const neighbour = await startEngine({ workers: 1 });
    const bystander = cubeScene(neighbour);
    const engine = await startGatedEngine({ workers: 1 });
    const buffer = engine.createBuffer('mine', new Uint8Array(4));
    expect(() => neighbour.destroy(buffer)).toThrow(failure('STALE_HANDLE', /"mine" was not made by this engine/));
    const pending = await holdFrames(engine);
    const { device } = engine.loop;
    const held = [device.handleCount, device.reservedBytes];

    cause(engine.loop);
    for (const promise of pending) await expect(promise).rejects.toEqual(failure(code, text));
    await expect(engine.runPasses(() => {})).rejects.toEqual(failure(code));
    expect([device.handleCount, device.reservedBytes]).toEqual(held);
    expect(await bystander.centre()).toEqual(WHITE);

    // The app has seen the error, so this does not throw it again.
    await engine.dispose();
    expect(() => device.handleCount).toThrow(failure('STALE_HANDLE'));
    expect(await cubeScene(await startEngine({ workers: 1 })).centre()).toEqual(WHITE);
    expect(await bystander.centre()).toEqual(WHITE);
  },
);

test('an idle engine rests, a second dispose is harmless, and later calls throw', async () => {
  const engine = await startEngine({ workers: 1 });
  const { frame, scene, group, mesh, material } = cubeScene(engine);
  const [overlay, pose] = [await engine.createOverlay(), mesh.createPose()];
  const atlas = engine.createAtlas({ width: 1, height: 1, pages: 1 });
  await (await frame()).done;
  // The runtime collects and compiles at times of its own, but a thread that spins leaves no quiet half second.
  await expect.poll(() => shareOfCoreDuring(500), { timeout: 30_000 }).toBeLessThan(0.01);

  await Promise.all([engine.dispose(), engine.dispose()]);
  await expect(frame()).rejects.toEqual(failure('DISPOSED'));
  await expect(engine.setWorkers(2)).rejects.toEqual(failure('DISPOSED'));
  for (const call of [
    () => engine.createScene(),
    () => engine.createMaterial(),
    () => scene.add({ mesh, material }),
    () => scene.set({}),
    () => scene.addCamera(),
    () => group.spawn({ mesh, material }),
    () => material.set({ roughness: 0 }),
    () => mesh.createPose(),
    () => pose.setPose({}),
    () => atlas.stream(solidImage(1, [0, 0, 0])),
    () => overlay.text('late', 0, 0),
    () => overlay.rect(0, 0, 1, 1),
    () => overlay.line([0, 0, 0], [1, 1, 1]),
  ])
    expect(call).toThrow(failure('DISPOSED'));
  for (const part of [group, scene, pose, mesh, material, atlas, overlay]) expect(() => part.dispose()).not.toThrow();
});
