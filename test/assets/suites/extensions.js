import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { describe, expect, test } from 'vitest';
import { decodeModel } from '../../../dist/engine/assets/gltf/decode-model.js';
import { withTangents } from '../../../dist/engine/assets/gltf/tangents.js';
import { BLACK, GREEN, RED } from '../../support/stage.js';
import { expectNear } from '../expect-near.js';
import { CORNERS, fileOf, floats, paint, redSquare, UVS } from '../gltf-file.js';
import { BLUE, setViewer } from '../viewer.js';

const SMALL = [0.4, 0.4, 1];
const refusalOf = (loading) => loading.catch((error) => error.message);

describe("exporters' faults", () => {
  test.each([
    [Uint8Array, 255],
    [Uint16Array, 65535],
  ])('colours in a %o need no normalized flag', async (Type, white) => {
    const colors = Type.from({ length: 12 }, (_, at) => Math.round([0.2, 1, 0][at % 3] * white));
    const file = fileOf((file) =>
      file.root({
        mesh: file.square({ attributes: { COLOR_0: file.accessor(colors, 3) }, material: file.material() }),
      }),
    );
    expectNear((await setViewer().show(file))(0, 0), [124, 255, 0]);
  });

  test('an extension that extensionsUsed omits is read, or gives its warning', async () => {
    const file = redSquare({ extras: { extensions: { ACME_note: {} } } });
    file.json.materials[0].extensions = { KHR_materials_ior: { ior: 2 }, ACME_glow: {}, ACME_absent: null };
    const { materials, warnings } = await decodeModel({ source: file.glb() });
    expect([materials[0].values.ior, warnings]).toEqual([2, [expect.stringContaining('"ACME_glow"')]]);
  });

  test.each([
    ['slanted', [0.5, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]],
    ['mirrored', [-0.5, 0, 0.2, 0, 1, 1, -0.3, 0, 0.7, 0.4, 2, 0, 0, 0, 1, 1]],
    ['flattened', [0.5, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]],
  ])('a %s node keeps its shear', async (_, matrix) => {
    const { load, scene, look } = setViewer();
    const model = await load(redSquare({ name: 'square', matrix }));
    expectNear(model.instantiate(scene).find('square').worldMatrix, matrix, 1e-9);
    const at = await look();
    expect([at(0.8, 0.8), at(0, 0.8), at(-0.8, -0.8), model.warnings]).toEqual([RED, BLACK, RED, []]);
  });
});

describe('tangents', () => {
  const mesh = {
    topology: 'triangles',
    positions: floats(CORNERS),
    normals: floats(Array(4).fill([0, 0, 1])),
    indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
  };

  test('are shared within a chart, and split where its UVs are mirrored', () => {
    expect([...withTangents(mesh, floats(UVS)).tangents]).toEqual(Array(4).fill([1, 0, 0, 1]).flat());
    const folded = withTangents(mesh, floats(UVS.with(3, UVS[1])));
    expect(folded.positions.length).toBe(6 * 3);
    expectNear(folded.tangents.subarray(folded.indices[5] * 4), [0, 1, 0, -1], 1e-6);
  });

  const using = (name, fields) => ({ extensions: { [`KHR_materials_${name}`]: fields } });
  test.each([
    ['a coat with a normal map', 6, (map) => using('clearcoat', { clearcoatFactor: 1, clearcoatNormalTexture: map })],
    ['anisotropy', 6, () => using('anisotropy', { anisotropyStrength: 1 })],
    ['anisotropy with a map', 6, (map) => using('anisotropy', { anisotropyStrength: 1, anisotropyTexture: map })],
    [
      'a turned map',
      6,
      (map) => ({ normalTexture: { ...map, extensions: { KHR_texture_transform: { rotation: 1 } } } }),
    ],
    ['a plain coat', 4, (map) => using('clearcoat', { clearcoatFactor: 1, clearcoatTexture: map })],
  ])('leave a mirrored square that has %s with %i vertices', async (_, count, fieldsOf) => {
    const png = await paint(1, 1, () => [255, 128, 128])
      .png()
      .toBuffer();
    const file = fileOf((file) => {
      file.use('KHR_materials_clearcoat', 'KHR_materials_anisotropy', 'KHR_texture_transform');
      const attributes = { TEXCOORD_0: file.vectors(UVS.with(3, UVS[1])) };
      file.root({ mesh: file.square({ attributes, material: file.material({}, fieldsOf(file.map(png))) }) });
    });
    expect((await decodeModel({ source: file.glb() })).primitives[0].vertexCount).toBe(count);
  });

  test('are left out where MikkTSpace would abort or stall', () => {
    for (const indices of [Uint32Array.of(0, 1, 1), Uint32Array.from({ length: 30_000 }, (_, at) => at % 3)])
      expect(withTangents({ ...mesh, indices }, floats(UVS)).tangents).toBeUndefined();
  });

  test('of a file are averaged at the vertices, not taken from each triangle', async () => {
    // v stays the same along (1, 0) in one triangle, and along (1, -1) in the other. Their shared corners take the mean.
    const map = await paint(1, 1, () => [255, 128, 128])
      .png()
      .toBuffer();
    const file = fileOf((file) => {
      const attributes = { TEXCOORD_0: file.vectors(UVS.with(3, [0, 0.5])) };
      file.root({ mesh: file.square({ attributes, material: file.material({}, { normalTexture: file.map(map) }) }) });
    });
    const at = await setViewer().show(file, { view: 'normal' });
    const angle = -Math.PI / 8;
    for (const point of [
      [0.06, -0.06],
      [-0.06, 0.06],
    ])
      expectNear(
        at(...point),
        [Math.cos(angle), Math.sin(angle), 0].map((part) => (part + 1) * 127.5),
        5,
      );
  });
});

