import { use } from 'frameplan';
import { expect, test } from 'vitest';
import { createStage, near, SIZE, shareEngine, square, toSrgb } from '../support/flat-stage.js';
import { WHITE_NITS } from '../support/photometer.js';

const shared = shareEngine();

/** What an even field of this many nits is shown as: the key of Krawczyk et al., rescaled. */
const keyOf = (nits) => 0.025 + 0.36 * (1.03 - 2 / (2 + Math.log10(nits + 1)) - 0.03);
const grey = (value) => near(Array(3).fill(toSrgb(value)), 2);
const glowing = (nits) => ({ baseColor: [0, 0, 0], metallic: 1, emissive: [nits, nits, nits] });

/** The CPU's guess sees no emission, so only metering can get these pictures right. */
function createField(nits, sceneOptions, values) {
  const stage = createStage(shared.engine, sceneOptions);
  stage.camera.ev100 = 'auto';
  const material = shared.engine.createMaterial(glowing(nits));
  stage.add(square(), material, values);
  return {
    ...stage,
    glow: (level) => material.set(glowing(level)),
    still: (options) => stage.look('lit', options),
    next: (options) => stage.frame({ view: 'lit', ...options }),
  };
}

test.each([0.01, 1, 50, 4000])('%f nits are at their key in a still, and in a first frame', async (nits) => {
  const field = createField(nits);
  expect((await field.still())()).toEqual(grey(keyOf(nits)));
  expect((await field.next())()).toEqual(grey(keyOf(nits)));
});

test('snow is not grey, and a still is settled even if its first frame overflows', async () => {
  const field = createField(30_000);
  const effects = { ...field.shot.effects, antiAliasing: { frames: 3 } };
  expect((await field.still({ effects }))()).toEqual(grey(keyOf(30_000) + 0.3));
});

test('a plain background, unlit colours and a small highlight are not metered', async () => {
  const field = createField(50, { background: [1, 1, 1] }, { position: [-1, 0, 0] });
  const unlit = { baseColor: [0.5, 0.5, 0.5], unlit: true };
  field.add(square(), unlit, { position: [1, 1.5, 0] });
  field.add(square(), { ...unlit, alphaMode: 'blend' }, { position: [1, -1.5, 0] });
  field.add(square(), glowing(1e5), { position: [-0.5 + 1 / SIZE, 0.5 + 1 / SIZE, 1], scale: [0.05, 0.05, 1] });
  const at = await field.still();
  expect([at(-0.5, -0.5), at(0.5, 0.8), at(0.5, -0.8), at(0.5, 0)]).toEqual([keyOf(50), 0.5, 0.5, 1].map(grey));
});

test('a blended surface is metered', async () => {
  const stage = createStage(shared.engine);
  stage.camera.ev100 = 'auto';
  stage.add(square(), { ...glowing(50), alphaMode: 'blend' });
  expect((await stage.look('lit'))()).toEqual(grey(keyOf(50)));
});

test("it adapts by the scene's time, whatever the frame rate, and at once after a cut", async () => {
  for (const frames of [1, 5]) {
    const field = createField(50);
    const effects = { ...field.shot.effects, antiAliasing: {} };
    await field.next({ effects });
    field.glow(200);
    const lag = keyOf(50) / 50 / (keyOf(200) / 200);
    let at;
    for (let frame = 0; frame < frames; frame++) at = await field.next({ effects, deltaTime: 0.35 / frames });
    expect(at()).toEqual(grey(keyOf(200) * lag ** Math.exp(-1)));
    expect((await field.next({ effects, cut: true }))()).toEqual(grey(keyOf(200)));
  }
});

test('a camera switches between a number and auto, and only auto is metered', async () => {
  const field = createField(50);
  const effects = { ...field.shot.effects, antiAliasing: {} };
  const isMetered = async () => 'meter' in (await (await shared.engine.frame({ ...field.shot, effects })).done).passMs;
  expect(await isMetered()).toBe(true);
  field.camera.ev100 = 6;
  expect((await field.next({ effects }))()).toEqual(grey(50 / WHITE_NITS / 64));
  expect(await isMetered()).toBe(false);
  field.camera.ev100 = 'auto';
  expect((await field.next({ effects }))()).toEqual(grey(keyOf(50)));
  field.camera.ev100 = 'automatic';
  await expect(field.next()).rejects.toThrow(/must be a number or 'auto', not automatic/);
});

test("users' passes see the exposure that the picture was drawn with", async () => {
  const field = createField(50);
  const pipeline = await shared.engine.createPipeline({
    name: 'nits',
    compute: new URL('../support/shaders/exposed-nits.comp.glsl', import.meta.url),
  });
  await field.next();
  for (const after of ['lighting', 'anti-aliasing']) {
    const declare = (graph) => {
      const uses = { ...graph.view, result: use.write(graph.replaceColor()) };
      graph.addDispatch({ name: 'nits', pipeline, threads: graph.size, uses });
    };
    const pass = field.scene.addPass({ name: 'nits', after, declare });
    expect((await field.next())()).toEqual(grey(2 * keyOf(50)));
    pass.remove();
  }
});

test('a still of daylight does not depend on what was rendered before', async () => {
  const { scene, camera, shot } = createField(0, { environment: undefined, sky: 'daylight' }, { scale: [0.3, 0.3, 1] });
  camera.projection = 'perspective';
  const render = async () => (await shared.engine.render({ ...shot, effects: { antiAliasing: { frames: 2 } } })).pixels;
  const first = await render();
  scene.set({ sun: { direction: [1, -1, 0] } });
  expect(await render()).not.toEqual(first);
  scene.set({ sun: null });
  expect(await render()).toEqual(first);
});
