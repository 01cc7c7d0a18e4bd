import { expect, onTestFinished, test, vi } from 'vitest';
import { FrameScheduler } from '../../dist/engine/frame/app/frame-scheduler.js';
import { PlanBuilder } from '../../dist/engine/frame/app/plan-builder.js';
import { createStage, paint, shareEngine, square } from '../support/flat-stage.js';
import { ANTI_ALIASING_ALONE, centreOf, createYard, digest, inRow, pictureOf } from './scenes.js';

const shared = shareEngine();

function spyOn(object, method) {
  const spy = vi.spyOn(object, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

/** How often the spies are called by the first rounds of `round`, and then by the later ones. */
async function callsOf(spies, round) {
  const counts = [];
  for (const first of [0, 4]) {
    for (const spy of spies) spy.mockClear();
    for (let step = first; step < first + 4; step++) await round(step);
    counts.push(spies.reduce((sum, spy) => sum + spy.mock.calls.length, 0));
  }
  return { cold: counts[0] > 0, warm: counts[1] };
}

test('a steady frame declares and compiles nothing, while objects, cameras and viewports move', async () => {
  const { engine } = shared;
  const { base, cameraAt, move } = createYard(engine);
  const [a, b] = [cameraAt(0), cameraAt(1)];
  const target = engine.createRenderTarget({ width: 12, height: 12 });
  const overlay = await engine.createOverlay();
  const spies = ['addPass', 'addJob', 'compile'].map((method) => spyOn(PlanBuilder.prototype, method));
  const calls = await callsOf(spies, (step) => {
    move(step);
    a.position = [step / 10, 1, 4];
    overlay.clear();
    overlay.image(target, step, 0);
    const views = [
      { camera: a, viewport: [step, 0, 16, 16] },
      { camera: b, target },
    ];
    return engine.frame({ ...base, size: [32, 16], views, overlay, deltaTime: step / 100 });
  });
  expect(calls).toEqual({ cold: true, warm: 0 });
});

test('a pass that declares the same in each frame compiles nothing', async () => {
  const { engine } = shared;
  const { scene, base, cameraAt } = createYard(engine, ANTI_ALIASING_ALONE);
  scene.addPass({ name: 'copy', after: 'lighting', declare: (graph) => graph.replaceColor() });
  const shot = { ...base, ...inRow([{ camera: cameraAt(0) }, { camera: cameraAt(1) }], [12, 12]) };
  const calls = await callsOf([spyOn(PlanBuilder.prototype, 'compile')], () => engine.frame(shot));
  expect(calls).toEqual({ cold: true, warm: 0 });
});

test.each(['frame', 'render'])('%s makes no texture and no plan for sizes that take turns', async (call) => {
  const { engine } = shared;
  const { base, cameraAt } = createYard(engine, { ...ANTI_ALIASING_ALONE, antiAliasing: { frames: 2 } });
  const camera = cameraAt(0);
  const spies = ['createTexture', 'placeTexture', 'allocateTargetMemory'].map((name) =>
    spyOn(engine.loop.device, name),
  );
  const calls = await callsOf([...spies, spyOn(PlanBuilder.prototype, 'compile')], async () => {
    for (const size of [
      [8, 6],
      [40, 30],
      [21, 33],
    ])
      await engine[call]({ ...base, camera, size });
  });
  expect(calls).toEqual({ cold: true, warm: 0 });
});

test.each([
  ['frame', (engine, shot) => pictureOf(engine, shot), false],
  ['still', (engine, shot) => engine.render(shot), { frames: 2 }],
])('each %s of a new texture shows it, and soon none plans barriers', async (_, draw, antiAliasing) => {
  const { engine } = shared;
  const { shot, add } = createStage(engine);
  const { material } = add(square(), { unlit: true });
  const schedule = spyOn(FrameScheduler.prototype, 'schedule');
  const counts = [];
  for (let red = 0; red < 16; red++) {
    const texture = engine.createTexture(paint(4, 4, () => [red * 16, 0, 0]));
    material.set({ baseColorMap: texture });
    const picture = await draw(engine, { ...shot, effects: { ...shot.effects, antiAliasing } });
    expect(centreOf(picture)).toEqual([red * 16, 0, 0, 255]);
    texture.dispose();
    counts.push(schedule.mock.calls.length);
  }
  expect(counts[0]).toBeGreaterThan(0);
  expect(counts.at(-1)).toBe(counts.at(-5));
});

// Frames that are not read back share their bindings, so this takes another path than the tests of pictures do.
test('frames that are not read back leave the same history as those that are, through edits of every kind', async () => {
  const { engine } = shared;
  async function film(readback) {
    const { scene, box, base, cameraAt, move } = createYard(engine, { ...ANTI_ALIASING_ALONE, rain: { distance: 3 } });
    const target = engine.createRenderTarget({ width: 16, height: 12 });
    const views = [{ camera: cameraAt(0) }, { camera: cameraAt(1), target }];
    const shot = { ...base, size: [16, 12], views };
    await engine.render({ ...shot, view: 'albedo' });
    const group = scene.createGroup();
    const material = engine.createMaterial({ baseColorMap: target });
    const edits = [
      () => box.set({ material }),
      () => material.set({ baseColor: [1, 0, 0] }),
      () => group.spawnMany(3000, { position: [0, 50, 0] }),
      () => group.spawn({ mesh: box.mesh, material, position: [1, 0, 1] }),
      () => scene.addLight({ type: 'point', position: [0, 1, 2], intensity: 3, range: 5 }),
      () => scene.set({ rain: { density: 20 } }),
      () => engine.frame({ ...base, size: [8, 8], camera: cameraAt(2), readback }),
      () => group.dispose(),
    ];
    const digests = [];
    for (const [at, edit] of edits.entries()) {
      await edit();
      for (let frame = 0; frame < 3; frame++) {
        if (at % 2) move(at + frame);
        await engine.frame({ ...shot, readback });
      }
      digests.push(digest(await target.read()));
    }
    digests.push(digest(await pictureOf(engine, shot)));
    target.dispose();
    return digests;
  }
  const expected = await film(true);
  expect(new Set(expected).size).toBe(expected.length);
  expect(await film(false)).toEqual(expected);
});
