import { shapes } from 'frameplan';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FrameplanError } from '../../dist/engine/common/errors.js';
import { DRAW_WORDS } from '../../dist/engine/scene/jobs/draw-list.js';
import { lodViewOf } from '../../dist/engine/scene/jobs/lod-view.js';
import { fileOf } from '../assets/gltf-file.js';
import { failure } from '../support/common.js';
import { grid, unindexed } from '../support/dense-meshes.js';
import { startEngine } from '../support/engine.js';
import { paint, shareEngine } from '../support/flat-stage.js';

const shared = shareEngine();
const ball = shapes.sphere({ radius: 1, segments: 128 });
const BALL_TRIANGLES = ball.indices.length / 3;

/** The camera looks at the origin from along z. */
function createStage(engine = shared.engine, sceneOptions = {}) {
  const scene = engine.createScene({ environment: 'studio', ...sceneOptions });
  onTestFinished(() => scene.dispose());
  const camera = scene.addCamera({ far: 1000 });
  const lists = () => engine.renderer.scenes.get(scene.core).lists;
  /** The triangles that culling put in a list. */
  function trianglesIn({ partitions, counts, draws, drawsEach }) {
    let indices = 0;
    for (let partition = 0; partition < partitions; partition++) {
      for (let draw = 0; draw < counts[partition * 2]; draw++) {
        const [, mesh, instances] = draws.subarray((partition * drawsEach + draw) * DRAW_WORDS);
        indices += lists()[0].source.meshes.draw[mesh * 3] * instances;
      }
    }
    return indices / 3;
  }
  async function trianglesFrom(distance, { rows = 108, ...lens } = {}, options = { view: 'albedo' }) {
    Object.assign(camera, {
      position: [0, 0, distance],
      lookAt: [0, 0, 0],
      projection: 'perspective',
      fov: 50,
      ...lens,
    });
    await (await engine.frame({ scene, camera, size: [16, rows], quality: 'low', ...options })).done;
    return trianglesIn(lists()[0].camera);
  }
  const add = (mesh, material = {}) => scene.add({ mesh, material: engine.createMaterial(material) });
  return { engine, scene, camera, add, lists, trianglesIn, trianglesFrom };
}

/** A mesh of radius 1 with 4 triangles, which has 1 beyond 10 radii, and none beyond 20. */
function authored(engine) {
  const positions = Float32Array.of(-1, 0, 0, 1, 0, 0, 0, 0.1, 0, 0, -0.1, 0);
  const coarse = engine.createMesh({ positions, indices: Uint8Array.of(0, 1, 2), lod: { beyond: 20, mesh: null } });
  const indices = Uint8Array.of(0, 1, 2, 2, 1, 0, 0, 3, 1, 1, 3, 0);
  return engine.createMesh({ positions, indices, lod: { beyond: 10, mesh: coarse } });
}

test('the reference view scales no distance, even by rounding', () => {
  expect(lodViewOf({ fov: 50, isOrthographic: false }, 1080)).toMatchObject({ scale: 1, offset: 0 });
});

const HALF_ANGLE = (25 * Math.PI) / 180;
const zoomed = (times) => (Math.atan(Math.tan(HALF_ANGLE) / times) * 360) / Math.PI;

test.each([
  ['the reference view', { rows: 1080 }, 1],
  ['half the resolution', { rows: 540 }, 0.5],
  ['a narrow field of view', { rows: 1080, fov: zoomed(3) }, 3],
  ['a wide field of view', { rows: 1080, fov: zoomed(0.5) }, 0.5],
])('`beyond` goes by size on screen in %s', async (_, lens, times) => {
  const { engine, add, trianglesFrom } = createStage();
  add(authored(engine));
  const drawn = [];
  for (const distance of [9.9, 10.1, 19.9, 20.1]) drawn.push(await trianglesFrom(distance * times, lens));
  expect(drawn).toEqual([4, 1, 1, 0]);
});

test("an orthographic camera's height chooses the level, and its distance does not", async () => {
  const { engine, add, trianglesFrom } = createStage();
  add(authored(engine));
  const lensAs = (distance) => ({
    rows: 1080,
    projection: 'orthographic',
    height: 2 * distance * Math.tan(HALF_ANGLE),
  });
  for (const distance of [2, 900]) {
    const drawn = [];
    for (const like of [9.9, 10.1, 20.1, 1e25]) drawn.push(await trianglesFrom(distance, lensAs(like)));
    expect(drawn).toEqual([4, 1, 0, 0]);
  }
});

