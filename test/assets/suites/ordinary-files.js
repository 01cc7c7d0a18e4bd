import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../../scripts/scratch.js';
import { BLACK, GREEN, RED, WHITE } from '../../support/stage.js';
import { expectNear } from '../expect-near.js';
import { CORNERS, fileOf, floats, NORMALS, paint, redSquare, UVS } from '../gltf-file.js';
import { BLUE, setViewer, YELLOW } from '../viewer.js';

const quarters = (width, height) =>
  paint(
    width,
    height,
    (x, y) =>
      [
        [RED, GREEN],
        [BLUE, YELLOW],
      ][Number(y >= height / 2)][Number(x >= width / 2)],
  );
const QUARTERS = await quarters(2, 2).png().toBuffer();
const quartersOf = (at) => [at(-0.5, 0.5), at(0.5, 0.5), at(-0.5, -0.5), at(0.5, -0.5)];
const texturedSquare = (image, node) => fileOf((file) => file.root({ mesh: file.textured(file.map(image)), ...node }));
const solid = (color) =>
  paint(1, 1, () => color)
    .png()
    .toBuffer();
/** As the normal view shows it. */
const shownNormal = (...vector) => vector.map((part) => ((part / Math.hypot(...vector)) * 0.5 + 0.5) * 255);

describe('geometry', () => {
  const positionsIn = {
    'an interleaved view': (file) => {
      const bufferView = file.view(floats(CORNERS.map((corner) => [9, 9, ...corner])), { byteStride: 20 });
      return file.add('accessors', { bufferView, byteOffset: 8, componentType: 5126, type: 'VEC3', count: 4 });
    },
    'a sparse accessor with no view': (file) => {
      const indices = { bufferView: file.view(Uint8Array.of(0, 1, 2, 3)), componentType: 5121 };
      const sparse = { count: 4, indices, values: { bufferView: file.view(floats(CORNERS)) } };
      return file.add('accessors', { componentType: 5126, type: 'VEC3', count: 4, sparse });
    },
    'a sparse accessor at an offset': (file) => {
      const indices = { bufferView: file.view(Uint16Array.of(3)), componentType: 5123 };
      const sparse = { count: 1, indices, values: { bufferView: file.view(floats(CORNERS[3])) } };
      return file.accessor(floats([7, 7, 7], CORNERS.slice(0, 3), [0, 0, 0]), 3, { count: 4, byteOffset: 12, sparse });
    },
    'quantized, padded bytes': (file) => {
      file.add('extensionsRequired', 'KHR_mesh_quantization');
      const bufferView = file.view(Int8Array.from(CORNERS.flatMap(([x, y]) => [x * 127, y * 127, 0, 0])), {
        byteStride: 4,
      });
      return file.add('accessors', { bufferView, componentType: 5120, normalized: true, type: 'VEC3', count: 4 });
    },
  };
  test.each(Object.keys(positionsIn))('positions in %s', async (layout) => {
    const { show } = setViewer();
    const file = fileOf((file) =>
      file.root({ mesh: file.textured(file.map(QUARTERS), { attributes: { POSITION: positionsIn[layout](file) } }) }),
    );
    expect((await show(file)).pixels).toEqual((await show(texturedSquare(QUARTERS))).pixels);
  });

  test.each([
    ['triangles of bytes', 4, Uint8Array.of(0, 1, 2, 0, 2, 3)],
    ['a strip', 5, Uint32Array.of(0, 1, 3, 2)],
    ['a fan with no indices', 6, undefined],
  ])('%s fill the square', async (_, mode, run) => {
    const file = fileOf((file) =>
      file.root({ mesh: file.textured(file.map(QUARTERS), { mode, indices: run && file.accessor(run, 1) }) }),
    );
    expect(quartersOf(await setViewer().show(file))).toEqual([RED, GREEN, BLUE, YELLOW]);
  });

  test.each([
    ['points', 0, 'corner'],
    ['lines', 1, 'bottom top'],
    ['a line loop', 2, 'bottom right top left'],
    ['a line strip', 3, 'bottom right top'],
  ])('%s', async (_, mode, expected) => {
    // The corners fall on the centres of pixels.
    const edge = 17 / 16;
    const file = fileOf((file) =>
      file.root({ mesh: file.square({ mode, indices: undefined }), scale: [edge, edge, 1] }),
    );
    const at = await setViewer().show(file);
    const places = {
      bottom: [0, -edge],
      right: [edge, 0],
      top: [0, edge],
      left: [-edge, 0],
      middle: [0, 0],
      ...(mode === 0 && { corner: [edge, edge] }),
    };
    expect(
      Object.keys(places)
        .filter((name) => at(...places[name])[0] > 0)
        .join(' '),
    ).toBe(expected);
  });

  test.each([
    ['Draco', KHRDracoMeshCompression, async () => ({ 'draco3d.encoder': await draco.createEncoderModule() })],
    ['meshopt', EXTMeshoptCompression, () => MeshoptEncoder.ready.then(() => ({ 'meshopt.encoder': MeshoptEncoder }))],
  ])('%s compression', async (_, Extension, encoders) => {
    const io = new NodeIO().registerExtensions([Extension]).registerDependencies(await encoders());
    const document = await io.readBinary(texturedSquare(QUARTERS).glb());
    document.createExtension(Extension).setRequired(true);
    const bytes = Buffer.from(await io.writeBinary(document));
    expect(bytes.includes(`"${Extension.EXTENSION_NAME}":{`)).toBe(true);
    expect(quartersOf(await setViewer().show(bytes))).toEqual([RED, GREEN, BLUE, YELLOW]);
  });

  test('with no normals, each face is flat', async () => {
    const folded = [
      [-1, -1, 0],
      [0, -1, 1],
      [0, 1, 1],
      [1, -1, 0],
    ];
    const file = fileOf((file) => {
      const attributes = { POSITION: file.vectors(folded), NORMAL: undefined };
      file.root({ mesh: file.square({ attributes, indices: file.accessor(Uint8Array.of(0, 1, 2, 1, 3, 2), 1) }) });
    });
    const at = await setViewer().show(file, { view: 'normal' });
    for (const x of [0.1, 0.6]) {
      expectNear(at(-x, -0.7), shownNormal(-1, 0, 1));
      expectNear(at(x, -0.7), shownNormal(1, 0, 1));
    }
  });

  test.each([
    ['16-bit RGB', Uint16Array.of(65535, 14146, 0), 3],
    ['8-bit RGBA', Uint8Array.of(255, 55, 0, 255), 4],
    ['float', floats(1, 0.2159, 0), 3],
  ])('%s vertex colours are linear', async (_, color, width) => {
    const colors = color.constructor.from(
      Array(4)
        .fill([...color])
        .flat(),
    );
    const file = fileOf((file) => {
      const COLOR_0 = file.accessor(colors, width, { normalized: !(color instanceof Float32Array) });
      file.root({ mesh: file.square({ attributes: { COLOR_0 } }) });
    });
    expectNear((await setViewer().show(file))(0, 0), [255, 128, 0], 1);
  });
});

