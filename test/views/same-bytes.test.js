// A view's picture does not depend on the other views, on the frames of other cameras, or on the number of workers.
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { shareEngine } from '../support/flat-stage.js';
import { ANTI_ALIASING_ALONE, createYard, digest, EVERY_EFFECT, inRow, pictureOf } from './scenes.js';

const shared = shareEngine();
const SIZE = [24, 18];
const STEPS = 4;

let engine;
beforeAll(() => {
  engine = shared.engine;
});

/** Calls `draw` for each step of a new yard, and gives what it returned. */
async function film(effects, draw, steps = STEPS) {
  const yard = createYard(engine, effects);
  // A still waits for the yard's texture.
  await engine.render({ ...yard.base, camera: yard.cameraAt(0), size: SIZE, view: 'albedo' });
  const cameras = Array.from({ length: 20 }, (_, index) => yard.cameraAt(index));
  const results = [];
  for (let step = 0; step < steps; step++) {
    yard.move(step);
    results.push(await draw(yard.base, cameras, step));
  }
  return results;
}

const shoot = async (base, camera, options) =>
  digest(await pictureOf(engine, { ...base, camera, size: SIZE, ...options }));

const alone = (effects, index, steps) => film(effects, (base, cameras) => shoot(base, cameras[index]), steps);

async function sideBySide(base, views) {
  const row = inRow(views, SIZE);
  const picture = await pictureOf(engine, { ...base, ...row });
  return row.views.map(({ viewport }) => digest(picture, viewport));
}

const columnsOf = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));

test('the viewports of a still equal the single stills, whatever quality and samples each has', async () => {
  const { base, cameraAt } = createYard(engine);
  const camera = cameraAt(1);
  const views = [
    { camera: cameraAt(0) },
    { camera },
    { camera, quality: 'high' },
    { camera, effects: { ...EVERY_EFFECT, antiAliasing: { frames: 2 } } },
    { camera, view: 'normal' },
  ];
  const row = inRow(views, SIZE);
  const picture = await engine.render({ ...base, ...row });
  const singles = [];
  for (const view of views) singles.push(digest(await engine.render({ ...base, size: SIZE, ...view })));
  expect(row.views.map(({ viewport }) => digest(picture, viewport))).toEqual(singles);
  expect(new Set(singles).size).toBe(views.length);
});

test('the viewports of a still equal the single stills where their cameras have different origins', async () => {
  const { base } = createYard(engine);
  // So short a near distance puts the origins 16 metres apart.
  const cameraAt = (x) => base.scene.addCamera({ position: [x, 3, 5], fov: 25, near: 0.001, far: 100 });
  const views = [{ camera: cameraAt(7) }, { camera: cameraAt(-9) }, { camera: cameraAt(9) }];
  const row = inRow(views, SIZE);
  const picture = await engine.render({ ...base, ...row });
  const singles = [];
  for (const view of views) singles.push(digest(await engine.render({ ...base, size: SIZE, ...view })));
  expect(row.views.map(({ viewport }) => digest(picture, viewport))).toEqual(singles);
});

test('two viewports equal the two single pictures in motion, with every effect', async () => {
  const singles = [await alone(EVERY_EFFECT, 0), await alone(EVERY_EFFECT, 1)];
  expect(new Set(singles.flat()).size).toBe(2 * STEPS);
  const both = await film(EVERY_EFFECT, (base, [a, b]) => sideBySide(base, [{ camera: a }, { camera: b }]));
  expect(columnsOf(both)).toEqual(singles);
});

test('a render target equals the single picture in motion', async () => {
  const target = engine.createRenderTarget({ width: SIZE[0], height: SIZE[1] });
  const drawn = await film(ANTI_ALIASING_ALONE, async (base, [camera]) => {
    await engine.frame({ ...base, views: [{ camera, target }] });
    return digest(await target.read());
  });
  expect(drawn).toEqual(await alone(ANTI_ALIASING_ALONE, 0));
});

test('a history follows its camera when views change places, and a cut drops only its own', async () => {
  const singles = [await alone(ANTI_ALIASING_ALONE, 0), await alone(ANTI_ALIASING_ALONE, 1)];
  const swapped = await film(ANTI_ALIASING_ALONE, async (base, [a, b], step) => {
    const views = [{ camera: a }, { camera: b, cut: step === STEPS - 1 }];
    return step % 2 ? (await sideBySide(base, views.reverse())).reverse() : sideBySide(base, views);
  });
  const cut = await film(ANTI_ALIASING_ALONE, (base, [, b], step) => shoot(base, b, { cut: step === STEPS - 1 }));
  expect(cut.at(-1)).not.toBe(singles[1].at(-1));
  expect(columnsOf(swapped)).toEqual([singles[0], cut]);
});

test('one camera in two views of a frame has two histories', async () => {
  const single = await alone(ANTI_ALIASING_ALONE, 0);
  const twice = await film(ANTI_ALIASING_ALONE, (base, [camera]) => sideBySide(base, [{ camera }, { camera }]));
  expect(columnsOf(twice)).toEqual([single, single]);
});

test.each([
  [2, EVERY_EFFECT],
  [20, ANTI_ALIASING_ALONE],
])('%i cameras in frames of their own each get the bytes that they get alone', async (count, effects) => {
  const watched = [0, count - 1];
  // A camera's frame follows a frame of the scene's time, so that each camera sees the same times alone and in turn.
  const inTurn = (indices) =>
    film(
      effects,
      async (base, cameras) => {
        await engine.frame({ ...base, camera: cameras[0], size: [1, 1], view: 'albedo' });
        const digests = await Promise.all(indices.map((index) => shoot(base, cameras[index], { deltaTime: 0 })));
        return watched.map((index) => digests[indices.indexOf(index)]);
      },
      3,
    );
  const together = columnsOf(await inTurn([...Array(count).keys()]));
  expect(new Set(together.flat()).size).toBe(6);
  for (const [at, index] of watched.entries()) expect(together[at]).toEqual(columnsOf(await inTurn([index]))[at]);
});

test('a camera that is drawn every second tick is not disturbed by the camera of the other ticks', async () => {
  const run = (between) =>
    film(
      ANTI_ALIASING_ALONE,
      (base, [a, b], step) => (step % 2 ? shoot(base, b, between).then(() => 'other') : shoot(base, a)),
      7,
    );
  expect(await run({})).toEqual(await run({ view: 'albedo', size: [1, 1] }));
});

test('a still between two frames changes neither', async () => {
  const interrupted = await film(ANTI_ALIASING_ALONE, async (base, [camera]) => {
    await engine.render({ ...base, camera, size: SIZE });
    return shoot(base, camera);
  });
  expect(interrupted).toEqual(await alone(ANTI_ALIASING_ALONE, 0));
});

test('views give the same bytes with 1, 2 and 5 workers', async () => {
  onTestFinished(() => engine.setWorkers(2));
  const run = () => film(EVERY_EFFECT, (base, [a, b]) => sideBySide(base, [{ camera: a }, { camera: b }]), 3);
  const expected = await run();
  for (const workers of [1, 5]) {
    await engine.setWorkers(workers);
    expect(await run()).toEqual(expected);
  }
});
