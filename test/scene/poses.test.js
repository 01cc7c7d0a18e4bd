import { describe, expect, test } from 'vitest';
import { failure, shader } from '../support/common.js';
import { createStage, everyCorner, facing, near, SIZE, shareEngine, square } from '../support/flat-stage.js';
import { motionIn } from '../support/passes.js';
import { BLACK, WHITE } from '../support/stage.js';

const shared = shareEngine();

const moved = (x, y = 0, z = 0) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
const everyJoint = (...joints) => Uint8Array.from(everyCorner(...joints));
const skinned = (more) => square({ joints: everyJoint(0, 0, 0, 0), weights: everyCorner(1, 0, 0, 0), ...more });
const poseOf = (data) => shared.engine.createMesh(data).createPose();
const QUARTER = { scale: [0.25, 0.25, 0.25] };

/** Each makes a pose of the square, and a function that moves it along x. */
const movers = {
  skin() {
    const mesh = poseOf(skinned());
    return [mesh, (x) => mesh.setPose({ jointMatrices: moved(x) })];
  },
  morph() {
    const mesh = poseOf(square({ morphTargets: [{ positions: everyCorner(2, 0, 0) }] }));
    return [mesh, (x) => mesh.setPose({ morphWeights: [x / 2] })];
  },
};

/** The first and last columns, and the first and last rows, that are not black. */
function extentOf({ pixels }) {
  const lit = Array.from({ length: SIZE * SIZE }, (_, at) => at).filter((at) => pixels[at * 4] > 0);
  return [lit.map((at) => at % SIZE), lit.map((at) => Math.floor(at / SIZE))].flatMap((places) => [
    Math.min(...places),
    Math.max(...places),
  ]);
}

test('a vertex is morphed, then follows its joints by weights that are scaled to add up to 1', async () => {
  const stage = createStage(shared.engine);
  const still = everyCorner(0, 0, 0);
  const morphTargets = [still, still, still, still, everyCorner(0, 1, 0)].map((positions) => ({ positions }));
  const mesh = poseOf(skinned({ joints: everyJoint(2, 0, 200, 0), weights: everyCorner(3, 1, 0, 0), morphTargets }));
  stage.add(mesh, {}, QUARTER);
  expect(extentOf(await stage.look())).toEqual([6, 9, 6, 9]);
  const doubled = (x) => moved(x).with(5, 2);
  mesh.setPose({ jointMatrices: [...doubled(-4), ...moved(99), ...doubled(4)], morphWeights: [1, 1, 1, 1, 0.5] });
  // x runs from 1 to 3 and y from -1 to 3, at two pixels each.
  expect(extentOf(await stage.look())).toEqual([10, 13, 2, 9]);
});

test('a posed mesh with no normals is flat', async () => {
  const stage = createStage(shared.engine);
  const mesh = poseOf(skinned({ normals: undefined }));
  stage.add(mesh);
  mesh.setPose({ jointMatrices: moved(0).with(2, 0.75) });
  const at = await stage.look('normal');
  expect([at(-0.5, 0.5), at(0.5, -0.5)]).toEqual([facing(-3, 0, 4), facing(-3, 0, 4)]);
});

test('normals and tangents follow joints and morph targets', async () => {
  const stage = createStage(shared.engine);
  const morphTargets = [{ normals: everyCorner(0.6, 0, -0.2) }];
  const mesh = poseOf(skinned({ morphTargets, tangents: everyCorner(1, 0, 0, 1) }));
  const material = shared.engine.createMaterial();
  stage.add(mesh, material);
  mesh.setPose({ morphWeights: [1] });
  expect((await stage.look('normal'))()).toEqual(facing(0.6, 0, 0.8));
  mesh.setPose({ jointMatrices: [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] });
  expect((await stage.look('normal'))()).toEqual(facing(0, 0.6, 0.8));
  mesh.setPose({ morphWeights: [0] });
  material.set({ normalMap: stage.flat([230, 128, 204], 'linear') });
  expect((await stage.look('normal'))()).toEqual(facing(0, 0.8, 0.6));
});

