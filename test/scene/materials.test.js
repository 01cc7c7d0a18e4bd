import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { createImage, shapes } from 'frameplan';
import { describe, expect, test } from 'vitest';
import { failure } from '../support/common.js';
import {
  BLUE,
  createStage,
  everyCorner,
  facing,
  lookAt,
  near,
  paint,
  SIZE,
  shareEngine,
  square,
  toSrgb,
} from '../support/flat-stage.js';
import { BLACK, GREEN, RED, WHITE } from '../support/stage.js';

const shared = shareEngine({ uploadRingMiB: 1 });
const albedoOf = (...object) => lookAt(shared.engine, 'albedo', ...object);
const normalsOf = (...object) => lookAt(shared.engine, 'normal', ...object);
const flat = (texel, colorSpace) => shared.engine.createTexture(paint(1, 1, () => texel, colorSpace));
const quadrants = (options) =>
  shared.engine.createTexture(
    paint(2, 2, (x, y) => [RED, GREEN, BLUE, WHITE][y * 2 + x]),
    { magFilter: 'nearest', ...options },
  );
const cornersOf = (at) => [at(-0.5, 0.5), at(0.5, 0.5), at(-0.5, -0.5), at(0.5, -0.5)];
const HALF_TURN = [0, 1, 0, 0];

