import { expect, test } from 'vitest';
import { createCacheState } from '../../dist/engine/renderer/passes/shadow-cache/cache-state.js';
import { sortCells } from '../../dist/engine/renderer/passes/shadow-cache/cell-motion.js';
import { Feature } from '../../dist/engine/resources/draw-features.js';
import { RESTLESS_SHADOW } from '../../dist/engine/resources/materials/materials.js';
import { failure, shader } from '../support/common.js';
import { job } from '../support/engine.js';
import { shareEngine } from '../support/flat-stage.js';
import { createYard, FILLING_FRAMES, filledYard } from './shadow-yard.js';

const shared = shareEngine();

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
  'a mesh is updated': ({ mesh }) => mesh.update({ positions: Float32Array.of(0, 3, 0, 1, 3, 0, 0, 3, 1) }),
  'an instance is animated': ({ instance }) => instance.animate(1),
  'a row is animated': ({ crowd }) => crowd.set(0, { clipTime: 1 }),
  'the sun moves': ({ scene }) => scene.set({ sun: { direction: [-1, 3, 1], illuminance: 2, shadowDistance: 20 } }),
  'a spot light moves': ({ spots }) => spots[0].set({ position: [-2, 4, 1] }),
  'a spot light goes': ({ spots }) => spots[0].remove(),
  'the camera moves': ({ camera }) => Object.assign(camera, { position: [4, 5, 6] }),
};

/** The first leaves too few triangles for a cache to pay, and the second's shadow may change with time. */
const UNCACHED = ['a mesh is disposed of', 'a cut-out gets a surface function'];

test.each(Object.keys(changes))('cached shadows are those drawn anew, in every frame after %s', async (name) => {
  const [cached, fresh] = [await filledYard(shared), createYard(shared)];
  const before = await fresh.draw({ cut: true });
  expect(await cached.draw()).toBe(before);
  for (const yard of [cached, fresh]) await changes[name](yard);
  // Its second frame has no cache yet, and keeps its cascades as the other yard does. A cut would fit them anew.
  const after = await fresh.draw();
  expect(after).not.toBe(before);
  for (let frame = 0; frame < 2 * FILLING_FRAMES; frame++) expect(await cached.draw(), `frame ${frame}`).toBe(after);
  expect(cached.casters().every((count) => count === 0)).toBe(!UNCACHED.includes(name));
});

test.each([1, 4, 5, 6])('a frame that fails %i frames after a change leaves no stale layer', async (delay) => {
  const [cached, fresh] = [await filledYard(shared), createYard(shared)];
  for (const yard of [cached, fresh]) changes['an object moves'](yard);
  const after = await fresh.draw({ cut: true });
  for (let frame = 1; frame < delay; frame++) await cached.draw();
  const system = cached.ball.addSystem(job('misbehave'), { params: { how: 'throws' } });
  await expect(cached.draw()).rejects.toEqual(failure('JOB_FAILED'));
  system.remove();
  for (let frame = 0; frame < FILLING_FRAMES; frame++) expect(await cached.draw()).toBe(after);
});

test.each([
  ['a cut-out that sways a little', Feature.masked, 0.5, true],
  ['a cut-out that moves far', Feature.masked, 2, false],
  ['a cut-out that dissolves', Feature.masked, 0, false],
  ['waves', 0, 0.5, false],
])('a map that allows for sway knows whether to keep %s', (_, features, reach, isKept) => {
  const source = {
    world: { cellCount: 1, cells: { count: [1], version: [1], bounds: Array(8).fill(1) }, objects: { material: [0] } },
    materials: { shadowEdits: [RESTLESS_SHADOW], depthKey: [0], maxDisplacement: [reach] },
    pipelineKeys: [{ features }],
  };
  const { cells } = createCacheState(1, {});
  for (let age = 1; age < 5; age++) sortCells(cells, source, age, 1, () => {});
  const state = () => [cells.staticBounds[0], cells.sways[0], cells.movingBounds[0]];
  expect(state()).toEqual(isKept ? [1, 1, 0] : [0, 0, 1]);
  source.world.cells.version[0]++;
  sortCells(cells, source, 5, 1, () => {});
  expect(state()).toEqual([0, 0, 1]);
});

test("the sky's maps follow swaying foliage, one map a frame", async () => {
  const surface = await shared.engine.loadSurface(shader('bend'));
  const [cached, fresh] = [createYard(shared), createYard(shared)];
  const effects = { ...cached.effects, shadows: false, spotShadows: false, skyOcclusion: { distance: 10, size: 64 } };
  const material = shared.engine.createMaterial({ alphaMode: 'mask', maxDisplacement: 0.5, surface });
  for (const { scene, spawn, mesh } of [cached, fresh]) {
    scene.set({ sky: { zenith: [1, 1, 1], horizon: [1, 1, 1] } });
    spawn({ mesh, material, position: [0, 4, 5], scale: [2, 2, 2] });
  }
  const shot = { effects, size: [16, 12] };
  const settle = async () => {
    for (let frame = 0; frame < 24; frame++) await cached.draw(shot);
    return cached.draw(shot);
  };
  const before = await settle();
  material.set({ uniforms: { shift: [0.5, 0, 0] } });
  const after = await settle();
  expect(after).not.toBe(before);
  expect(after).toBe(await fresh.draw({ ...shot, cut: true }));
  expect(cached.viewportsDrawn('sky')).toBe(1);
  material.dispose();
});
