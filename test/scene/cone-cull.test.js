import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mat4d, vec3d } from 'wgpu-matrix';
import { readTable } from '../../dist/engine/renderer/passes/raster/draw-table.js';
import { upFor } from '../../dist/engine/scene/camera-view.js';
import { conePlanes } from '../../dist/engine/scene/jobs/cone-planes.js';
import { frustumPlanes } from '../../dist/engine/scene/jobs/frustum.js';
import { packLightShapes } from '../../dist/engine/scene/light-shapes.js';
import { seeded } from '../support/common.js';
import { cubeScene, startEngine } from '../support/engine.js';

const RANGE = 10;
const vectors = fc.tuple(...[0, 1, 2].map(() => fc.integer({ min: -3, max: 3 })));
const directions = fc.oneof(
  fc.constantFrom([0, 1, 0], [0, -1, 0], [0.007, -1, 0.007], [0.02, -1, 0.02]),
  vectors.filter((vector) => vector.some(Boolean)),
);

test("a spot light's planes are those of a square view that just holds its cone", () => {
  fc.assert(
    fc.property(vectors, directions, fc.integer({ min: 2, max: 80 }), (offset, direction, angle) => {
      const axis = vec3d.normalize(direction);
      const view = mat4d.lookAt(offset, vec3d.add(offset, axis), upFor(axis));
      const lens = mat4d.perspectiveReverseZ((2 * angle * Math.PI) / 180, 1, 1);
      const expected = frustumPlanes(mat4d.multiply(lens, view), axis, vec3d.addScaled(offset, axis, RANGE));
      const record = packLightShapes([{ offset, direction, cone: [0, angle], intensity: 1, range: RANGE }]);
      expect([...conePlanes(record, 0)]).toEqual(Array.from(expected, (value) => expect.closeTo(value, 4)));
    }),
    seeded,
  );
});

const castersIn = ({ renderer }, { core }) => readTable(renderer.scenes.get(core).lists[0].tables.spots).instanceCount;

test('frames that take turns with two numbers of shadows share one list, and each draws its own number', async () => {
  const engine = await startEngine();
  const { scene, frame } = cubeScene(engine);
  for (let light = 0; light < 9; light++)
    scene.addLight({ type: 'spot', position: [0, 2 + light, 0], direction: [0, -1, 0], range: 20, cone: [9, 20] });
  const [casters, lists] = [[], new Set()];
  for (const count of [9, 1, 9, 4]) {
    await frame({ view: 'lit', effects: { shadows: false, spotShadows: { count, size: 64 } } });
    casters.push(castersIn(engine, scene));
    lists.add(engine.renderer.scenes.get(scene.core).lists[0].spots);
  }
  expect(casters).toEqual([9, 1, 9, 4]);
  expect([...lists]).toEqual([expect.objectContaining({ partitions: 9 })]);
});

test('each shadowed light draws what it sees, and the tile of one that has gone draws nothing', async () => {
  const engine = await startEngine();
  const { scene, frame } = cubeScene(engine);
  const effects = { shadows: false, spotShadows: { count: 9, size: 64 } };
  const casters = () => frame({ view: 'lit', effects }).then(() => castersIn(engine, scene));
  const spot = (direction) => scene.addLight({ type: 'spot', position: [0, 2, 0], direction, range: 9, cone: [9, 20] });
  scene.addLight({ type: 'point', position: [0, 0, 2] });
  spot([1, 1, 0]);
  const facing = Array.from({ length: 6 }, () => spot([0, -1, 0]));
  expect(await casters()).toBe(6);
  for (const light of facing.slice(1)) light.remove();
  expect(await casters()).toBe(1);
});