test('poses of one mesh are independent, the mesh stays at rest, and a frozen frame keeps its pose', async () => {
  const stage = createStage(shared.engine);
  const rest = shared.engine.createMesh(skinned());
  const [left, right] = [rest.createPose(), rest.createPose()];
  for (const mesh of [rest, left, right]) stage.add(mesh, {}, QUARTER);
  left.setPose({ jointMatrices: moved(-3) });
  right.setPose({ jointMatrices: moved(3) });
  const before = stage.frame();
  right.setPose({ jointMatrices: moved(3, 3) });
  const seen = (at) => [at(-0.75, 0), at(0, 0), at(0.75, 0), at(0.75, 0.75)];
  expect(seen(await before)).toEqual([WHITE, WHITE, WHITE, BLACK]);
  expect(seen(await stage.frame())).toEqual([WHITE, WHITE, BLACK, WHITE]);
});

describe.each(Object.keys(movers))('a %s', (kind) => {
  test('that brings an object into view is not culled, in any scene', async () => {
    const [mesh, moveTo] = movers[kind]();
    const stages = [createStage(shared.engine), createStage(shared.engine)];
    for (const stage of stages) stage.add(mesh, {}, { position: [-100, 0, 0] });
    for (const stage of stages) expect((await stage.frame())()).toEqual(BLACK);
    moveTo(100);
    for (const stage of stages) expect((await stage.frame())()).toEqual(WHITE);
  });

  test('moves its shadow', async () => {
    const stage = createStage(shared.engine, { sun: { direction: [1, 0, 1], illuminance: 2, shadowDistance: 10 } });
    const [mesh, moveTo] = movers[kind]();
    stage.add(square());
    stage.add(mesh, {}, { position: [2, 0, 3] });
    const inShadow = (at) => [at(-0.5, 0), at(0.5, 0)].map(([red]) => red < 10);
    expect(inShadow(await stage.look('lit'))).toEqual([true, false]);
    moveTo(2);
    expect(inShadow(await stage.look('lit'))).toEqual([false, true]);
  });
});

describe('motion vectors', () => {
  const motionOf = async ({ shot }) =>
    (await motionIn(shared.engine, { ...shot, effects: { ...shot.effects, antiAliasing: true } }))[0];

  test.each(Object.keys(movers))("of a %s add to the object's own, and end when it rests", async (kind) => {
    const stage = createStage(shared.engine);
    const [mesh, moveTo] = movers[kind]();
    const object = stage.add(mesh);
    moveTo(0.125);
    expect(await motionOf(stage)).toEqual(near([0, 0], 0.01));
    moveTo(0.375);
    object.set({ position: [0, 0.125, 0] });
    expect(await motionOf(stage)).toEqual(near([-2, 1], 0.01));
    for (let frame = 0; frame < 3; frame++) expect(await motionOf(stage)).toEqual(near([0, 0], 0.01));
  });

  test('of a new pose owe nothing to the one whose rows it took', async () => {
    const stage = createStage(shared.engine);
    const [first, moveTo] = movers.skin();
    const object = stage.add(first);
    moveTo(0.5);
    await motionOf(stage);
    first.dispose();
    object.set({ mesh: movers.skin()[0] });
    expect(await motionOf(stage)).toEqual(near([0, 0], 0.01));
  });

  test('come with a surface function', async () => {
    const stage = createStage(shared.engine);
    const surface = await shared.engine.loadSurface(shader('upper-half'));
    const object = stage.add(square(), { surface });
    await motionOf(stage);
    object.set({ position: [-0.375, 0, 0] });
    expect(await motionOf(stage)).toEqual(near([3, 0], 0.01));
  });
});

test('a bad pose is refused, and changes nothing', async () => {
  const stage = createStage(shared.engine);
  const mesh = poseOf(skinned({ morphTargets: [{ positions: everyCorner(9, 0, 0) }] }));
  stage.add(mesh);
  for (const [values, message] of [
    [{ jointMatrices: [1, 0, 0] }, /at least 16 numbers, not 3/],
    [{ jointMatrices: moved(9), morphWeights: [1, 1] }, /morphWeights take 1 numbers, not 2/],
    [{ jointMatrices: moved(Number.NaN), morphWeights: [1] }, /jointMatrices\[12\] is NaN/],
    [{ weights: [1] }, /no "weights"/],
  ])
    expect(() => mesh.setPose(values)).toThrow(failure('BAD_ARGUMENT', message));
  expect((await stage.frame())()).toEqual(WHITE);
});