describe('meshes', () => {
  test('with no normals and no indices, faces are flat', async () => {
    const positions = Float32Array.of(-1, -1, -1, 0, -1, 0, 0, 1, 0, 0, -1, 0, 1, -1, -1, 0, 1, 0);
    const at = await normalsOf({ positions });
    expect([at(-0.2, -0.5), at(0.2, -0.5)]).toEqual([facing(-1, 0, 1), facing(1, 0, 1)]);
  });

  test('colours keep 16 bits, and may be RGB or RGBA', async () => {
    const colorsOf = async (colors) => (await albedoOf(square({ colors })))();
    // 8 bits of linear light would make these 0 and 13.
    expect(await colorsOf(Uint16Array.from(everyCorner(100, 170, 65535)))).toEqual(near([5, 8.5, 255], 1));
    expect(await colorsOf(everyCorner(0.5, 0, 1, 1))).toEqual(near([188, 0, 255]));
    expect(await colorsOf(Uint8Array.from(everyCorner(0, 128, 255)))).toEqual(near([0, 188, 255]));
  });

  test('lines and points are a pixel wide, and unlit without normals', async () => {
    const stage = createStage(shared.engine);
    const middle = 1 / SIZE;
    stage.add({ topology: 'lines', positions: Float32Array.of(-2, middle, 0, 2, middle, 0) }, { baseColor: [1, 0, 0] });
    stage.add({ topology: 'points', positions: Float32Array.of(middle, 0.5 + middle, 0) }, { baseColor: [0, 1, 0] });
    const at = await stage.look('lit');
    expect([at(0.5, middle), at(middle, 0.5 + middle)]).toEqual([RED, GREEN]);
    expect(at.pixels.filter((byte, index) => index % 4 < 3 && byte > 0)).toHaveLength(SIZE + 1);
  });

  test('mirrored objects show their outsides, beside others of the same mesh and material', async () => {
    const stage = createStage(shared.engine);
    const [mesh, material] = [
      shared.engine.createMesh(square({ normals: everyCorner(0.6, 0, 0.8) })),
      shared.engine.createMaterial(),
    ];
    const scales = [
      [1, 1, 1],
      [-1, 1, 1],
      [1, 1, -1],
      [-1, -1, 1],
    ];
    for (const [index, scale] of scales.entries())
      stage.add(mesh, material, {
        scale: scale.map((sign) => sign * 0.4),
        position: [(index % 2) - 0.5, index < 2 ? 0.5 : -0.5, 0],
      });
    expect(cornersOf(await stage.look('normal'))).toEqual([facing(3, 0, 4), facing(-3, 0, 4), BLACK, facing(-3, 0, 4)]);
  });

  test('a scale of zero flattens an object or hides it', async () => {
    const ball = shared.engine.createMesh(shapes.sphere({ radius: 1 }));
    expect((await normalsOf(ball, {}, { scale: [1, 1, 0] }))(0.5, 0.5)).toEqual(facing(0, 0, 1));
    expect((await normalsOf(square({ normals: everyCorner(1, 0, 0) }), {}, { scale: [1, 1, 0] }))()).toEqual(
      facing(0, 0, 1),
    );
    expect((await albedoOf(ball, {}, { scale: [0, 0, 0] }))()).toEqual(BLACK);
  });

  test.each(Object.keys(shapes))('a %s winds the way that its normals point, and has its size', (name) => {
    const { positions, normals, indices } = shapes[name]();
    for (let at = 0; at < indices.length; at += 3) {
      const [a, b, c] = [0, 1, 2].map((corner) => positions.subarray(indices[at + corner] * 3));
      const [u, v] = [b, c].map((point) => [0, 1, 2].map((axis) => point[axis] - a[axis]));
      const cross = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
      const along = cross.reduce((sum, part, axis) => sum + part * normals[indices[at] * 3 + axis], 0);
      expect(along).toBeGreaterThanOrEqual(0.99 * Math.hypot(...cross) - 1e-9);
    }
    expect([Math.min(...positions), Math.max(...positions)]).toEqual([-0.5, 0.5]);
  });

  test('meshes and images that another thread prepared can be drawn', async () => {
    const worker = new Worker(new URL('../support/jobs/prepare.js', import.meta.url), { workerData: square() });
    const [{ mesh, image }] = await once(worker, 'message');
    expect((await albedoOf(mesh, { baseColorMap: shared.engine.createTexture(image) }))()).toEqual([10, 20, 30]);
  });

  test.each([
    [{ positions: new Float32Array(4) }, /positions must be/],
    [{ normals: new Float32Array(3) }, /normals must be a Float32Array of 3/],
    [{ uvs: everyCorner(0, Number.NaN) }, /uvs holds a number that is not finite/],
    [{ indices: undefined }, /4 vertices do not make whole triangles/],
    [{ indices: [0, 1, 2] }, /indices must be/],
    [{ positions: [0, 0, 0] }, /positions must be a Float32Array/],
    [{ colors: new Int16Array(12) }, /colors must be a Uint8Array or Uint16Array or Float32Array of 3 or 4/],
    [{ indices: Uint8Array.of(0, 1, 4) }, /index 2 is 4, which is past the 4 vertices/],
    [{ uv: everyCorner(0, 0) }, /no "uv"/],
    [{ morphTargets: [{ position: everyCorner(0, 0, 0) }] }, /no "position"/],
    [{ lod: { beyond: 10 } }, /lod.mesh/],
    [{ topology: 'fan' }, /topology must be/],
    [{ joints: new Uint8Array(16) }, /must come together/],
    [{ morphTargets: [{ positions: new Float32Array(3) }] }, /morphTargets\[0\].positions/],
  ])('bad data is refused: %#', (data, message) => {
    expect(() => shared.engine.createMesh(square(data))).toThrow(failure('BAD_ARGUMENT', message));
  });
});

