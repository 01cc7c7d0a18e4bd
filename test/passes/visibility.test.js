import { shapes } from 'frameplan';
import { describe, expect, test } from 'vitest';
import { shader } from '../support/common.js';
import { grid } from '../support/dense-meshes.js';
import { createStage, near, shareEngine, square, toSrgb } from '../support/flat-stage.js';
import { digest, pictureOf, rgbaAt } from '../views/scenes.js';

const culling = shareEngine();
const drawingAll = shareEngine({ occlusion: false, workers: 1 });

const countOf = ({ pixels }, [r, g, b]) =>
  pixels.filter((_, at) => at % 4 === 0 && pixels[at] === r && pixels[at + 1] === g && pixels[at + 2] === b).length;
const [RED, GREEN] = [{ baseColor: [1, 0, 0] }, { baseColor: [0, 1, 0] }];

describe('the two rasterizers', () => {
  /** Its quads grow from a fraction of a pixel to tens of pixels, so both rasterizers draw some. */
  function unevenSheet(side) {
    const sheet = grid(side);
    sheet.positions = sheet.positions.map((value, at) => 4 * value ** 5 + (at % 3 < 2 ? 0.002 * Math.sin(at) : 0));
    return { ...sheet, lod: false };
  }

  test.each(['orthographic', 'perspective'])('leave no crack where they meet (%s)', async (projection) => {
    const { add, camera, shot } = createStage(culling.engine);
    Object.assign(camera, { projection, fov: 20 });
    const sheet = add(unevenSheet(48), RED);
    add(square(), GREEN, { position: [0, 0, -3], scale: [9, 9, 1] });
    for (let turn = 0; turn < 8; turn++) {
      sheet.set({ rotation: [0.02 * turn, 0.01 * turn, 0.13 * turn, 1] });
      const picture = await pictureOf(culling.engine, { ...shot, view: 'albedo', size: [157, 131] });
      expect(countOf(picture, [255, 0, 0])).toBe(157 * 131);
    }
  });

  test('cover the same pixels of a shape, whichever of them draws it', async () => {
    const pictures = [];
    // The corners fall on the grid of subpixels, and the edges pass through the centres of pixels.
    for (const side of [1, 32]) {
      const { add, shot } = createStage(culling.engine);
      const sheet = grid(side);
      const { positions: flat } = sheet;
      const positions = flat.map((_, at) => [flat[at] - flat[at + 1], flat[at - 1] + flat[at], 0][at % 3] / 4);
      add({ ...sheet, positions, lod: false }, RED);
      pictures.push(await pictureOf(culling.engine, { ...shot, view: 'albedo', size: [128, 128] }));
    }
    expect(countOf(pictures[0], [255, 0, 0])).toBe(128 ** 2 / 8);
    expect(digest(pictures[1])).toBe(digest(pictures[0]));
  });

  test('sort each other by depth', async () => {
    for (const [z, expected] of [
      [0.01, [255, 0, 0]],
      [-0.01, [0, 255, 0]],
    ]) {
      const { add, shot } = createStage(culling.engine);
      add({ ...grid(32), lod: false }, RED, { position: [0, 0, z] });
      add(square(), GREEN);
      expect(countOf(await pictureOf(culling.engine, { ...shot, view: 'albedo', size: [64, 64] }), expected)).toBe(
        4096,
      );
    }
  });

  test('keep a ground of 10 km in its plane, under a road 1 cm above it, as the camera turns', async () => {
    const { add, camera, shot } = createStage(culling.engine);
    Object.assign(camera, { projection: 'perspective', position: [0, 1.7, 0], lookAt: [0, 1, -5], far: 20_000 });
    add(shapes.plane({ size: [10_000, 10_000] }), GREEN);
    add(shapes.plane({ size: [3, 6] }), RED, { position: [0, 0.01, -5] });
    for (let step = 0; step < 8; step++) {
      camera.lookAt = [0, 1 + step / 1000, -5];
      const picture = await pictureOf(culling.engine, { ...shot, view: 'albedo', size: [64, 36] });
      expect(rgbaAt(picture, 32, 30)).toEqual([255, 0, 0, 255]);
    }
  });

  test('draw a cut-out over the opaque surface that it lies in', async () => {
    const { add, shot } = createStage(culling.engine);
    const ball = culling.engine.createMesh(shapes.sphere({ radius: 1, segments: 20 }));
    add(ball, GREEN);
    add(ball, { ...RED, alphaMode: 'mask' });
    const picture = await pictureOf(culling.engine, { ...shot, view: 'albedo', size: [64, 64] });
    expect([countOf(picture, [0, 255, 0]), countOf(picture, [255, 0, 0]) > 3000]).toEqual([0, true]);
  });

  test.each(['opaque', 'mask'])('let a blended decal show on the %s surface that it lies in', async (alphaMode) => {
    for (const data of [square(), shapes.sphere({ radius: 1, segments: 20 })]) {
      const { add, look } = createStage(culling.engine);
      const mesh = culling.engine.createMesh(data);
      add(mesh, { ...GREEN, unlit: true, alphaMode });
      add(mesh, { ...RED, unlit: true, alphaMode: 'blend' });
      const at = await look('lit');
      expect([countOf(at, [0, 255, 0]), at()]).toEqual([0, [255, 0, 0]]);
    }
  });

  test('settle ties alike when the list of leftovers overflows', async () => {
    const digests = [];
    for (const hidden of [1, 20_000]) {
      const { scene, add, shot } = createStage(drawingAll.engine);
      const ball = drawingAll.engine.createMesh(shapes.sphere({ radius: 1, segments: 20 }));
      add(ball, RED);
      add(ball, { ...GREEN, doubleSided: true });
      const [mesh, material] = [
        drawingAll.engine.createMesh(square()),
        drawingAll.engine.createMaterial({ doubleSided: true }),
      ];
      scene.createGroup().spawnMany(hidden, { mesh, material, position: [0, 0, -2], scale: [0.25, 0.25, 1] });
      digests.push(digest(await pictureOf(drawingAll.engine, { ...shot, view: 'albedo', size: [64, 64] })));
    }
    expect(digests[1]).toBe(digests[0]);
  });

  test('lose no triangle when more are left to the hardware than its list holds', async () => {
    const { add, look } = createStage(culling.engine);
    // Cut-outs all go to the hardware. Only one layer in 40,000 is opaque, and it is the last.
    const layers = 40_000;
    const positions = Float32Array.from({ length: layers * 9 }, (_, at) => [0, 0, 0, 0.2, 0, 0, 0, 0.2, 0][at % 9]);
    const colors = new Uint8Array(layers * 12).fill(255, layers * 12 - 12);
    add({ positions, colors, lod: false }, { ...RED, alphaMode: 'mask' });
    expect((await look())(0.01, 0.01)).toEqual([255, 0, 0]);
  });
});

