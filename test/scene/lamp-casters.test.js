import { expect, test } from 'vitest';
import { readTable } from '../../dist/engine/renderer/passes/raster/draw-table.js';
import { cubeScene, startEngine } from '../support/engine.js';

const castersIn = ({ renderer }, { core }) => readTable(renderer.scenes.get(core).lists[0].tables.lamps).instanceCount;

test('frames that take turns with two numbers of shadows share one list, and each draws its own number', async () => {
  const engine = await startEngine();
  const { scene, frame } = cubeScene(engine);
  for (let light = 0; light < 9; light++)
    scene.addLight({ type: 'spot', position: [0, 2 + light, 0], direction: [0, -1, 0], range: 20, cone: [9, 20] });
  const [casters, lists] = [[], new Set()];
  for (const count of [9, 1, 9, 4]) {
    await frame({ view: 'lit', effects: { shadows: false, pointShadows: false, spotShadows: { count, size: 64 } } });
    casters.push(castersIn(engine, scene));
    lists.add(engine.renderer.scenes.get(scene.core).lists[0].lamps);
  }
  expect(casters).toEqual([9, 1, 9, 4]);
  expect([...lists]).toEqual([expect.objectContaining({ partitions: 9 })]);
});

test('each shadowed light draws what it sees, and the tile of one that has gone draws nothing', async () => {
  const engine = await startEngine();
  const { scene, frame } = cubeScene(engine);
  const effects = { shadows: false, pointShadows: false, spotShadows: { count: 9, size: 64 } };
  const casters = () => frame({ view: 'lit', effects }).then(() => castersIn(engine, scene));
  const spot = (direction) => scene.addLight({ type: 'spot', position: [0, 2, 0], direction, range: 9, cone: [9, 20] });
  scene.addLight({ type: 'point', position: [0, 0, 2] });
  spot([1, 1, 0]);
  const facing = Array.from({ length: 6 }, () => spot([0, -1, 0]));
  expect(await casters()).toBe(6);
  for (const light of facing.slice(1)) light.remove();
  expect(await casters()).toBe(1);
});
