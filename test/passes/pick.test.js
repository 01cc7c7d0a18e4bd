import { expect, test } from 'vitest';
import { mat4 } from 'wgpu-matrix';
import { failure } from '../support/common.js';
import { pixelAt } from '../support/engine.js';
import { RED, shareEngine } from '../support/stage.js';

const stage = shareEngine();
/** Its height is no multiple of the rows that one copy takes. */
const SIZE = [80, 70];
const near = (point, digits = 4) => point.map((part) => expect.closeTo(part, digits));

/** Seen from 4 m before the plane z = 0.5, where the faces of unit cubes lie, at 10 pixels to the metre. */
function setUp({ centre: [x, y, z] = [0, 0, 0], ...lens } = {}) {
  const { frame, ...parts } = stage();
  const fov = (2 * Math.atan(3.5 / 4) * 180) / Math.PI;
  Object.assign(parts.camera, { position: [x, y, z + 4.5], lookAt: [x, y, z], fov, height: 7, ...lens });
  return { ...parts, frame: (options) => frame({ size: SIZE, ...options }) };
}

test.for([
  ['perspective', { projection: 'perspective' }],
  ['orthographic', { projection: 'orthographic', far: 20 }],
  ['ten million metres out', { centre: [1e7, -1e7, 1e7] }],
])('a pick gives the object or the row, and the point that projects back to it: %s', async ([, options]) => {
  const { engine, scene, mesh, frame } = setUp(options);
  const at = (...offset) => offset.map((part, axis) => part + (options.centre?.[axis] ?? 0));
  const child = scene.add({ parent: scene.add({ position: at(-3, 0, 0) }), mesh, position: [0, 3, 0] });
  const group = scene.createGroup();
  group.spawnMany(300, { mesh, visible: false });
  const row = group.spawn({ mesh, position: at(3.5, -3, 0) });
  await frame();

  const [first, second, nothing] = await Promise.all([engine.pick(10.9, 2), engine.pick(79, 69), engine.pick(40, 35)]);
  expect(first.object).toBe(child);
  expect(first.position).toEqual(near(at(-2.95, 3.25, 0.5)));
  expect(second.group).toBe(group);
  expect(second).toMatchObject({ row, position: near(at(3.95, -3.45, 0.5)) });
  expect(nothing).toBeUndefined();
  expect(engine.project(first.position)).toEqual(near([10.5, 2.5]));
});

test('the nearest surface wins, and every part of a row gives that row', async () => {
  const { engine, scene, mesh, frame } = setUp();
  const wall = scene.add({ mesh, position: [0, 0, -2], scale: [99, 99, 1] });
  const group = scene.createGroup({ parts: [0, 2].map((x) => ({ mesh, matrix: mat4.translation([x, 0, 0]) })) });
  group.spawn({ position: [0, 2, 0] });
  const row = group.spawn();
  await frame();
  const hits = await Promise.all([40, 60, 5].map((x) => engine.pick(x, 35)));
  expect(hits.map((hit) => hit.row)).toEqual([row, row, undefined]);
  expect(hits[2].object).toBe(wall);
});

test('it agrees with the picture at every pixel of a row', async () => {
  const { engine, scene, mesh, frame } = setUp();
  scene.add({
    mesh,
    material: engine.createMaterial({ baseColor: RED.map(Math.sign) }),
    rotation: [1, 2, 3, 4],
    scale: [3, 3, 3],
  });
  const picture = await (await frame({ readback: true })).picture;
  const across = Array.from({ length: SIZE[0] }, (_, x) => x);
  const picked = await Promise.all(across.map(async (x) => (await engine.pick(x, 30)) !== undefined));
  expect(picked).toEqual(across.map((x) => String(pixelAt(picture, x, 30)) === String(RED)));
  expect(new Set(picked).size).toBe(2);
});

