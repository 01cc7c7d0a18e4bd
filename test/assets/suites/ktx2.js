import { deflateSync } from 'node:zlib';
import { read } from 'ktx-parse';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BLACK, GREEN, RED, WHITE } from '../../support/stage.js';
import { expectNear } from '../expect-near.js';
import { CORNERS, fileOf, floats, NORMALS, UVS } from '../gltf-file.js';
import { basisOf, blocksOf, ktx2Of, texelsOf, zstdOf } from '../ktx2-file.js';
import { BLUE, setViewer, YELLOW } from '../viewer.js';

const QUARTERS = [RED, GREEN, BLUE, YELLOW];
const quarters = (width, height) => (x, y) => QUARTERS[Number(x >= width / 2) + 2 * Number(y >= height / 2)];
const quartersIn = (at) => [at(-0.5, 0.5), at(0.5, 0.5), at(-0.5, -0.5), at(0.5, -0.5)].flat();
/** Half of white's light. */
const GREY = [188, 188, 188];

/** Shows a file on the square from -1 to 1. */
async function showFile(file, { map, material: values, slot = 'baseColorMap', view = 'albedo', ...options } = {}) {
  const { engine, scene, look } = setViewer();
  const texture = await engine.loadTexture(await file, options);
  const indices = Uint8Array.of(0, 1, 2, 0, 2, 3);
  const mesh = engine.createMesh({ positions: floats(CORNERS), normals: floats(NORMALS), uvs: floats(UVS), indices });
  const material = engine.createMaterial({ [slot]: { texture, ...map }, ...values });
  onTestFinished(() => {
    for (const each of [material, mesh, texture]) each.dispose();
  });
  const object = scene.add({ mesh, material });
  const pixelAt = await look({ view });
  object.remove();
  return Object.assign((x, y) => pixelAt(x, y).slice(0, 3), { texture, format: texture.resource.format });
}

