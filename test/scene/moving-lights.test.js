import { expect, test } from 'vitest';
import { failure } from '../support/common.js';
import { job } from '../support/engine.js';
import { shareEngine } from '../support/stage.js';

const stage = shareEngine();
const LIT = { view: 'lit', effects: { shadows: false, antiAliasing: false, dither: false, bloom: false } };
const ROWS = 3000;

/** A cube at `x`, and lamps out of its reach. They fill several blocks, and only the last light of each shines. */
function setLamps(x = 0) {
  const { scene, mesh, colorAt, frame } = stage();
  scene.add({ mesh, position: [x, 0, 0] });
  const addLamps = () => {
    const lights = [0, 0, 9].map((intensity) => ({ intensity, range: 5 }));
    const lamps = scene.createGroup({ columns: { velocity: 'vec3' }, lights });
    lamps.spawnMany(ROWS, { position: [x, 50, 2] });
    return lamps;
  };
  const isLit = async () => (await colorAt([x, 0, 0], LIT))[0] > 20;
  return { scene, frame, addLamps, isLit };
}

test.each([0, 1500, ROWS - 1])('the light of row %i follows its edits in the very next frame', async (row) => {
  const { addLamps, isLit } = setLamps();
  const lamps = addLamps();
  const seen = [await isLit()];
  for (const edit of [{ position: [0, 0, 2] }, {}, {}, {}, { visible: false }, { visible: true }]) {
    lamps.set(row, edit);
    seen.push(await isLit());
  }
  lamps.remove(row);
  expect([...seen, await isLit()]).toEqual([false, true, true, true, true, false, true, false]);
});

test('a light is where its system leaves it in the same frame', async () => {
  const { addLamps, isLit } = setLamps();
  const lamps = addLamps();
  lamps.set(ROWS - 1, { velocity: [0, -25, 0] });
  lamps.addSystem(job('drift'), { reads: ['velocity'], writes: ['position'] });
  expect([await isLit(), await isLit(), await isLit()]).toEqual([false, true, false]);
});

test('a light stays in place when the origin moves, and an edit outlasts a failed frame', async () => {
  const { scene, frame, addLamps, isLit } = setLamps(1e6);
  const lamps = addLamps();
  await frame(LIT);
  lamps.set(0, { position: [1e6, 0, 2] });
  const broken = scene.addPass({ name: 'broken', after: 'lighting', declare: (graph) => graph.addPass({}) });
  await expect(frame(LIT)).rejects.toEqual(failure('BAD_ARGUMENT'));
  broken.remove();
  expect(await isLit()).toBe(true);
});

test("a group that takes over another's cells shows its own lights", async () => {
  const { frame, addLamps, isLit } = setLamps();
  const first = addLamps();
  first.set(0, { position: [0, 0, 2] });
  const seen = [await isLit()];
  first.dispose();
  for (let number = 0; number < 10; number++) await frame();
  const second = addLamps();
  seen.push(await isLit());
  second.set(0, { position: [0, 0, 2] });
  expect([...seen, await isLit()]).toEqual([true, false, true]);
});