describe('occlusion culling', () => {
  const size = [96, 64];

  /** A wall, 200 balls behind it, and 200 at one place beside it, whose depths tie. */
  function createYard({ engine }) {
    const { scene, camera, add, shot } = createStage(engine);
    Object.assign(camera, { projection: 'perspective', fov: 40, far: 100, position: [0, 0, 8], lookAt: [0, 0, 0] });
    const wall = add(square(), RED, { scale: [3, 3, 1] });
    const [mesh, material] = [engine.createMesh(shapes.sphere({ radius: 0.1, segments: 8 })), engine.createMaterial()];
    const balls = scene.createGroup();
    for (let at = 0; at < 200; at++) {
      const tint = [at / 200, 1 - at / 200, 1];
      balls.spawn({ mesh, material, tint, position: [(at % 20) / 10 - 1, Math.floor(at / 20) / 5 - 1, -2 - (at % 3)] });
      balls.spawn({ mesh, material, tint, position: [3.8, 0, 0] });
    }
    async function draw(options) {
      const frame = await engine.frame({ ...shot, view: 'albedo', size, readback: true, ...options });
      return { digest: digest(await frame.picture), ...(await frame.done) };
    }
    return { wall, camera, draw, ballTriangles: shapes.sphere({ segments: 8 }).indices.length / 3 };
  }

  test('leaves out what is hidden, and the statistics count what is drawn', async () => {
    const [culled, whole] = [createYard(culling), createYard(drawingAll)];
    expect(await whole.draw()).toMatchObject({ instancesDrawn: 401, trianglesDrawn: 2 + 400 * whole.ballTriangles });
    await culled.draw();
    expect(await culled.draw()).toMatchObject({ instancesDrawn: 201, trianglesDrawn: 2 + 200 * whole.ballTriangles });
  });

  test('changes no byte as an occluder moves or goes, the camera jumps, or there is a cut', async () => {
    const steps = [
      () => {},
      () => {},
      ({ wall }) => wall.set({ position: [2.5, 0, 0] }),
      ({ wall }) => wall.set({ position: [-3, 0.5, 0] }),
      ({ wall }) => wall.set({ position: [0, 0, 0] }),
      ({ camera }) => Object.assign(camera, { position: [9, 2, -5] }),
      ({ camera }) => Object.assign(camera, { position: [0, 0, 8] }),
      ({ camera }) => Object.assign(camera, { position: [0, 0, -9] }) && { cut: true },
      ({ camera }) => Object.assign(camera, { position: [0, 0, 8] }) && { cut: true },
      ({ wall }) => wall.remove(),
    ];
    const [culled, whole] = await Promise.all(
      [createYard(culling), createYard(drawingAll)].map(async (yard) => {
        const digests = [];
        for (const step of steps) digests.push((await yard.draw({ cut: step(yard)?.cut })).digest);
        return digests;
      }),
    );
    expect(culled).toEqual(whole);
    expect(new Set(whole).size).toBe(6);
  });

  test('sees through the holes of a cut-out', async () => {
    const { add, frame } = createStage(culling.engine);
    const surface = await culling.engine.loadSurface(shader('upper-half'));
    add(square(), { ...RED, alphaMode: 'mask', surface });
    add(square(), GREEN, { position: [0, -0.5, -1], scale: [0.1, 0.1, 1] });
    for (let number = 0; number < 3; number++) {
      const at = await frame();
      expect([at(0, 0.5), at(0, -0.5)]).toEqual([
        [255, 0, 0],
        [0, 255, 0],
      ]);
    }
  });
});

