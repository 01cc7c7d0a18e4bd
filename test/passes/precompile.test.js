import { shapes } from 'frameplan';
import { expect, test } from 'vitest';
import { failure, shader } from '../support/common.js';
import { startEngine } from '../support/engine.js';
import { createStage, square } from '../support/flat-stage.js';

test('after precompile no frame compiles a pipeline, whatever comes into view', async () => {
  const engine = await startEngine();
  const { scene, add, shot } = createStage(engine, {
    sun: { direction: [1, 2, 3], illuminance: 1 },
    fog: { density: 0.01 },
  });
  scene.addLight({ type: 'spot', position: [0, 0, 3], direction: [0, 0, -1], range: 9 });
  const surface = await engine.loadSurface(shader('upper-half'));
  const lines = engine.createMesh({ positions: Float32Array.of(0, 0, 0, 1, 0, 0), topology: 'lines' });
  const hidden = [
    add(square(), { surface, alphaMode: 'mask' }),
    add(square(), { alphaMode: 'blend', doubleSided: true }),
    add(square({ lod: { beyond: 1, mesh: lines } })),
    add(engine.createSprite(), { alphaMode: 'mask' }),
    scene.addEmitter({ rate: 60, prewarm: true }),
    scene.addDecal(),
  ];
  for (const object of hidden) object.set({ visible: false });
  const far = scene.createGroup({ parts: [{ mesh: engine.createMesh(shapes.box()) }] });
  const row = far.spawn({ position: [1000, 0, 0] });

  const [first, second] = await Promise.all([engine.precompile(scene), engine.precompile(scene)]);
  expect([first > 10, second]).toEqual([true, 0]);
  const outputs = ['normal', 'motion'];
  expect(await engine.precompile(scene, { outputs })).toBeGreaterThan(0);
  const compiled = engine.library.pipelines.keys.slice();
  for (const object of hidden) object.set({ visible: true, scale: [-1, 1, 1] });
  far.set(row, { position: [0, 0, 0] });
  for (let frame = 0; frame < 2; frame++)
    await engine.frame({ ...shot, effects: { antiAliasing: true, volumetricFog: true }, outputs });
  expect(engine.library.pipelines.keys).toEqual(compiled);
  expect(await engine.precompile(scene)).toBe(0);
}, 180_000);

test('precompile refuses what is not a live scene of its engine', async () => {
  const engine = await startEngine();
  const scene = engine.createScene();
  await expect(engine.precompile({ scene })).rejects.toEqual(failure('BAD_ARGUMENT', /takes a scene/));
  await expect(engine.precompile(scene, { outputs: ['ids'] })).rejects.toEqual(failure('BAD_ARGUMENT', /ids/));
  expect(await engine.precompile(scene)).toBe(0);
  scene.dispose();
  await expect(engine.precompile(scene)).rejects.toEqual(failure('DISPOSED'));
});