describe('KTX2', () => {
  test.each(['ETC1S', 'UASTC', 'Zstandard'])('%s becomes BC7', async (kind) => {
    const at = await showFile(basisOf(kind, 16, 8, quarters(16, 8)), { magFilter: 'nearest' });
    expect(at.format).toBe('bc7srgb');
    expectNear(quartersIn(at), QUARTERS.flat(), 8);
  });

  test('KHR_texture_basisu takes the place of its fallback', async () => {
    const image = await basisOf('UASTC', 8, 8, () => [200, 100, 50]);
    const file = fileOf((file) => {
      file.add('extensionsRequired', 'KHR_texture_basisu');
      file.root({ mesh: file.textured(file.map(image)) });
      const source = file.add('images', { uri: 'absent.png' });
      file.json.textures = [{ source, extensions: { KHR_texture_basisu: { source: 0 } } }];
    });
    expectNear((await setViewer().show(file))(0, 0), [200, 100, 50]);
  });

  test.each([
    ['BC1_RGB_SRGB', 'bc1srgb', 'rgb'],
    ['BC2_SRGB', 'bc2srgb', 'rgb'],
    ['BC3_UNORM', 'bc3unorm', 'rgb'],
    ['BC4_UNORM', 'bc4unorm', 'r'],
    ['BC5_UNORM', 'bc5unorm', 'rg'],
    ['BC7_SRGB', 'bc7srgb', 'rgb'],
  ])('%s stays as it is, and gets mips', async (name, format, { length: channels }) => {
    const kept = (values) => values.map((value, at) => (at % 3 < channels ? value : 0));
    const codec = name.slice(0, 3);
    const near = await showFile(ktx2Of(`${name}_BLOCK`, 16, 16, [blocksOf(codec, 16, 16, quarters(4, 4))]));
    expect(near.format).toBe(format);
    expectNear(quartersIn(near), kept(QUARTERS.flat()));
    const stripes = blocksOf(codec, 272, 272, (x, y) => (y >= 34 && x % 2 ? BLACK : WHITE));
    const far = await showFile(ktx2Of(`${name}_BLOCK`, 272, 272, [stripes]), { material: { alphaMode: 'mask' } });
    expectNear([...far(0.3, 0.5), ...far(0.3, -0.5)], kept([...WHITE, ...GREY]), 5);
  });

  test('a file with no mips does not alias, and one with mips keeps its own', async () => {
    const checks = basisOf('UASTC', 64, 64, (x, y) => ((x + y) % 2 ? WHITE : BLACK), { mips: false });
    expectNear((await showFile(checks, { minFilter: 'nearest' }))(0, 0), GREY, 4);
    const colors = [RED, GREEN];
    const blocks = colors.map((color, mip) => blocksOf('BC7', 64 >> mip, 64 >> mip, () => color));
    expectNear((await showFile(ktx2Of('BC7_SRGB_BLOCK', 64, 64, blocks)))(0, 0), GREEN);
    const texels = colors.map((color, mip) => texelsOf(32 >> mip, 32 >> mip, () => color));
    expectNear((await showFile(ktx2Of('R8G8B8_SRGB', 32, 32, texels)))(0, 0), GREEN);
  });

  test('a large texture streams in bands of blocks', async () => {
    const bands = QUARTERS.map((color) =>
      Buffer.alloc(
        33 * 1024 * 8,
        blocksOf('BC1', 4, 4, () => color),
      ),
    );
    const file = ktx2Of('BC1_RGB_SRGB_BLOCK', 132, 16384, [Buffer.concat(bands)]);
    const at = await showFile(file, { mipmaps: false });
    expectNear(
      [0.75, 0.25, -0.25, -0.75].flatMap((y) => at(0, y)),
      QUARTERS.flat(),
    );
  });

  test.each([
    [66, 65, 'bc7srgb'],
    [6, 5, 'rgba8srgb'],
  ])('%ix%i keeps its UVs, and wraps with no seam', async (width, height, format) => {
    const file = basisOf('UASTC', width, height, (x) => (x < width / 2 ? RED : GREEN));
    // Ten tiles away, any padding would have moved the picture far. Stretching mixes 2% across an edge.
    const at = await showFile(file, { magFilter: 'nearest', map: { offset: [10.75, 0], scale: [0.5, 0.1] } });
    expect([at.format, at.texture.width, at.texture.height]).toEqual([format, width, height]);
    expectNear([...at(-0.05, 0), ...at(0.05, 0)], [...GREEN, ...RED], 48);
  });

  test('the colour space is what the file says, unless one is given', async () => {
    const file = await basisOf('UASTC', 4, 4, () => [128, 128, 128], { srgb: false });
    expectNear((await showFile(file))(0, 0), GREY);
    expectNear((await showFile(file, { colorSpace: 'srgb' }))(0, 0), [128, 128, 128]);
  });

  test.each(['ETC1S', 'UASTC'])('%s has alpha', async (kind) => {
    const file = basisOf(kind, 16, 16, (x) => [...GREEN, x < 8 ? 255 : 0]);
    const at = await showFile(file, { material: { alphaMode: 'mask' } });
    expectNear([...at(-0.5, 0), ...at(0.5, 0)], [...GREEN, ...at(1.5, 0)], 8);
  });

  test('black in BC1 is clear only if the format has alpha', async () => {
    const mips = [2, 1, 0].map(() => Uint8Array.of(0, 0, 255, 255, 255, 255, 255, 255));
    const coverOf = async (format) => {
      const at = await showFile(ktx2Of(format, 4, 4, mips), { view: 'normal', material: { alphaMode: 'mask' } });
      return at(0, 0)[2] !== at(1.5, 0)[2];
    };
    expect([await coverOf('BC1_RGB_SRGB_BLOCK'), await coverOf('BC1_RGBA_SRGB_BLOCK')]).toEqual([true, false]);
  });

  test('a normal map of two channels gets its third', async () => {
    const file = ktx2Of('BC5_UNORM_BLOCK', 4, 4, [blocksOf('BC5', 4, 4, () => [204, 128])]);
    expectNear((await showFile(file, { slot: 'normalMap', view: 'normal' }))(0, 0), [204, 128, 230]);
  });

  const plain = texelsOf(16, 16, (x, y) => [...quarters(16, 16)(x, y), 255]);
  test.each([
    ['R8G8B8A8_SRGB', { supercompressionScheme: 2, pack: zstdOf }, QUARTERS],
    ['R8G8B8A8_SRGB', { supercompressionScheme: 3, pack: deflateSync }, QUARTERS],
    ['B8G8R8A8_SRGB', {}, [BLUE, GREEN, RED, [0, 255, 255]]],
    ['BC7_SRGB_BLOCK', { keyValue: { KTXorientation: 'ru' } }, [BLUE, YELLOW, RED, GREEN]],
    ['BC7_SRGB_BLOCK', { keyValue: { KTXswizzle: 'ggg1' } }, [BLACK, WHITE, BLACK, WHITE]],
  ])('reads %s with %j', async (format, fields, colors) => {
    const mip = format.startsWith('BC7') ? blocksOf('BC7', 16, 16, quarters(4, 4)) : plain;
    expectNear(quartersIn(await showFile(ktx2Of(format, 16, 16, [mip], fields))), colors.flat(), 3);
  });

  test('premultiplied alpha is undone', async () => {
    const file = ktx2Of('R8G8B8A8_SRGB', 1, 1, [Uint8Array.of(188, 0, 0, 128)], { flags: 1 });
    expectNear((await showFile(file))(0, 0), RED);
  });

  test('ETC1S may take under a bit for each block', async () => {
    const file = await basisOf('ETC1S', 256, 128, (x, y) => [...(y < 64 ? WHITE : BLACK), x < 8 ? 0 : 255]);
    expect(read(file).levels[0].levelData.length * 8).toBeLessThan(64 * 32);
    expectNear(quartersIn(await showFile(file)), [WHITE, WHITE, BLACK, BLACK].flat(), 8);
  });

  test('refuses by name', async () => {
    const { engine } = setViewer();
    const etc1s = await basisOf('ETC1S', 16, 16, quarters(16, 16));
    const zstandard = await basisOf('Zstandard', 16, 16, quarters(16, 16), { mips: false });
    const patched = (file, at, value) => {
      const bytes = Buffer.from(file);
      bytes.writeUInt32LE(value, at);
      return bytes;
    };
    const [WIDTH, HEIGHT, FACES, MIPS, SCHEME, CODEBOOKS] = [20, 24, 36, 40, 44, 64];
    const bomb = { supercompressionScheme: 2, pack: () => zstdOf(plain) };
    for (const [file, message] of [
      [etc1s.subarray(0, 30), /^BAD_ARGUMENT: the texture: it is damaged or truncated/],
      [etc1s.subarray(0, -1), /damaged or truncated: a part of it lies past its end/],
      [patched(etc1s, MIPS, 2 ** 31), /damaged or truncated/],
      [patched(etc1s, Buffer.from(etc1s).readUInt32LE(CODEBOOKS), 0), /damaged or truncated: .*codebooks/],
      [Buffer.from(zstandard).fill(255, zstandard.length - 20), /damaged or truncated: mip 0 cannot be transcoded/],
      [patched(zstandard, WIDTH, 16384), /damaged or truncated: mip 0 has 256 bytes, and its size takes 262144/],
      [ktx2Of('R8G8B8A8_SRGB', 2, 2, [plain.subarray(0, 16)], bomb), /damaged or truncated: mip 0 unpacks to more/],
      [
        patched(patched(etc1s, WIDTH, 16384), HEIGHT, 16384),
        /truncated: the \d+ bytes of mip 0 do not hold 16384x16384/,
      ],
      [patched(etc1s, WIDTH, 2 ** 31), /^LIMIT_EXCEEDED.*2,147,483,648 pixels/],
      [patched(etc1s, WIDTH, 0), /it has no pixels/],
      [patched(zstandard, FACES, 6), /is a KTX2 file with several faces/],
      [patched(zstandard, SCHEME, 9), /supercompression scheme 9/],
      [ktx2Of('ASTC_4x4_SRGB_BLOCK', 4, 4, [new Uint8Array(16)]), /the format VK_FORMAT_ASTC_4x4_SRGB_BLOCK/],
    ])
      await expect(engine.loadTexture(file, {})).rejects.toThrow(message);
    const { texture } = await showFile(etc1s);
    expect(() => texture.update(plain)).toThrow(/block-compressed texture cannot be updated/);
  });
});