describe('extensions', () => {
  test('KHR_node_visibility hides a subtree from instances, groups and bounds', async () => {
    const file = fileOf((file) => {
      file.use('KHR_node_visibility');
      const mesh = file.colored([1, 0, 0]);
      const children = [file.add('nodes', { mesh, translation: [1, 0, 0], scale: SMALL })];
      file.root({ name: 'lid', children, extensions: { KHR_node_visibility: { visible: false } } });
      file.root({ mesh, translation: [-1, 0, 0], scale: SMALL });
    });
    const { load, scene, look } = setViewer();
    const model = await load(file);
    const instance = model.instantiate(scene);
    expect([model.warnings, model.parts.length, model.bounds.max[0]]).toEqual([[], 1, -0.6]);
    const at = await look();
    expect([at(-1, 0), at(1, 0)]).toEqual([RED, BLACK]);
    instance.find('lid').set({ visible: true });
    expect([(await look())(1, 0), instance.bounds.max[0]]).toEqual([RED, 1.4]);
  });

  test('KHR_meshopt_compression, with its newer stream and its colour filter', async () => {
    await MeshoptEncoder.ready;
    const filtered = MeshoptEncoder.encodeFilterColor(floats(Array(4).fill([0, 1, 0, 1])), 4, 4, 8);
    const packed = MeshoptEncoder.encodeGltfBuffer(filtered, 4, 4, 'ATTRIBUTES', 1);
    const file = fileOf((file) => {
      file.add('extensionsRequired', 'KHR_meshopt_compression');
      const bufferView = file.view(packed);
      const view = file.json.bufferViews[bufferView];
      const fields = { count: 4, byteStride: 4, mode: 'ATTRIBUTES', filter: 'COLOR' };
      view.extensions = { KHR_meshopt_compression: { ...view, ...fields } };
      Object.assign(view, { buffer: 1, byteOffset: 0, byteLength: 16 });
      const COLOR_0 = file.add('accessors', {
        bufferView,
        componentType: 5121,
        normalized: true,
        type: 'VEC4',
        count: 4,
      });
      file.root({ mesh: file.square({ attributes: { COLOR_0 }, material: file.material() }) });
      const fallback = { byteLength: 16, extensions: { KHR_meshopt_compression: { fallback: true } } };
      file.json.buffers = [{ byteLength: file.binary.length }, fallback];
    });
    const { show, load } = setViewer();
    expectNear((await show(file))(0, 0), GREEN, 14);
    file.json.bufferViews[0].extensions.KHR_meshopt_compression.count = 2 ** 30;
    expect(await refusalOf(load(file))).toMatch(/^LIMIT_EXCEEDED.*once unpacked/);
  });

  test('EXT_lights_image_based', async () => {
    // Each face has a colour in its first quarter, and the others are dark. A face's first row is its lowest.
    const colors = [RED, GREEN, BLUE, [255, 255, 0], [0, 255, 255], [188, 188, 188, 51]];
    const faceOf = (color, side = 8) =>
      paint(side, side, (x, y) => (x < 4 && y < 4 ? color : color.map((_, at) => (at < 3 ? 0 : 255))));
    const faces = await Promise.all(colors.map((color) => faceOf(color).png().toBuffer()));
    const fileWith = (fields, images = faces) =>
      fileOf((file) => {
        file.add('extensionsRequired', 'EXT_lights_image_based');
        const specularImages = [images.map((image) => file.add('images', { bufferView: file.view(image) }))];
        file.json.extensions = { EXT_lights_image_based: { lights: [{ specularImages, ...fields }] } };
        file.json.scenes[0].extensions = { EXT_lights_image_based: { light: 0 } };
      });
    const { engine, scene, load } = setViewer();
    const camera = scene.addCamera({ fov: 2, position: [0, 0, 0] });
    async function seenAlong(lookAt) {
      camera.lookAt = lookAt;
      const effects = {
        toneMap: false,
        bloom: false,
        dither: false,
        antiAliasing: false,
        reflections: false,
        ambientOcclusion: false,
      };
      return (await engine.render({ scene, camera, size: [2, 2], quality: 'low', effects })).pixels.subarray(0, 3);
    }

    const model = await load(fileWith({}));
    scene.set({ environment: model.environment, background: 'environment' });
    const quarters = [
      [2, -1, 1],
      [-2, -1, -1],
      [-1, 2, 1],
      [-1, -2, -1],
      [-1, -1, 2],
    ];
    const [white] = await seenAlong(quarters[0]);
    expect(white).toBeGreaterThan(200);
    for (const [face, direction] of quarters.entries())
      expectNear(
        await seenAlong(direction),
        colors[face].map((value) => value && white),
      );

    // A quarter turn about z takes the last face's quarter from (1, -1, -2) to (1, 1, -2). It holds 0.5 / 0.2.
    const turned = await load(fileWith({ rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2], intensity: 0.4 }));
    scene.set({ environment: turned.environment });
    expectNear(await seenAlong([1, 1, -2]), [white, white, white]);
    expectNear(await seenAlong([1, -1, -2]), BLACK);
    turned.dispose();
    expect([turned.environment.isDisposed, (await load(redSquare())).environment]).toEqual([true, undefined]);

    const uneven = faces.with(2, await faceOf(RED, 4).png().toBuffer());
    expect(await refusalOf(load(fileWith({}, uneven)))).toMatch(/^BAD_MODEL.*squares of one size/);
    expect(await refusalOf(load(fileWith({}, faces.slice(1))))).toMatch(/specularImages\[0\] must have 6 faces/);
  });

  test('EXT_texture_avif', async () => {
    const avif = await paint(16, 16, () => [200, 100, 50])
      .avif({ lossless: true, effort: 0 })
      .toBuffer();
    const fileWith = (bytes) =>
      fileOf((file) => {
        file.add('extensionsRequired', 'EXT_texture_avif');
        file.root({ mesh: file.textured(file.map(bytes)) });
        file.json.textures = [{ extensions: { EXT_texture_avif: { source: 0 } } }];
      });
    const { show, load } = setViewer();
    expectNear((await show(fileWith(avif)))(0, 0), [200, 100, 50]);
    expect(await refusalOf(load(fileWith(avif.subarray(0, -20))))).toMatch(/^BAD_MODEL.*images\[0\] is damaged/);
  });

  test('KHR_materials_variants belong to each instance, and may read other UV sets', async () => {
    const halves = await paint(2, 1, (x) => (x === 0 ? GREEN : BLUE))
      .png()
      .toBuffer();
    const file = fileOf((file) => {
      file.use('KHR_materials_variants');
      file.json.extensions = {
        KHR_materials_variants: { variants: ['Red', 'Blue', 'Plain'].map((name) => ({ name })) },
      };
      const map = file.map(halves);
      const mappings = [
        { material: file.material({ baseColorFactor: [1, 0, 0, 1] }), variants: [0] },
        { material: file.material({ baseColorTexture: { ...map, texCoord: 1 } }), variants: [1] },
      ];
      const [TEXCOORD_0, TEXCOORD_1] = [0.25, 0.75].map((u) => file.vectors(Array(4).fill([u, 0])));
      const fields = { attributes: { TEXCOORD_0, TEXCOORD_1 }, extensions: { KHR_materials_variants: { mappings } } };
      file.root({ mesh: file.textured(map, fields), scale: SMALL });
    });
    const { load, scene, look } = setViewer();
    const model = await load(file);
    expect([model.variants, model.warnings]).toEqual([['Red', 'Blue', 'Plain'], []]);
    const [left, middle, right] = [undefined, 'Red', 1].map((variant, at) =>
      model.instantiate(scene, { variant, position: [at - 1, 0, 0] }),
    );
    const colors = () => look().then((at) => [at(-1, 0), at(0, 0), at(1, 0)]);
    expect(await colors()).toEqual([GREEN, RED, BLUE]);
    left.setVariant('Blue');
    middle.setVariant('Plain');
    right.setVariant(null);
    expect(() => left.setVariant('Teal')).toThrow(/no variant "Teal"/);
    expect([await colors(), left.variant, right.variant]).toEqual([[BLUE, GREEN, GREEN], 'Blue', null]);
    file.json.extensions.KHR_materials_variants.variants.length = 1;
    expect(await refusalOf(load(file))).toMatch(/^BAD_MODEL.*variants\[0\] is 1, out of range for the 1 variants/);
  });
});
