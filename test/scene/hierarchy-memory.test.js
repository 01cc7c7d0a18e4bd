import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { shareEngine } from '../support/stage.js';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
const stage = shareEngine();

function heapInUse() {
  collect();
  return process.memoryUsage().heapUsed;
}

test('set allocates nothing once it is optimized', async () => {
  const { scene, mesh, frame } = stage();
  const parent = scene.add();
  const objects = Array.from({ length: 10_000 }, (_, at) => scene.add({ mesh, parent: at % 2 ? parent : null }));
  const changes = { position: [0.5, 0.5, 50.5], rotation: Float32Array.of(0, 0.6, 0, 0.8) };
  const move = (object) => object.set(changes);
  // V8 optimizes in the background, so the early rounds may box numbers.
  let bytesEach = Number.POSITIVE_INFINITY;
  for (let round = 0; round < 100 && bytesEach >= 1; round++) {
    await frame();
    const before = heapInUse();
    objects.forEach(move);
    bytesEach = Math.abs(process.memoryUsage().heapUsed - before) / objects.length;
  }
  expect(bytesEach).toBeLessThan(1);
});

test('a million objects take at most 200 bytes of heap each', () => {
  const { engine, scene, mesh } = stage();
  const material = engine.createMaterial();
  const count = 1_000_000;
  const before = heapInUse();
  let last = null;
  for (let at = 0; at < count; at++) {
    const values = { position: [at, 0.5, 0], rotation: [0, 0.6, 0, 0.8], tint: [1, 0.5, 0], data: [at, 0.5] };
    last = scene.add({ parent: at % 4 === 0 ? null : last, mesh, material, ...values });
  }
  expect([scene.objectCount, last.worldPosition[1]]).toEqual([count, 2]);
  expect((heapInUse() - before) / count).toBeLessThanOrEqual(200);
});

test('removing a subtree takes at most 200 bytes of heap an object', () => {
  const { scene, mesh } = stage();
  const count = 50_000;
  const root = scene.add();
  let last = root;
  for (let at = 0; at < count; at++) last = scene.add({ parent: last, mesh, position: [0.5, 0, 0] });
  const before = heapInUse();
  root.remove();
  expect((heapInUse() - before) / count).toBeLessThanOrEqual(200);
  expect([last.isRemoved, last.worldPosition[0]]).toEqual([true, count / 2]);
});
