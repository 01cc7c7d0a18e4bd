import { shapes } from 'frameplan';
import { expect, onTestFinished, test } from 'vitest';
import { readTable } from '../../dist/engine/renderer/passes/raster/draw-table.js';
import { failure, shader } from '../support/common.js';
import { job } from '../support/engine.js';
import { everyCorner, shareEngine, square } from '../support/flat-stage.js';
import { ANTI_ALIASING_ALONE, digest, pictureOf } from '../views/scenes.js';

const shared = shareEngine();
const effects = {
  ...ANTI_ALIASING_ALONE,
  antiAliasing: false,
  shadows: { cascades: 2, size: 128 },
  spotShadows: { count: 2, size: 64 },
};
/** Enough for a view to get a cache, for its cells to turn static, and for its four layers to be drawn. */
const FILLING_FRAMES = 14;
const FLAT = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];

/** Balls, a cut-out and a posed square over a floor, under the sun and two spot lights. Each is in a cell of its own. */
function createYard() {
  const { engine } = shared;
  const scene = engine.createScene({ sun: { direction: [1, 3, 1], illuminance: 2, shadowDistance: 20 } });
  onTestFinished(() => scene.dispose());
  const camera = scene.addCamera({ position: [0, 5, 7], lookAt: [0, 0, 0], ev100: 0 });
  const spawn = (values) => {
    const group = scene.createGroup();
    return Object.assign(group, { row: group.spawn(values) });
  };
  const mesh = engine.createMesh({ ...shapes.sphere({ radius: 0.5, segments: 24 }), lod: false });
  const pose = engine.createMesh(square({ morphTargets: [{ positions: everyCorner(2, 0, 0) }] })).createPose();
  const [solid, cutout] = [engine.createMaterial(), engine.createMaterial({ alphaMode: 'mask' })];
  spawn({ mesh: engine.createMesh(square()), rotation: FLAT, scale: [9, 9, 1] });
  spawn({ mesh: pose, position: [-2, 1, 2], rotation: FLAT, scale: [0.4, 0.4, 1] });
  spawn({ mesh, material: cutout, position: [2, 1, 1] });
  const ball = spawn({ mesh, material: solid, position: [0, 1, 0] });
  const spots = [-1, 1].map((x) => scene.addLight({ type: 'spot', position: [x, 4, 0], intensity: 30, range: 9 }));
  const shot = { scene, camera, size: [64, 48], quality: 'low', layers: 1, effects };
  const castersOf = (table) => readTable(engine.renderer.scenes.get(scene.core).lists[0].tables[table]).instanceCount;
  return {
    ...{ engine, scene, camera, spawn, mesh, pose, solid, cutout, ball, spots },
    draw: async (options) => digest(await pictureOf(engine, { ...shot, ...options })),
    casters: () => [castersOf('sun'), castersOf('spots')],
  };
}

async function filledYard() {
  const yard = createYard();
  for (let frame = 0; frame < FILLING_FRAMES; frame++) await yard.draw();
  return yard;
}

test('a still scene draws no caster, and a moving object is the only one that is drawn', async () => {
  const yard = await filledYard();
  expect(yard.casters()).toEqual([0, 0]);
  for (let frame = 0; frame < 8; frame++) {
    yard.ball.set(yard.ball.row, { position: [0, 1 + frame / 100, 0] });
    await yard.draw();
  }
  const [sun, spots] = yard.casters();
  expect([sun === 1 || sun === 2, spots]).toEqual([true, 2]);
});

const changes = {
  'an object moves': ({ ball }) => ball.set(ball.row, { position: [-1, 1, -1] }),
  'an object is hidden': ({ ball }) => ball.set(ball.row, { visible: false }),
  'an object leaves the layer': ({ ball }) => ball.set(ball.row, { layers: 2 }),
  'an object is removed': ({ ball }) => ball.remove(ball.row),
  'a group is disposed of': ({ ball }) => ball.dispose(),
  'an object appears': ({ spawn, mesh }) => spawn({ mesh, position: [1, 2, -1] }),
  'a mesh is disposed of': ({ mesh }) => mesh.dispose(),
  'a material is disposed of': ({ solid }) => solid.dispose(),
  'a material becomes a cut-out': ({ solid }) => solid.set({ alphaMode: 'mask', opacity: 0 }),
  'a cut-out changes': ({ cutout }) => cutout.set({ opacity: 0 }),
  'a cut-out gets a surface function': async ({ engine, cutout }) =>
    cutout.set({ surface: await engine.loadSurface(shader('upper-half')) }),
  'a pose changes': ({ pose }) => pose.setPose({ morphWeights: [1] }),
  'the sun moves': ({ scene }) => scene.set({ sun: { direction: [-1, 3, 1], illuminance: 2, shadowDistance: 20 } }),
  'a spot light moves': ({ spots }) => spots[0].set({ position: [-2, 4, 1] }),
  'a spot light goes': ({ spots }) => spots[0].remove(),
  'the camera moves': ({ camera }) => Object.assign(camera, { position: [4, 5, 6] }),
};

/** The first leaves too few triangles for a cache to pay, and the second's shadow may change with time. */
const UNCACHED = ['a mesh is disposed of', 'a cut-out gets a surface function'];

test.each(Object.keys(changes))('cached shadows are those drawn anew, in every frame after %s', async (name) => {
  const [cached, fresh] = [await filledYard(), createYard()];
  const before = await fresh.draw({ cut: true });
  expect(await cached.draw()).toBe(before);
  for (const yard of [cached, fresh]) await changes[name](yard);
  const after = await fresh.draw({ cut: true });
  expect(after).not.toBe(before);
  for (let frame = 0; frame < 2 * FILLING_FRAMES; frame++) expect(await cached.draw(), `frame ${frame}`).toBe(after);
  expect(cached.casters().every((count) => count === 0)).toBe(!UNCACHED.includes(name));
});

test.each([1, 4, 5, 6])('a frame that fails %i frames after a change leaves no stale layer', async (delay) => {
  const [cached, fresh] = [await filledYard(), createYard()];
  for (const yard of [cached, fresh]) changes['an object moves'](yard);
  const after = await fresh.draw({ cut: true });
  for (let frame = 1; frame < delay; frame++) await cached.draw();
  const system = cached.ball.addSystem(job('misbehave'), { params: { how: 'throws' } });
  await expect(cached.draw()).rejects.toEqual(failure('JOB_FAILED'));
  system.remove();
  for (let frame = 0; frame < FILLING_FRAMES; frame++) expect(await cached.draw()).toBe(after);
});
