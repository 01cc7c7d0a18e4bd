import { expect, test } from 'vitest';
import { failure } from '../support/common.js';
import { cubeScene, job, pixelAt, startEngine } from '../support/engine.js';
import { cube } from '../support/shapes.js';

const [BLACK, WHITE, RED, GREEN, BLUE] = [
  [0, 0, 0],
  [255, 255, 255],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];
const moving = { columns: { velocity: 'vec3' } };
const drift = (group, params) => group.addSystem(job('drift'), { reads: ['velocity'], writes: ['position'], params });

test('an edit after frame() stays out of that frame, even while the frame still waits for its slot', async () => {
  const { group, material, camera, frame, centre } = cubeScene(await startEngine({ framesInFlight: 1 }));
  const edits = [
    () => group.set(0, { tint: [1, 0, 0] }),
    () => group.set(0, { tint: [1, 1, 1] }) ?? material.set({ baseColor: [0, 1, 0] }),
    () => group.set(0, { position: [9, 0, 0] }),
    () => Object.assign(camera, { position: [9, 0, 3], lookAt: [9, 0, 0] }),
    () => material.set({ baseColor: [0, 0, 1] }),
  ];
  const frames = edits.map((edit) => {
    const pending = frame();
    edit();
    return pending;
  });
  expect(await Promise.all([...frames, frame()].map(centre))).toEqual([WHITE, RED, GREEN, BLACK, GREEN, BLUE]);
});

test('an edit costs what it changes: one cell of objects, and then nothing', async () => {
  const { group, mesh, frame } = cubeScene(await startEngine());
  for (let index = 0; index < 20_000; index++) group.spawn({ mesh, position: [0, 0, 50_000 + index] });
  const uploaded = async () => (await (await frame()).done).uploadedBytes;
  for (let copy = 0; copy < 3; copy++) await uploaded();
  const steady = await uploaded();
  group.set(7000, { tint: [1, 0, 0] });
  const after = [await uploaded(), await uploaded(), await uploaded(), await uploaded()];
  expect(steady).toBeLessThan(1000);
  // The cell's record, and its entry in two lists.
  expect(after.map((bytes) => bytes - steady)).toEqual([256 * 56 + 2 * 12, 0, 0, 0]);
});

test("what a system wrote survives a neighbour's edit and the growth of every table", async () => {
  const engine = await startEngine();
  const { group, mesh, camera, frame, centre } = cubeScene(engine, moving);
  drift(group);
  group.set(0, { velocity: [2, 0, 0], tint: [0, 0, 1] });
  group.spawn({ position: [0, 50, 0] });
  await frame();
  group.set(1, { position: [0, 60, 0] });
  await frame();
  for (let index = 0; index < 3000; index++) group.spawn({ mesh, position: [0, 100 + index, 0] });
  const { positions, normals, indices } = cube();
  const padded = (values) => Float32Array.from({ length: 120_000 }, (_, at) => values[at] ?? 0);
  engine.createMesh({ positions: padded(positions), normals: padded(normals), indices });
  Object.assign(camera, { position: [6, 0, 3], lookAt: [6, 0, 0] });
  expect(await centre()).toEqual(BLUE);
});

test('a system that throws fails its frame alone, and the edits sealed with it are kept', async () => {
  const { group, frame, centre } = cubeScene(await startEngine(), { name: 'fleet', ...moving });
  drift(group, { throwsAt: 1 });
  expect(await centre()).toEqual(WHITE);
  group.set(0, { tint: [0, 1, 0] });
  const [failed, next] = [frame(), frame()];
  await expect(failed).rejects.toEqual(failure('JOB_FAILED', /"fleet system drift.js": a mistake in a system/));
  expect([await centre(next), await centre(), await centre()]).toEqual([GREEN, GREEN, GREEN]);
});

test('levels of detail follow the distance, and what is out of view is not drawn', async () => {
  const engine = await startEngine();
  const { group, mesh, camera, frame, centre } = cubeScene(engine);
  const red = { ...cube(), colors: Uint8Array.from({ length: 96 }, (_, at) => (at % 4 === 0 ? 255 : 0)) };
  // How much smaller things look in 16 pixels and 40 degrees than in the reference view.
  const smaller = (1080 / 16) * (Math.tan(Math.PI / 9) / Math.tan((25 * Math.PI) / 180));
  const coarse = engine.createMesh({ ...red, lod: { beyond: 8 * smaller, mesh: null } });
  group.set(0, { mesh: engine.createMesh({ ...cube(), lod: { beyond: 4 * smaller, mesh: coarse } }) });
  group.spawn({ mesh, position: [0, 0, 30] });
  const seenFrom = async (distance) => {
    camera.position = [0, 0, distance];
    const pending = frame();
    return [await centre(pending), (await (await pending).done).instancesDrawn];
  };
  expect([await seenFrom(3), await seenFrom(4), await seenFrom(8)]).toEqual([
    [WHITE, 1],
    [RED, 1],
    [BLACK, 0],
  ]);
});

test('a picture whose rows are not a multiple of the pitch is not sheared', async () => {
  const { group, frame } = cubeScene(await startEngine());
  group.set(0, { position: [50, 0, -0.5], scale: [100, 100, 1] });
  const picture = await (await frame({ size: [65, 3] })).picture;
  const row = (y) => [0, 31, 33, 64].map((x) => pixelAt(picture, x, y));
  expect([row(0), row(1), row(2)]).toEqual(Array(3).fill([BLACK, BLACK, WHITE, WHITE]));
});

test('bad values are refused by name, and an empty scene renders', async () => {
  const engine = await startEngine();
  const { scene, group, camera, frame, centre } = cubeScene(engine);
  const other = engine.createScene();
  expect(() => group.spawn({ position: [0, Number.NaN, 0] })).toThrow(
    failure('BAD_ARGUMENT', /position must be 3 finite/),
  );
  expect(() => group.spawn({ speed: 1 })).toThrow(failure('BAD_ARGUMENT', /no column "speed"/));
  expect(() => group.set(1, {})).toThrow(failure('STALE_HANDLE', /no object 1/));
  const foreign = (await startEngine()).createMaterial();
  expect(() => group.spawn({ material: foreign })).toThrow(failure('STALE_HANDLE'));
  expect(() => engine.createMesh({ ...cube(), indices: Uint32Array.of(0, 1, 24) })).toThrow(
    failure('BAD_ARGUMENT', /past the 24/),
  );
  await expect(frame({ size: [0, 4] })).rejects.toEqual(failure('BAD_ARGUMENT', /width/));
  await expect(frame({ camera: { ...camera, fov: 0 } })).rejects.toEqual(failure('BAD_ARGUMENT', /fov/));
  expect([scene.objectCount, await centre(), await centre(frame({ scene: other }))]).toEqual([1, WHITE, BLACK]);
});