test.each([
  ['large', 1],
  ['smaller than a pixel', 64],
])("a surface function's derivatives are those of its pixel, on triangles that are %s", async (_, side) => {
  const { add, shot } = createStage(culling.engine);
  const surface = await culling.engine.loadSurface(shader('slopes'));
  add({ ...grid(side), lod: false }, { surface });
  const picture = await pictureOf(culling.engine, { ...shot, view: 'albedo', size: [16, 16] });
  // A pixel is 1/8 m. That of column 12 is at x = 9/16, so x squared grows by 5/32 to the next.
  expect(rgbaAt(picture, 12, 3).slice(0, 3)).toEqual(near([1 / 4, 3 / 8, 5 / 32].map(toSrgb)));
});

test('a derivative after a branch is right where neighbours take the other branch', async () => {
  const { add, look } = createStage(culling.engine);
  add(square(), { surface: await culling.engine.loadSurface(shader('branching')) });
  const at = await look();
  for (const [x, y] of [
    [-0.05, 0.5],
    [-0.5, 0.05],
    [-0.05, 0.05],
    [0.5, 0.5],
  ])
    expect(at(x, y)).toEqual(near([1 / 4, 3 / 8, 0].map(toSrgb)));
});

test("a surface function's names may be those of the engine's shaders", async () => {
  const { add, look } = createStage(culling.engine);
  const surface = await culling.engine.loadSurface(shader('common-names'));
  add(square(), { surface, alphaMode: 'mask' });
  expect((await look())()).toEqual(near([0.5, 0.125, 1].map(toSrgb)));
});