test('each view of a frame chooses for its own viewport', async () => {
  const { engine, scene, camera, add, lists, trianglesIn, trianglesFrom } = createStage();
  add(engine.createMesh(ball));
  const alone = [await trianglesFrom(6, { rows: 256 }), await trianglesFrom(6, { rows: 32 })];
  const views = [0, 1].map((index) => ({ camera, viewport: [index * 16, 0, 16, index ? 32 : 256], view: 'albedo' }));
  await (await engine.frame({ scene, size: [32, 256], views })).done;
  expect(lists().map((each) => trianglesIn(each.camera))).toEqual(alone);
  expect(alone[1]).toBeLessThan(alone[0]);
});

test("the sun's and spot lights' shadows draw the level that the camera draws", async () => {
  const sun = { direction: [0, 1, 1], illuminance: 1, shadowDistance: 30 };
  const { engine, scene, add, lists, trianglesIn, trianglesFrom } = createStage(shared.engine, { sun });
  add(engine.createMesh(ball));
  scene.addLight({
    type: 'spot',
    position: [0, 0, 2.5],
    direction: [0, 0, -1],
    cone: [20, 40],
    intensity: 100,
    range: 10,
  });
  const seen = new Set();
  for (const lens of [{ fov: 5 }, { fov: 90 }, { projection: 'orthographic', height: 100 }]) {
    const triangles = await trianglesFrom(8, lens, {});
    const { cascades, lamps } = lists()[0];
    expect(new Set(cascades.map(trianglesIn).filter(Boolean))).toEqual(new Set([triangles]));
    expect(trianglesIn(lamps)).toBe(triangles);
    seen.add(triangles);
  }
  expect(seen.size).toBe(3);
});

test('a dense mesh has fewer triangles as it shrinks, and never vanishes', async () => {
  const { engine, add, trianglesFrom } = createStage();
  add(engine.createMesh(ball));
  const drawn = [];
  for (const distance of [1.2, 16, 64, 900]) drawn.push(await trianglesFrom(distance));
  expect(drawn[0]).toBe(BALL_TRIANGLES);
  expect([...new Set(drawn)].sort((a, b) => b - a)).toEqual(drawn);
  expect(drawn[3]).toBeGreaterThan(30);
  expect(drawn[3]).toBeLessThan(200);
});

test('ground that the camera stands on is drawn whole, however small the picture', async () => {
  const { engine, add, trianglesFrom } = createStage();
  add(engine.createMesh(grid(64, (x, y) => Math.sin(x) * Math.sin(y) * 0.001)));
  expect(await trianglesFrom(1.4, { rows: 16 })).toBe(8192);
  expect(await trianglesFrom(2, { rows: 16 })).toBeLessThan(1000);
});

test.each([false, { beyond: 1e6, mesh: null }])('a mesh whose lod is %o gets no generated levels', async (lod) => {
  const { engine, add, trianglesFrom } = createStage();
  add(engine.createMesh({ ...ball, lod }));
  add(await engine.loadMesh({ ...ball, lod }));
  expect(await trianglesFrom(100)).toBe(2 * BALL_TRIANGLES);
});

const { uvs: _, ...bare } = ball;
const stripes = Uint8Array.from(ball.positions, (_, at) => (Math.sin(ball.positions[at] * 6) > 0 ? 255 : 20));
const checkers = () => paint(64, 64, (x, y) => Array(3).fill(((x >> 3) + (y >> 3)) % 2 ? 230 : 30));

test.each([
  ['a texture', ball, (engine) => ({ baseColorMap: { texture: engine.createTexture(checkers()) } })],
  ['a mirror finish', bare, () => ({ metallic: 1, roughness: 0.2 })],
  ['vertex colours', { ...bare, colors: stripes }, () => ({})],
  ['no indices', unindexed(bare), () => ({})],
  ['no normals', { positions: ball.positions, indices: ball.indices }, () => ({})],
])('a level of a mesh with %s looks like the whole mesh', async (_, data, materialOf) => {
  const { engine, scene, camera, add, trianglesFrom } = createStage();
  const [whole, levelled] = [false, undefined].map((lod) => engine.createMesh({ ...data, lod }));
  const object = add(levelled, materialOf(engine));
  // The first distance at which a level is drawn is where its error is largest.
  let distance = 2.5;
  while ((await trianglesFrom(distance, { rows: 64 })) === BALL_TRIANGLES && distance < 100) distance *= 1.1;
  expect(distance).toBeLessThan(100);
  const pictures = [];
  for (const mesh of [whole, levelled]) {
    object.set({ mesh });
    pictures.push((await engine.render({ scene, camera, size: [64, 64], quality: 'low' })).pixels);
  }
  const differences = Array.from(pictures[0], (value, at) => Math.abs(value - pictures[1][at]));
  // An edge from black to white that moved by a quarter of a pixel.
  expect(Math.max(...differences)).toBeLessThan(64);
  expect(differences.reduce((sum, value) => sum + value) / differences.length).toBeLessThan(0.5);
});