describe('nodes', () => {
  const mirror = [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

  test.each([{ scale: [-1, 1, 1] }, { matrix: mirror }])('a mirrored node keeps its front: %j', async (node) => {
    const { show } = setViewer();
    expect(quartersOf(await show(texturedSquare(QUARTERS, node)))).toEqual([GREEN, RED, YELLOW, BLUE]);
    expectNear((await show(texturedSquare(QUARTERS, node), { view: 'normal' }))(0, 0), shownNormal(0, 0, 1));
  });

  test('a scale of zero hides a node, and one flattened axis does not', async () => {
    const file = fileOf((file) => {
      const mesh = file.colored([1, 0, 0]);
      file.root({ mesh, translation: [1, 1, 0], scale: [0, 0, 0] });
      file.root({ mesh, matrix: [...Array(12).fill(0), -1, 1, 0, 1] });
      file.root({ mesh, matrix: [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0, 0, -1, -1, 0, 1] });
    });
    const { show } = setViewer();
    const at = await show(file);
    expect([at(1, 1), at(-1, 1), at(-1, -1)]).toEqual([BLACK, BLACK, RED]);
    expectNear((await show(file, { view: 'normal' }))(-1, -1), shownNormal(0, 0, 1));
  });

  test('GPU instancing places each copy within its node', async () => {
    const file = fileOf((file) => {
      file.use('EXT_mesh_gpu_instancing');
      const attributes = {
        TRANSLATION: file.vectors([
          [-1, 0, 0],
          [1, 0, 0],
        ]),
        SCALE: file.vectors([
          [0.5, 0.5, 1],
          [0.2, 0.2, 1],
        ]),
      };
      file.root({
        mesh: file.colored([1, 0, 0]),
        translation: [0, 1, 0],
        extensions: { EXT_mesh_gpu_instancing: { attributes } },
      });
    });
    const at = await setViewer().show(file);
    expect([at(-1.3, 1), at(1, 1), at(1.3, 1), at(0, 1), at(1, 0)]).toEqual([RED, RED, BLACK, BLACK, BLACK]);
  });

  test.each([
    ['point', 1 / 4],
    ['spot', 1 / 4],
    ['directional', 1],
    // Against the specification, but its formula gives a hard edge.
    ['spot', 1 / 4, 0.5],
  ])('a %s light shines along -z, in candela or lux', async (type, luxPerUnit, innerConeAngle = 0.2) => {
    const file = fileOf((file) => {
      file.use('KHR_lights_punctual');
      const light = {
        type,
        color: [1, 0, 0],
        intensity: 1.5 / luxPerUnit,
        spot: { innerConeAngle, outerConeAngle: 0.3 },
      };
      file.json.extensions = { KHR_lights_punctual: { lights: [light] } };
      file.root({ mesh: file.colored([1, 1, 1]) });
      file.root({ translation: [0, 0, 2], extensions: { KHR_lights_punctual: { light: 0 } } });
    });
    const at = await setViewer().show(file, { view: 'lit' });
    // 1.5 lux on white gives 0.48 nits, and an ev100 of 0 shows 1.2 nits as white.
    expectNear(at(0, 0), [169, 0, 0], 8);
    expect(at(0.9, 0)[0] > 0).toBe(type !== 'spot');
  });
});

describe('images', () => {
  const halves = (width, height, top, bottom) => paint(width, height, (_, y) => (y < height / 2 ? top : bottom));
  const [ORANGE, TEAL] = [
    [230, 120, 20],
    [20, 140, 150],
  ];

  test.each([
    ['a 16-bit PNG', halves(4, 4, ORANGE, TEAL).toColourspace('rgb16').png(), { depth: 'ushort' }],
    ['a palette PNG', halves(4, 4, ORANGE, TEAL).png({ palette: true }), { isPalette: true }],
    ['a grey PNG', halves(4, 4, [200], [60]).toColourspace('b-w').png(), { channels: 1 }],
    ['a 16-bit grey PNG', halves(4, 4, [200], [60]).toColourspace('grey16').png(), { channels: 1, depth: 'ushort' }],
    ['a grey PNG with alpha', halves(4, 4, [200, 255], [60, 9]).toColourspace('b-w').png(), { channels: 2 }],
    ['a JPEG', halves(32, 32, ORANGE, TEAL).jpeg({ quality: 98 }), { format: 'jpeg' }],
    ['211x97', halves(211, 97, ORANGE, TEAL).png(), { width: 211 }],
    ['1x64', halves(1, 64, ORANGE, TEAL).png(), { width: 1 }],
  ])('%s', async (name, image, traits) => {
    const bytes = await image.toBuffer();
    expect(await sharp(bytes).metadata()).toMatchObject(traits);
    const at = await setViewer().show(texturedSquare(bytes));
    expectNear(
      [...at(0, 0.5), ...at(0, -0.5)],
      name.includes('grey') ? [200, 200, 200, 60, 60, 60] : [...ORANGE, ...TEAL],
    );
  });

  test('a texture with no image is left out of every slot, with one warning', async () => {
    const file = fileOf((file) => {
      const map = { index: file.add('textures', { sampler: file.add('samplers', { magFilter: 9729 }) }) };
      const pbr = { baseColorFactor: [1, 0, 0, 1], baseColorTexture: map, metallicRoughnessTexture: map };
      const material = file.material(pbr, { normalTexture: map, occlusionTexture: map, emissiveTexture: map });
      file.root({ mesh: file.square({ material }) });
    });
    const { load, show } = setViewer();
    expect((await load(file)).warnings).toEqual([expect.stringContaining('textures[0] has no')]);
    expect((await show(file))(0, 0)).toEqual(RED);
  });

  test('WebP takes the place of its fallback', async () => {
    const [webp, fallback] = [await quarters(2, 2).webp({ lossless: true }).toBuffer(), await solid(WHITE)];
    const file = texturedSquare(fallback);
    file.use('EXT_texture_webp');
    file.json.textures[0].extensions = {
      EXT_texture_webp: { source: file.add('images', { bufferView: file.view(webp), mimeType: 'image/webp' }) },
    };
    expect(quartersOf(await setViewer().show(file))).toEqual([RED, GREEN, BLUE, YELLOW]);
  });

  test.each([
    ['repeats', 10497, [RED, GREEN]],
    ['clamps', 33071, [GREEN, GREEN]],
    ['mirrors', 33648, [GREEN, RED]],
  ])('a sampler %s, under a texture transform', async (_, wrapS, expected) => {
    const file = fileOf((file) => {
      file.use('KHR_texture_transform');
      file.root({
        mesh: file.textured({
          ...file.map(QUARTERS, { wrapS, magFilter: 9728 }),
          extensions: { KHR_texture_transform: { offset: [1, 0] } },
        }),
      });
    });
    expect(quartersOf(await setViewer().show(file)).slice(0, 2)).toEqual(expected);
  });

  test('a fine pattern fades to its mean through mips, unless its sampler has none', async () => {
    const { show } = setViewer();
    const chequer = await paint(64, 64, (x, y) => ((x + y) % 2 ? WHITE : BLACK))
      .png()
      .toBuffer();
    const seen = async (minFilter) =>
      (await show(fileOf((file) => file.root({ mesh: file.textured(file.map(chequer, { minFilter })) }))))(0, 0);
    expectNear(await seen(9987), [188, 188, 188]);
    expect([BLACK, WHITE]).toContainEqual(await seen(9728));
  });

  test('a map reads the UV set that it names', async () => {
    const file = fileOf((file) => {
      const attributes = { TEXCOORD_1: file.vectors(UVS.map(([u, v]) => [1 - u, v])) };
      const material = file.material(
        { baseColorTexture: { ...file.map(QUARTERS), texCoord: 1 } },
        { occlusionTexture: file.map(QUARTERS) },
      );
      file.root({ mesh: file.square({ attributes, material }) });
    });
    expect(quartersOf(await setViewer().show(file))).toEqual([GREEN, RED, YELLOW, BLUE]);
  });
});

describe('materials', () => {
  test.each([
    ['its own tangents', (file) => ({ TANGENT: file.vectors(Array(4).fill([0, 1, 0, 1])) }), [-0.5, 0.5, Math.SQRT1_2]],
    ['no tangents', () => ({}), [0.5, 0.5, Math.SQRT1_2]],
    ['no tangents and no normals', () => ({ NORMAL: undefined }), [0.5, 0.5, Math.SQRT1_2]],
    ['UVs that are all the same', (file) => ({ TEXCOORD_0: file.vectors(Array(4).fill([0.5, 0.5])) }), [0, 0, 1]],
    [
      'normals that are NaN',
      (file) => ({ NORMAL: file.vectors(NORMALS.map(() => [Number.NaN, 0, 0])) }),
      [0.5, 0.5, Math.SQRT1_2],
    ],
  ])('a normal map on a mesh with %s', async (_, attributesOf, expected) => {
    const image = await solid([191, 191, 218]);
    const file = fileOf((file) =>
      file.root({
        mesh: file.square({
          attributes: attributesOf(file),
          material: file.material({}, { normalTexture: file.map(image) }),
        }),
      }),
    );
    expectNear((await setViewer().show(file, { view: 'normal' }))(0, 0), shownNormal(...expected));
  });

  test('alpha is ignored, cut or blended, and only a double-sided back shows', async () => {
    const file = fileOf((file) => {
      file.use('KHR_materials_unlit');
      const unlit = (color, fields) => file.colored(color, { extensions: { KHR_materials_unlit: {} }, ...fields });
      const place = (x, y, mesh, rotation) =>
        file.root({ mesh, translation: [x, y, 1], scale: [0.3, 0.3, 1], rotation });
      file.root({ mesh: unlit([0, 0, 1]), scale: [2, 2, 1] });
      place(-1, 1, unlit([1, 0, 0, 0.5]));
      place(0, 1, unlit([1, 0, 0, 0.5], { alphaMode: 'MASK', alphaCutoff: 0.6 }));
      place(1, 1, unlit([1, 0, 0, 0.5], { alphaMode: 'MASK', alphaCutoff: 0.4 }));
      place(-1, -1, unlit([1, 0, 0]), [0, 1, 0, 0]);
      place(0, -1, unlit([1, 0, 0], { doubleSided: true }), [0, 1, 0, 0]);
      place(1, -1, unlit([1, 0, 0, 0.5], { alphaMode: 'BLEND' }));
    });
    const at = await setViewer().show(file, { view: 'lit' });
    expectNear(
      [at(-1, 1), at(0, 1), at(1, 1), at(-1, -1), at(0, -1), at(1, -1)].flat(),
      [RED, BLUE, RED, BLUE, RED, [188, 0, 188]].flat(),
    );
  });

  test('an unlit colour is not tone mapped', async () => {
    const image = await solid([255, 127, 40]);
    const file = texturedSquare(image, { scale: [3, 3, 1] });
    file.use('KHR_materials_unlit');
    file.json.materials[0].extensions = { KHR_materials_unlit: {} };
    expectNear(
      (await setViewer().show(file, { view: 'lit', effects: { antiAliasing: false } }))(0, 0),
      [255, 127, 40],
      1,
    );
  });

  test('emission is its factor, times its sRGB map, times its strength', async () => {
    const image = await solid([128, 128, 0]);
    const file = fileOf((file) => {
      file.use('KHR_materials_emissive_strength');
      const extensions = { KHR_materials_emissive_strength: { emissiveStrength: 2.4 } };
      file.root({
        mesh: file.colored([0, 0, 0], { emissiveFactor: [1, 0.5, 1], emissiveTexture: file.map(image), extensions }),
      });
    });
    expectNear((await setViewer().show(file, { view: 'lit' }))(0, 0), [176, 128, 0]);
  });

  test('occlusion, roughness and metal are linear, in red, green and blue', async () => {
    const { scene, show } = setViewer();
    scene.set({ environment: 'studio' });
    const image = await solid([51, 102, 204]);
    const seen = async (build) =>
      (
        await show(
          fileOf((file) => file.root({ mesh: file.square({ material: build(file) }) })),
          { view: 'lit' },
        )
      )(0, 0);
    const baseColorFactor = [1, 0.5, 0.1, 1];
    const byFactors = await seen((file) =>
      file.material({ baseColorFactor, roughnessFactor: 0.4, metallicFactor: 0.8 }),
    );
    const mapped = (file, fields) =>
      file.material({ baseColorFactor, metallicFactor: 1, metallicRoughnessTexture: file.map(image) }, fields);
    expectNear(await seen(mapped), byFactors);
    expect((await seen((file) => mapped(file, { occlusionTexture: file.map(image) })))[0]).toBeLessThan(
      byFactors[0] * 0.7,
    );
  });
});

describe('text and paths', () => {
  test.each([
    ['spaces', 'my maps/a b.png', 'my maps/a b.png'],
    ['percent escapes', 'my%20maps/gr%C3%BCn%2350%25.png', 'my maps/grün#50%.png'],
    ['a bare percent sign', '100%.png', '100%.png'],
    ['letters outside ASCII', './纹理/ñ.png', '纹理/ñ.png'],
    ['backslashes', 'maps\\a.png', 'maps/a.png'],
  ])('%s in URIs', async (_, uri, path) => {
    const file = texturedSquare(uri);
    const folder = scratchFolder({ 'a.gltf': file.gltf(`${uri}.bin`), [path]: QUARTERS, [`${path}.bin`]: file.binary });
    expect(quartersOf(await setViewer().show(join(folder, 'a.gltf')))).toEqual([RED, GREEN, BLUE, YELLOW]);
  });

  test('a byte order mark, and null for an absent field', async () => {
    const bytes = Buffer.concat([Buffer.from('\ufeff'), redSquare({ matrix: null }).gltf()]);
    expect((await setViewer().show(bytes))(0, 0)).toEqual(RED);
  });

  test("zeros that pad a GLB's JSON", async () => {
    const files = ['a', 'ab'].map((name) => redSquare({ name }).glb());
    const bytes = files.find((each) => each.includes('} '));
    bytes.fill(0, bytes.indexOf('} ') + 1, 20 + bytes.readUInt32LE(12));
    expect((await setViewer().show(bytes))(0, 0)).toEqual(RED);
  });

  test('a name in a Windows code page gives a warning, and the model loads', async () => {
    const model = await setViewer().load(Buffer.from(redSquare({ name: 'Würfel' }).gltf().toString(), 'latin1'));
    expect(model).toMatchObject({ warnings: [expect.stringContaining('UTF-8')], parts: [expect.anything()] });
  });

  test('an optional extension that is not supported gives one warning, and metadata none', async () => {
    const file = fileOf((file) => {
      for (const name of ['VENDOR_materials_fur', 'KHR_xmp', 'KHR_xmp_json_ld']) file.use(name);
      for (const _ of 'ab') file.root({ mesh: file.colored([1, 0, 0], { extensions: { VENDOR_materials_fur: {} } }) });
    });
    expect((await setViewer().load(file)).warnings).toEqual([expect.stringContaining('VENDOR_materials_fur')]);
  });
});