describe('textures', () => {
  test.each([
    [211, 97],
    [1, 64],
  ])('one of %ix%i arrives whole, with every mip', async (width, height) => {
    const texture = shared.engine.createTexture(paint(width, height, (_, y) => (y < height / 2 ? RED : BLUE)));
    const at = await albedoOf(square(), { baseColorMap: texture });
    expect(cornersOf(at)).toEqual([RED, RED, BLUE, BLUE].map((color) => near(color)));
    const far = await albedoOf(square(), { baseColorMap: { texture, scale: [1000, 1000] } });
    expect(far()).toEqual(near([188, 0, 188], 3));
  });

  test('mips of an odd size leave no texel out, and follow the colour space', () => {
    const lastMip = (colorSpace) => paint(3, 1, (x) => (x === 2 ? RED : BLACK), colorSpace).mipChain.at(-4);
    expect([lastMip('linear'), lastMip('srgb')]).toEqual([85, Math.round(toSrgb(1 / 3))]);
  });

  test('a texture decodes sRGB or not, as its image or its options say', async () => {
    const grey = paint(1, 1, () => [128, 128, 128]);
    const maps = [
      flat([128, 128, 128]),
      flat([128, 128, 128], 'linear'),
      shared.engine.createTexture(grey, { colorSpace: 'linear' }),
    ];
    const shown = [];
    for (const baseColorMap of maps) shown.push((await albedoOf(square(), { baseColorMap }))()[0]);
    expect(shown).toEqual(near([128, 188, 188]));
  });

  test.each([
    [{}, [RED, GREEN, BLUE, WHITE]],
    [{ wrapU: 'clamp' }, [GREEN, GREEN, WHITE, WHITE]],
    [{ wrapU: 'mirror', wrapV: 'clamp' }, [WHITE, BLUE, WHITE, BLUE]],
    [{ wrapV: 'mirror' }, [BLUE, WHITE, RED, GREEN]],
  ])('wrapping by %j', async (options, expected) => {
    const at = await albedoOf(square(), { baseColorMap: { texture: quadrants(options), offset: [1, 1] } });
    expect(cornersOf(at)).toEqual(expected);
  });

  test('filters blend texels or pick one', async () => {
    const smooth = await albedoOf(square(), { baseColorMap: quadrants({ magFilter: 'linear', wrapV: 'clamp' }) });
    expect(smooth(0.01, 0.9)).toEqual(near([toSrgb(7 / 16), toSrgb(9 / 16), 0], 2));
    const texture = quadrants({ minFilter: 'nearest', mipmaps: false });
    expect((await albedoOf(square(), { baseColorMap: { texture, scale: [40, 40] } }))(-0.99, 0.99)).toEqual(RED);
  });

  test('a map takes its UV set, and is scaled, then turned, then offset', async () => {
    const texture = quadrants({ wrapU: 'clamp', wrapV: 'clamp' });
    const mesh = shared.engine.createMesh(square({ uvs1: everyCorner(0.75, 0.25) }));
    const cornersWith = async (map) => cornersOf(await albedoOf(mesh, { baseColorMap: { texture, ...map } }));
    expect(await cornersWith({ uvSet: 1 })).toEqual([GREEN, GREEN, GREEN, GREEN]);
    // (u, v) becomes (v, 1 - u), and then (v / 2, 1 - u).
    expect(await cornersWith({ rotation: Math.PI / 2, offset: [0, 1] })).toEqual([BLUE, RED, WHITE, GREEN]);
    expect(await cornersWith({ rotation: Math.PI / 2, offset: [0, 1], scale: [1, 0.5] })).toEqual([
      BLUE,
      RED,
      BLUE,
      RED,
    ]);
  });

  test('frames go on while a texture streams, and show the last map until it has arrived', async () => {
    const stage = createStage(shared.engine);
    const material = shared.engine.createMaterial({ baseColorMap: flat(RED) });
    stage.add(square(), material);
    await stage.frame();
    material.set({ baseColorMap: shared.engine.createTexture(paint(256, 256, () => BLUE)) });
    expect([(await stage.frame())(), (await stage.frame())(), (await stage.frame())()]).toEqual([RED, RED, BLUE]);
  });

  test('the albedo view gives back every byte of a texture, and of a factor', async () => {
    const byteAt = (x, y) => y * SIZE + x;
    const image = paint(SIZE, SIZE, (x, y) => [byteAt(x, y), 255 - byteAt(x, y), byteAt(y, x)]);
    const { pixels } = await albedoOf(square(), { baseColorMap: shared.engine.createTexture(image) });
    expect([...pixels]).toEqual([...image.mipChain.subarray(0, pixels.length)]);
    const baseColor = [1, 77, 254].map((byte) =>
      byte < 11 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    expect((await albedoOf(square(), { baseColor, metallic: 1, emissive: [9, 9, 9] }))()).toEqual([1, 77, 254]);
  });

  test('each map has its own UV set and transform', async () => {
    const texture = quadrants();
    const at = await lookAt(shared.engine, 'lit', square({ uvs1: everyCorner(0.25, 0.25) }), {
      baseColorMap: { texture, uvSet: 1 },
      emissive: [1.2, 1.2, 1.2],
      emissiveMap: { texture, offset: [0.5, 0] },
    });
    expect(cornersOf(at)).toEqual([GREEN, RED, WHITE, BLUE].map((color) => near(color)));
  });

  test('bad options are refused, and change nothing', async () => {
    const { engine } = shared;
    const image = createImage({ width: 1, height: 1, pixels: new Uint8Array(4) });
    expect(() => engine.createTexture(image, { wrapU: 'edge' })).toThrow(
      failure('BAD_ARGUMENT', /wrapU must be one of/),
    );
    expect(() => engine.createTexture({ width: 1, height: 1 })).toThrow(failure('BAD_ARGUMENT', /createImage/));
    const material = engine.createMaterial({ baseColor: [0, 0, 1] });
    for (const options of [
      { map: 1 },
      { normalMap: image },
      { alphaMode: 'MASK' },
      { opacity: '1' },
      { texture: flat(RED) },
    ])
      expect(() => material.set({ baseColor: [1, 0, 0], ...options })).toThrow(failure('BAD_ARGUMENT'));
    expect((await albedoOf(square(), material))()).toEqual(BLUE);
  });
});

describe('normal maps', () => {
  // (0.6, 0.48, 0.64): to the right and up the image.
  const bumpy = (more) => ({ normalMap: flat([204, 189, 209], 'linear'), doubleSided: true, ...more });

  test.each([
    ['tangents', { tangents: everyCorner(1, 0, 0, 1) }],
    ['UVs alone', {}],
    ['no normals', { normals: undefined }],
  ])('with %s, on the front, mirrored, and on the back', async (_, data) => {
    const [mesh, material] = [shared.engine.createMesh(square(data)), shared.engine.createMaterial(bumpy())];
    expect((await normalsOf(mesh, material))()).toEqual(facing(0.6, 0.48, 0.64));
    expect((await normalsOf(mesh, material, { scale: [-1, 1, 1] }))()).toEqual(facing(-0.6, 0.48, 0.64));
    expect((await normalsOf(mesh, material, { rotation: HALF_TURN }))()).toEqual(facing(0.6, -0.48, 0.64));
  });

  test('tangents outrank UVs, and normalScale flattens', async () => {
    const at = await normalsOf(square({ tangents: everyCorner(0, 1, 0, -1) }), bumpy({ normalScale: 0.5 }));
    expect(at()).toEqual(facing(0.24, 0.3, 0.64));
  });

  test.each([
    { uvs: undefined },
    { uvs: Float32Array.of(0, 0, 1, 0, 0, 0, 1, 0) },
    { tangents: everyCorner(0, 0, 1, 1) },
  ])('where there is no frame the normal stays: %#', async (data) => {
    expect((await normalsOf(square(data), bumpy()))()).toEqual(facing(0, 0, 1));
  });
});

describe('lit materials', () => {
  const SUN = { direction: [1, 0, 1], illuminance: 2, shadowDistance: 10 };
  const litBy = (surroundings) => async (material) => {
    const stage = createStage(shared.engine, surroundings);
    stage.add(square(), material);
    return (await stage.look('lit'))();
  };
  const [inSun, inSky] = [litBy({ sun: SUN }), litBy({ environment: [0.5, 0.5, 0.5] })];

  test('each map does what its factor does', async () => {
    const baseColor = [0.8, 0.5, 0.2];
    const mapped = await inSun({ baseColor, metallic: 1, metallicRoughnessMap: flat([0, 153, 204], 'linear') });
    expect(mapped).toEqual(near(await inSun({ baseColor, roughness: 0.6, metallic: 0.8 })));
    expect(mapped).not.toEqual(near(await inSun({ baseColor, roughness: 0.8, metallic: 0.6 })));
    const glow = await litBy({})({ emissive: [1.2, 1.2, 0.6], emissiveMap: flat([100, 0, 255]) });
    expect(glow).toEqual(near([100, 0, toSrgb(0.5)], 2));
  });

  test('occlusion dims the environment and not the sun', async () => {
    const occluded = { occlusionMap: flat([0, 255, 255], 'linear'), occlusionStrength: 0.75 };
    expect(await inSky(occluded)).toEqual(
      near(
        [0, 1, 2].map(() => toSrgb((0.25 * 0.5) / 1.2)),
        3,
      ),
    );
    expect(await inSun(occluded)).toEqual(await inSun({}));
  });

  test('an unlit material shows its colour in any light', async () => {
    const unlit = { unlit: true, baseColorMap: flat([200, 100, 50]) };
    expect([await inSun(unlit), await inSky(unlit)]).toEqual([near([200, 100, 50]), near([200, 100, 50])]);
  });

  test('the back of a triangle shows only if it is double-sided', async () => {
    const backOf = async (material) => (await normalsOf(square(), material, { rotation: HALF_TURN }))();
    expect([await backOf({}), await backOf({ doubleSided: true })]).toEqual([BLACK, facing(0, 0, 1)]);
  });

  const stencil = () =>
    shared.engine.createTexture(
      paint(1, 2, (_, y) => [255, 0, 0, y ? 100 : 200]),
      { magFilter: 'nearest' },
    );

  test('a mask cuts by the product of the alphas, and an opaque material ignores them', async () => {
    const halvesOf = async (material, data) => {
      const at = await albedoOf(square(data), { baseColorMap: stencil(), alphaMode: 'mask', ...material });
      return [at(0, 0.5), at(0, -0.5)];
    };
    expect(await halvesOf({})).toEqual([RED, BLACK]);
    expect(await halvesOf({ alphaCutoff: 0.3 })).toEqual([RED, RED]);
    expect(await halvesOf({ opacity: 0.75 }, { colors: Uint8Array.from(everyCorner(255, 255, 255, 191)) })).toEqual([
      BLACK,
      BLACK,
    ]);
    expect(await halvesOf({ alphaMode: 'opaque', opacity: 0 })).toEqual([RED, RED]);
  });

  test.each([
    ['sun', 'mask'],
    ['spot', 'mask'],
  ])('light from a %s falls through the holes of a %s', async (kind, alphaMode) => {
    const stage = createStage(shared.engine, kind === 'sun' ? { sun: SUN } : {});
    const spot = { type: 'spot', position: [6, 0, 6], direction: [-1, 0, -1], cone: [20, 25], intensity: 150 };
    if (kind === 'spot') stage.scene.addLight(spot);
    stage.add(square());
    stage.add(square(), { baseColorMap: stencil(), alphaMode }, { position: [3, 0, 3] });
    const at = await stage.look('lit');
    expect(at(0, 0.5)).toEqual(BLACK);
    expect(at(0, -0.5)[0]).toBeGreaterThan(100);
  });

  test('a surface that is disposed of leaves its materials, and frees its pipelines and keys', async () => {
    const { engine } = shared;
    const stage = createStage(engine);
    const { material } = stage.add(square(), { alphaMode: 'mask', baseColor: [1, 0, 0] });
    const lowerHalf = async () => (await stage.look('albedo'))(0, -0.5);
    const held = [];
    for (let load = 0; load < 3; load++) {
      const surface = await engine.loadSurface(new URL('../support/shaders/upper-half.glsl', import.meta.url));
      material.set({ surface });
      const frozen = lowerHalf();
      surface.dispose();
      surface.dispose();
      expect([await frozen, await lowerHalf()]).toEqual([BLACK, RED]);
      expect(() => material.set({ surface })).toThrow(failure('STALE_HANDLE', /surface has been disposed of/));
      const { pipelines, materials } = engine.library;
      held.push([pipelines.lengths.filter(Boolean).length, materials.pipelineKeys.length]);
    }
    expect(held[2]).toEqual(held[1]);
  });

  test('a blended surface lets the light through that its alpha does not stop', async () => {
    const stage = createStage(shared.engine, { sun: SUN });
    stage.add(square());
    const texels = paint(1, 2, (_, y) => [255, 0, 0, y ? 153 : 255]);
    const baseColorMap = shared.engine.createTexture(texels, { magFilter: 'nearest' });
    stage.add(square(), { baseColorMap, alphaMode: 'blend' }, { position: [3, 0, 3] });
    const at = await stage.look('lit');
    expect([at(0, 0.5), at(0, -0.5)]).toEqual([BLACK, near(await litBy({ sun: { ...SUN, illuminance: 0.8 } })({}))]);
  });

  test("a surface function's holes show in its shadow", async () => {
    const surface = await shared.engine.loadSurface(new URL('../support/shaders/upper-half.glsl', import.meta.url));
    const stage = createStage(shared.engine, { sun: SUN });
    stage.add(square());
    stage.add(square(), { surface, alphaMode: 'mask' }, { position: [3, 0, 3] });
    const at = await stage.look('lit');
    expect([at(0, 0.5), at(0, -0.5)]).toEqual([BLACK, await inSun({})]);
  });
});

describe('blending', () => {
  const film = (baseColor, more) => ({ baseColor, opacity: 0.5, alphaMode: 'blend', unlit: true, ...more });

  test('layers go from far to near in any order of creation, behind what is opaque', async () => {
    const layers = [
      [[1, 0, 0], 2],
      [[0, 1, 0], 1],
      [[1, 1, 1], -1],
    ];
    for (const order of [layers, layers.toReversed()]) {
      const stage = createStage(shared.engine);
      for (const [color, z] of order) stage.add(square(), film(color), { position: [0, 0, z] });
      stage.add(square(), { baseColor: [0, 0, 1], unlit: true });
      expect((await stage.look('lit'))()).toEqual(near([0.5, 0.25, 0.25].map(toSrgb)));
    }
  });

  test('layers are sorted across groups, cells and materials, from where the camera is', async () => {
    const stage = createStage(shared.engine);
    const mesh = shared.engine.createMesh(square());
    const group = stage.scene.createGroup();
    const rows = group.spawnMany(2000, { mesh, position: [99, 0, 0] });
    const material = shared.engine.createMaterial(film([1, 1, 1], { doubleSided: true }));
    group.set(rows[1900], { material, position: [0, 0, -1], tint: [1, 0, 0] });
    group.set(rows[300], { material, position: [0, 0, 1], tint: [0, 0, 1] });
    stage.add(mesh, film([0, 1, 0], { doubleSided: true }), { scale: [-1, 1, 1] });
    expect((await stage.look('lit'))()).toEqual(near([0.125, 0.25, 0.5].map(toSrgb)));
    stage.camera.position = [0, 0, -5];
    expect((await stage.look('lit'))()).toEqual(near([0.5, 0.25, 0.125].map(toSrgb)));
  });

  test('the far side of a double-sided object goes first', async () => {
    const { positions, normals, indices } = shapes.box();
    const colors = normals.map((_, at) => [Number(normals[at + 2] > 0), Number(normals[at + 1] < 0), 0][at % 3]);
    const stage = createStage(shared.engine);
    stage.add({ positions, normals, indices, colors }, film([1, 1, 1], { doubleSided: true }));
    expect((await stage.look('lit'))()).toEqual(near([0.5, 0.25, 0].map(toSrgb)));
  });

  test('over a transparent background, alpha adds up and colour is not darkened', async () => {
    const stage = createStage(shared.engine, { background: 'transparent' });
    stage.add(square(), film([1, 0, 0]), { position: [0, -0.5, 0] });
    stage.add(square(), film([1, 0, 0]), { position: [0, -1, 1] });
    const at = await stage.look('lit');
    expect([0.75, 0.25, -0.5].map((y) => at(0, y, 4))).toEqual([
      [0, 0, 0, 0],
      near([...RED, 128]),
      near([...RED, 191]),
    ]);
  });

  test('at full opacity it is lit as an opaque surface is, by lights, shadows, environment and fog', async () => {
    const pictures = [];
    for (const alphaMode of ['opaque', 'blend']) {
      const sun = { direction: [1, 0, 1], illuminance: 2, shadowDistance: 10 };
      const stage = createStage(shared.engine, { environment: [0.1, 0.2, 0.3], sun, fog: { density: 0.05 } });
      stage.scene.addLight({ type: 'point', position: [-0.5, 0, 1], color: [0, 1, 0], intensity: 1 });
      stage.add(square(), { baseColor: [0.8, 0.6, 0.4], roughness: 0.5, alphaMode });
      stage.add(square(), {}, { position: [3, 1, 3] });
      pictures.push(await stage.look('lit'));
    }
    const [opaque, blended] = pictures.map(cornersOf);
    expect(blended).toEqual(opaque.map((color) => near(color, 2.5)));
    expect(new Set(opaque.map(String)).size).toBe(4);
  });
});