test('loadMesh and loadModel give the levels that createMesh gives, from the first frame', async () => {
  const { engine, scene, add, trianglesFrom } = createStage();
  const file = fileOf((file) => {
    const attributes = { POSITION: file.accessor(bare.positions, 3), NORMAL: file.accessor(bare.normals, 3) };
    file.root({ mesh: file.add('meshes', { primitives: [{ attributes, indices: file.accessor(bare.indices, 1) }] }) });
  });
  add(engine.createMesh(bare));
  const level = await trianglesFrom(24);
  expect(level).toBeLessThan(BALL_TRIANGLES / 2);

  const positions = bare.positions.slice();
  const loading = engine.loadMesh({ ...bare, positions });
  positions.fill(0);
  add(await loading);
  expect(await trianglesFrom(24)).toBe(2 * level);
  (await engine.loadModel(file.glb())).instantiate(scene);
  expect(await trianglesFrom(24)).toBe(3 * level);
  (await engine.loadModel(file.glb(), { lod: false })).instantiate(scene);
  expect(await trianglesFrom(24)).toBe(3 * level + BALL_TRIANGLES);
  await expect(engine.loadModel(file.glb(), { lod: 1 })).rejects.toEqual(failure('BAD_ARGUMENT', /lod/));
});

test('only loadMesh generates levels for a very large mesh', async () => {
  const { engine } = shared;
  const large = grid(363);
  const meshes = [engine.createMesh(large), await engine.loadMesh(large)];
  expect(meshes.map(({ levels }) => levels !== undefined)).toEqual([false, true]);
  for (const mesh of meshes) mesh.dispose();
});

test('loadMesh rejects bad data, and when the engine is disposed of', async () => {
  const engine = await startEngine();
  await expect(engine.loadMesh({})).rejects.toEqual(failure('BAD_ARGUMENT', /positions/));
  const rejected = expect(engine.loadMesh(ball)).rejects.toEqual(failure('DISPOSED'));
  await engine.dispose();
  await rejected;
});

test("disposing of a mesh frees its levels' rows and indices, and its objects draw nothing", async () => {
  const { engine, add, trianglesFrom } = createStage(await startEngine());
  const { meshes } = engine.library;
  const first = engine.createMesh(ball);
  add(first);
  const [level, rows, offset] = [await trianglesFrom(20), meshes.count, first.levels.offset];
  first.dispose();
  expect(await trianglesFrom(20)).toBe(0);
  const second = engine.createMesh(ball);
  expect([await trianglesFrom(20), meshes.count, second.levels.offset]).toEqual([0, rows, offset]);
  add(second);
  expect(await trianglesFrom(20)).toBe(level);

  second.dispose();
  add(authored(engine));
  expect(await trianglesFrom(9.9, { rows: 1080 })).toBe(4);
  expect(await trianglesFrom(10.1, { rows: 1080 })).toBe(1);
});

test.each([
  ['indices', 'add', 1, BALL_TRIANGLES],
  ['rows', 'take', 2, expect.toSatisfy((triangles) => triangles > 1000 && triangles < BALL_TRIANGLES)],
])('a mesh does without the levels that its %s have no room for', async (part, method, allowed, expected) => {
  const { engine, add, trianglesFrom } = createStage();
  const owner = engine.library.meshes[part];
  const allocate = owner[method].bind(owner);
  const spy = vi.spyOn(owner, method).mockImplementation((...request) => {
    if (spy.mock.calls.length > allowed) throw new FrameplanError('LIMIT_EXCEEDED', 'it is full');
    return allocate(...request);
  });
  const mesh = engine.createMesh(ball);
  spy.mockRestore();
  add(mesh);
  expect(await trianglesFrom(500)).toEqual(expected);
  mesh.dispose();
  expect(await trianglesFrom(500)).toBe(0);
});

test('a dense mesh keeps hiding another that lies 0.3% of its radius beneath it', async () => {
  const { engine, scene, camera, add } = createStage();
  add(engine.createMesh(ball), { baseColor: [1, 0, 0] });
  add(engine.createMesh(shapes.sphere({ radius: 1.003, segments: 128 })));
  for (const distance of [4, 8]) {
    camera.position = [0, 1, distance];
    const { pixels } = await engine.render({ scene, camera, size: [160, 120], view: 'albedo' });
    expect(pixels.filter((byte, at) => at % 4 === 0 && byte > pixels[at + 1])).toHaveLength(0);
  }
});
