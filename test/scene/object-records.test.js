// What moving objects send, and that every copy of the objects on the GPU ends up with it.
import { expect, test } from 'vitest';
import { failure } from '../support/common.js';
import { job } from '../support/engine.js';
import { createStage, shareEngine } from '../support/flat-stage.js';
import { valuesAt } from '../support/jobs/pose-at-step.js';
import { cube } from '../support/shapes.js';

const shared = shareEngine();
/** Three whole cells and a part of one. */
const COUNT = 900;
/** More than there are copies. */
const TURN = 4;
const PLACEMENT = ['position', 'rotation', 'scale'];

/** The columns in `names` have their values at `step`, and the others those at step 0. */
function createField(names, step) {
  const { engine } = shared;
  const { scene, shot } = createStage(engine);
  const [mesh, group] = [engine.createMesh(cube()), scene.createGroup()];
  for (let row = 0; row < COUNT; row++) {
    const moved = valuesAt(row, step);
    group.spawn({ mesh, ...valuesAt(row, 0), ...Object.fromEntries(names.map((name) => [name, moved[name]])) });
  }
  const frame = () => engine.frame({ ...shot, size: [96, 96], view: 'albedo', readback: true, cut: true });
  const look = async () => Buffer.from((await (await frame()).picture).pixels).toString('base64');
  const uploaded = async () => (await (await frame()).done).uploadedBytes;
  return { scene, group, mesh, frame, look, uploaded };
}

function createMovingField(names) {
  const field = createField(names, 0);
  const system = field.group.addSystem(job('pose-at-step'), { writes: names, params: { names, step: 0 } });
  return { ...field, system, params: system.params };
}

test.each([
  [['position'], 12],
  [['rotation'], 28],
  [PLACEMENT, 40],
  [['position', 'tint'], 56],
])('a system that writes %j sends %i bytes an object once, and every copy shows it', async (names, bytesEach) => {
  const { system, params, look, uploaded } = createMovingField(names);
  const first = await look();
  for (params.step = 1; params.step < TURN; params.step++) await look();
  const moving = await uploaded();
  system.remove();
  const wanted = await createField(names, TURN).look();
  expect(wanted).not.toBe(first);
  for (let frame = 0; frame < TURN; frame++) expect(await look()).toBe(wanted);
  // Each cell also has an entry in two lists.
  expect(moving - (await uploaded())).toBe(COUNT * bytesEach + 4 * 2 * 12);
});

test('an edit of a moving object reaches the GPU, in the parts of its record that the move does not send', async () => {
  const [moving, still] = [createMovingField(['position']), createField(['position'], 2)];
  for (let frame = 0; frame < TURN; frame++) await moving.look();
  moving.params.step = 2;
  for (const { group } of [moving, still]) {
    group.set(300, { tint: [1, 0, 0], scale: [0.3, 0.3, 0.3] });
    group.set(600, { visible: false });
    group.remove(899);
  }
  const wanted = await still.look();
  for (let frame = 0; frame < TURN; frame++) expect(await moving.look()).toBe(wanted);
});

test('what a system wrote in a frame that failed is drawn by the next, though it moves nothing', async () => {
  const { group, system, params, frame, look } = createMovingField(PLACEMENT);
  for (let turn = 0; turn < TURN; turn++) await look();
  params.step = 3;
  const failing = group.addSystem(job('misbehave'), { params: { how: 'throws' } });
  await expect(frame()).rejects.toEqual(failure('JOB_FAILED'));
  for (const each of [system, failing]) each.remove();
  const wanted = await createField(PLACEMENT, 3).look();
  for (let turn = 0; turn < TURN; turn++) expect(await look()).toBe(wanted);
});

test('objects that do not change survive the growth of the buffer of records', async () => {
  const { scene, mesh, look } = createField([], 0);
  const wanted = await look();
  for (let frame = 0; frame < TURN; frame++) await look();
  scene.createGroup().spawnMany(50_000, { mesh, position: [0, 0, 100] });
  for (let frame = 0; frame < TURN; frame++) expect(await look()).toBe(wanted);
});

test('objects that do not move send nothing while others do', async () => {
  const { scene, mesh, uploaded } = createMovingField(['position']);
  const steady = async () => {
    for (let frame = 0; frame < TURN; frame++) await uploaded();
    return uploaded();
  };
  const alone = await steady();
  scene.createGroup().spawnMany(5000, { mesh, position: [100, 0, 0] });
  // The moving objects now fall in more partitions, and each adds a draw to the table.
  expect(await steady()).toBeLessThan(alone + 500);
});
