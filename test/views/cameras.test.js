import { expect, test } from 'vitest';
import { failure } from '../support/common.js';
import { shareEngine } from '../support/flat-stage.js';
import { motionIn } from '../support/passes.js';
import { BLACK, centreOf, createBooths, digest, GREEN, RED } from './scenes.js';

const shared = shareEngine();
const aboutY = (degrees) => [0, Math.sin((degrees * Math.PI) / 360), 0, Math.cos((degrees * Math.PI) / 360)];
const at = (...pixel) => pixel.map((part) => expect.closeTo(part, 3));
/** Through a camera with a fov of 90, so that a point at 45 degrees falls on the edge. */
const pixelOf = (camera, point) => shared.engine.project(point, { camera, size: [100, 100] });

test('a rotation turns the camera from -z, and assigning lookAt clears it', () => {
  const { scene } = createBooths(shared.engine);
  const camera = scene.addCamera({ position: [1, 2, 3], rotation: aboutY(90), fov: 90 });
  expect(pixelOf(camera, [-1, 3, 2])).toEqual(at(75, 25));
  // A quarter roll to the left, from a quaternion that is not of unit length.
  camera.rotation = [0, 0, 3, 3];
  expect(pixelOf(camera, [1, 3, 1])).toEqual(at(75, 50));
  camera.lookAt = [1, 2, 9];
  expect(camera.rotation).toBe(null);
  expect(pixelOf(camera, [1, 3, 5])).toEqual(at(50, 25));
});

test("position, lookAt and up are in the parent's frame, and its scale leaves the lens alone", () => {
  const { scene } = createBooths(shared.engine);
  const car = scene.add({ position: [10, 0, 0], rotation: aboutY(90), scale: [2, 2, 2] });
  const camera = scene.addCamera({
    parent: scene.add({ parent: car }),
    position: [0, 0, 1],
    lookAt: [0, 0, 0],
    fov: 90,
  });
  expect(pixelOf(camera, [10, 1, -1])).toEqual(at(75, 25));
  camera.up = [1, 0, 0];
  expect(pixelOf(camera, [10, 0, -1])).toEqual(at(50, 25));
  camera.parent = null;
  expect(pixelOf(camera, [0.5, 0, 0])).toEqual(at(50, 25));
});

test('a mounted camera starts at its parent, and follows it in the same frame', async () => {
  const { scene, booth, draw } = createBooths(shared.engine);
  const [red, green] = [booth(RED), booth(GREEN)];
  const rig = scene.add({ position: [red.x, 0, 2] });
  const camera = scene.addCamera({ parent: rig });
  const pending = [{}, { position: [green.x, 0, 2] }, { rotation: aboutY(180) }].map((change) => {
    rig.set(change);
    return draw({ camera });
  });
  expect((await Promise.all(pending)).map(centreOf)).toEqual([RED, GREEN, BLACK]);
});

test('a mounted camera and a free one at its place give the same picture', async () => {
  const { scene, booth, draw } = createBooths(shared.engine);
  const { x, object } = booth(RED);
  object.set({ rotation: [0.1, 0.2, 0.3, 1] });
  const mounted = scene.addCamera({ parent: scene.add({ position: [x, 0, 0] }), position: [0, 0, 4] });
  const free = scene.addCamera({ position: [x, 0, 4], lookAt: [x, 0, 0] });
  const picture = await draw({ camera: mounted });
  expect(centreOf(picture)).toEqual(RED);
  expect(digest(picture)).toBe(digest(await draw({ camera: free })));
});

test("a view's motion vectors reach back to its own last frame, whatever was drawn since", async () => {
  const { engine } = shared;
  const { booth, base } = createBooths(engine);
  const { camera, object, x } = booth(RED);
  const shot = { ...base, effects: { ...base.effects, antiAliasing: true } };
  const other = { ...shot, camera: booth(GREEN).camera };
  await engine.frame({ ...shot, camera });
  for (const step of [1, 2, 3, 4]) {
    object.set({ position: [x + step / 8, 0, 0] });
    await engine.frame(other);
  }
  // Half a metre, at 8 pixels to the metre.
  const [motion] = await motionIn(engine, { ...shot, camera });
  expect(motion).toEqual([expect.closeTo(-4, 1), expect.closeTo(0, 1)]);
});

test('a field that a camera does not have is refused, and stays absent', () => {
  const { scene, camera } = createBooths(shared.engine);
  expect(() => Object.assign(camera, { target: [0, 0, 0] })).toThrow(
    failure('BAD_ARGUMENT', /no "target"; it has .*lookAt/),
  );
  expect('target' in camera).toBe(false);
  expect(() => scene.addCamera({ fieldOfView: 3 })).toThrow(failure('BAD_ARGUMENT', /no "fieldOfView"/));
});

test('a bad parent or rotation is refused, and harms no later frame', async () => {
  const { scene, booth, draw } = createBooths(shared.engine);
  const removed = scene.add({ name: 'wreck' });
  removed.remove();
  const mistakes = [
    [{ parent: createBooths(shared.engine).scene.add() }, failure('STALE_HANDLE', /not an object of this scene/)],
    [{ parent: {} }, failure('STALE_HANDLE', /not an object of this scene/)],
    [{ parent: removed }, failure('STALE_HANDLE', /"wreck" has been removed/)],
    [{ rotation: [0, 0, 0] }, failure('BAD_ARGUMENT', /rotation/)],
    [{ rotation: [0, 0, 0, 0] }, failure('BAD_ARGUMENT', /not all zeros/)],
  ];
  const { camera } = booth(RED);
  for (const [fields, refused] of mistakes) {
    expect(() => scene.addCamera(fields)).toThrow(refused);
    await expect(draw({ camera: Object.assign(camera, fields) })).rejects.toEqual(refused);
    Object.assign(camera, { parent: null, rotation: null });
  }
  const flattened = scene.addCamera({ parent: scene.add({ scale: [0, 0, 0] }) });
  await expect(draw({ camera: flattened })).rejects.toEqual(failure('BAD_ARGUMENT', /scale of 0/));
  expect(centreOf(await draw({ camera }))).toEqual(RED);
});
