// The pedestrians' behaviour, over more than a cycle of the signals.
import { beforeAll, expect, test } from 'vitest';
import { createEngine } from '../../dist/engine/index.js';
import { buildCity } from '../../dist/samples/city-night/city.js';
import { BUILDING_LINE, KERB, PITCH } from '../../dist/samples/city-night/layout/street-grid.js';
import { RUN } from '../../dist/samples/city-night/pedestrians/gaits.js';
import { SIGNAL_CYCLE } from '../../dist/samples/city-night/traffic.js';

const [PEDESTRIANS, STEP] = [1500, 1 / 12];

/** The people and vehicles in every sixth frame. Nothing is drawn, since the view has a layer of its own. */
async function watch(workers, seconds) {
  const engine = await createEngine({ workers });
  const { scene, camera } = await buildCity(engine, { seed: 3, objects: 2300, pedestrians: PEDESTRIANS, lights: 0 });
  const [crowd, traffic] = ['crowd', 'traffic'].map((wanted) => scene.groups.find(({ name }) => name === wanted));
  const moments = [];
  for (let frame = 1; frame <= seconds / STEP; frame++) {
    await engine.frame({ scene, camera, size: [8, 8], view: 'albedo', layers: 2, deltaTime: STEP });
    if (frame % 6 > 0) continue;
    const [people, { position: vehicles, lane }] = await Promise.all([
      crowd.read(['position', 'velocity', 'nextClip', 'blend']),
      traffic.read(['position', 'lane']),
    ]);
    const all = Array.from({ length: PEDESTRIANS }, (_, row) => ({
      x: people.position[row * 3],
      z: people.position[row * 3 + 2],
      speed: Math.hypot(people.velocity[row * 2], people.velocity[row * 2 + 1]),
      gait: people.blend[row] > 0.9 ? people.nextClip[row] % 3 : 1,
    }));
    moments.push({ all, vehicles, lane });
  }
  expect(scene.objectCount).toBe(2300);
  await engine.dispose();
  return moments;
}

/** From the centre of its block, along x and z. */
const offsetsOf = ({ x, z }) => [x, z].map((at) => Math.abs(at - PITCH * (Math.floor(at / PITCH) + 0.5)));
const isOnRoad = (person) => Math.max(...offsetsOf(person)) > KERB;

let moments;
beforeAll(async () => {
  moments = await watch(2, 1.25 * SIGNAL_CYCLE);
}, 120_000);

test('they keep to the pavements and the crossings', () => {
  const strays = moments.flatMap(({ all }) =>
    all.filter((person) => !offsetsOf(person).some((offset) => offset > BUILDING_LINE + 0.3 && offset < KERB - 1.2)),
  );
  expect(strays).toEqual([]);
  expect(moments.flatMap(({ all }) => all.filter((person) => Math.max(...offsetsOf(person)) < BUILDING_LINE))).toEqual(
    [],
  );
});

test('they wait at the kerb, cross, and never meet a vehicle', () => {
  const most = (holds) => Math.max(...moments.map(({ all }) => all.filter(holds).length));
  expect(most(({ speed, gait }) => speed < 0.15 && gait === 0)).toBeGreaterThan(PEDESTRIANS / 20);
  expect(most(isOnRoad)).toBeGreaterThan(PEDESTRIANS / 20);
  expect(most(({ speed, gait }) => speed > 2.6 && gait === RUN)).toBeGreaterThan(PEDESTRIANS / 50);
  let nearest = Number.POSITIVE_INFINITY;
  for (const { all, vehicles, lane } of moments) {
    for (const { x, z } of all.filter(isOnRoad)) {
      for (let row = 0; row < lane.length / 4; row++) {
        const gaps = [Math.abs(x - vehicles[row * 3]), Math.abs(z - vehicles[row * 3 + 2])];
        const [across, along] = lane[row * 4 + 3] & 1 ? gaps.reverse() : gaps;
        if (across < 1.2) nearest = Math.min(nearest, along);
      }
    }
  }
  // Some pass in front of a car that has stopped, whose middle is over 2 m behind its bumper.
  expect(nearest).toSatisfy((metres) => metres > 2.5 && metres < 8);
});

test('they avoid each other, and keep moving', () => {
  let [meetings, collisions] = [0, 0];
  for (const { all } of moments) {
    const sorted = all.toSorted((a, b) => a.x - b.x);
    for (const [at, { x, z }] of sorted.entries()) {
      for (let other = at + 1; sorted[other]?.x < x + 1; other++) {
        const distance = Math.hypot(sorted[other].x - x, sorted[other].z - z);
        if (distance < 1) meetings++;
        if (distance < 0.35) collisions++;
      }
    }
  }
  // By chance alone, over a tenth of the meetings would be collisions.
  expect(meetings).toBeGreaterThan(2000);
  expect(collisions).toBeLessThan(meetings / 200);
  expect(moments.at(-1).all.filter(({ speed }) => speed > 0.8).length).toBeGreaterThan(0.7 * PEDESTRIANS);
});

test('they walk alike on any number of workers', async () => {
  expect(await watch(1, 3)).toEqual(moments.slice(0, 6));
});