test('a blended surface is picked where it shows, and a hole in a masked one is not', async () => {
  const { engine, scene, mesh, frame } = setUp();
  const add = (position, options) => scene.add({ mesh, position, material: engine.createMaterial(options) });
  const glass = { alphaMode: 'blend', opacity: 0.3 };
  const nearGlass = add([0, 0, 0], glass);
  add([0, 0, -1], glass);
  add([2, 0, 0], { alphaMode: 'mask', opacity: 0.3 });
  add([-3, 0, -3], glass).set({ scale: [3, 3, 1] });
  const wall = scene.add({ mesh, position: [-3, 0, -1], scale: [3, 3, 1] });
  await frame({ view: 'lit' });
  const [first, hole, hidden] = await Promise.all([40, 60, 20].map((x) => engine.pick(x, 35)));
  expect(first.object).toBe(nearGlass);
  expect(first.position[2]).toBeCloseTo(0.5, 4);
  expect(hole).toBeUndefined();
  expect(hidden.object).toBe(wall);
});

test('under the jitter of anti-aliasing, the point still lies on a slanted surface', async () => {
  const { engine, scene, mesh, frame } = setUp();
  scene.add({ mesh, position: [0, -1.5, 0], scale: [99, 1, 99] });
  await Promise.all([1, 2, 3].map(() => frame({ view: 'lit' })));
  expect((await engine.pick(40, 38)).position[1]).toBeCloseTo(-1, 2);
});

test('a pick is about the frame before it, and travels with the next one', async () => {
  const { engine, scene, camera, mesh, frame } = setUp();
  const box = scene.add({ mesh });
  const { number } = await frame();
  const picked = engine.pick(40, 35);
  box.set({ position: [9, 9, 0] });
  camera.position = [0, 0, 50];
  await frame({ size: [8, 8] });
  expect((await picked).position).toEqual(near([0.05, -0.05, 0.5]));
  expect((await frame()).number).toBe(number + 2);
});

test('what has been removed since the frame is not given, nor what took its row', async () => {
  const { engine, scene, mesh, frame } = setUp();
  const box = scene.add({ mesh, position: [2, 0, 0] });
  const group = scene.createGroup();
  const row = group.spawn({ mesh });
  await frame();
  box.remove();
  group.remove(row);
  group.spawn({ mesh });
  expect(await Promise.all([engine.pick(40, 35), engine.pick(60, 35)])).toEqual([undefined, undefined]);
});

test('a failed frame fails the picks that it carried, and those of its own picture', async () => {
  const { engine, scene, mesh, frame } = setUp();
  const group = scene.createGroup();
  group.spawn({ mesh });
  await frame();
  const system = group.addSystem('data:text/javascript,export default () => { throw new Error("asked to") }');
  const carried = expect(engine.pick(40, 35)).rejects.toEqual(failure('JOB_FAILED', /asked to/));
  await expect(frame()).rejects.toEqual(failure('JOB_FAILED', /asked to/));
  await carried;
  await expect(engine.pick(40, 35)).rejects.toEqual(failure('LOST_WORK'));
  system.remove();
  await frame();
  expect((await engine.pick(40, 35)).row).toBe(0);
});

test('project follows the camera as it is now, and has no pixel for a point behind it', async () => {
  const { engine, camera, frame } = setUp();
  await frame();
  expect(engine.project([-9, 1, 0.5])).toEqual(near([-50, 25]));
  expect(engine.project([0, 0, 5])).toBeUndefined();
  Object.assign(camera, { position: [1, 0, 4.5], lookAt: [1, 0, 0] });
  expect(engine.project([0, 0, 0.5])).toEqual(near([30, 35]));
  expect(engine.project([0, 0, 0.5], { camera, size: [140, 140] })).toEqual(near([50, 70]));
});

test('outside the picture there is nothing, and what is no place is refused', async () => {
  const { engine, scene, mesh, frame } = setUp();
  scene.add({ mesh, scale: [99, 99, 1] });
  await frame();
  const outside = [engine.pick(-0.5, 0), engine.pick(80, 0), engine.pick(0, 70)];
  expect(await Promise.all(outside)).toEqual([undefined, undefined, undefined]);
  await expect(engine.pick(Number.NaN, 0)).rejects.toEqual(failure('BAD_ARGUMENT', /place of a pick/));
  expect(() => engine.project([0, 0])).toThrow(failure('BAD_ARGUMENT', /the point/));
});
