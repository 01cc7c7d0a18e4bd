import { describe, expect, onTestFinished, test } from 'vitest';
import { decodeExr } from '../../../dist/engine/assets/exr-file.js';
import { GREEN, RED } from '../../support/stage.js';
import { expectNear } from '../expect-near.js';
import { attribute, exrOf, ints } from '../exr-file.js';
import { CORNERS, floats, paint, UVS } from '../gltf-file.js';
import { setViewer } from '../viewer.js';

describe('loadTexture', () => {
  const halves = () => paint(32, 16, (x) => (x < 16 ? RED : GREEN));
  const grey = (value) => paint(4, 4, () => [value]);
  async function showTexture(image, options) {
    const { engine, scene, look } = setViewer();
    const baseColorMap = await engine.loadTexture(await image.toBuffer(), options);
    const mesh = engine.createMesh({
      positions: floats(CORNERS),
      uvs: floats(UVS),
      indices: Uint8Array.of(0, 1, 2, 0, 2, 3),
    });
    const material = engine.createMaterial({ baseColorMap });
    onTestFinished(() => {
      for (const each of [material, mesh, baseColorMap]) each.dispose();
    });
    scene.add({ mesh, material });
    return look();
  }

  test.each(['png', 'jpeg', 'webp', 'avif'])('reads %s', async (format) => {
    const at = await showTexture(halves().toFormat(format, { quality: 100, effort: 1, palette: false }));
    expectNear([...at(-0.5, 0), ...at(0.5, 0)], [...RED, ...GREEN], 8);
  });

  test('turns a photograph upright, and converts its profile', async () => {
    const image = halves().withMetadata({ orientation: 6 }).withIccProfile('p3').png();
    const at = await showTexture(image);
    expectNear([...at(0, 0.5), ...at(0, -0.5)], [...RED, ...GREEN], 12);
  });

  test('reads 16-bit grey as linear values', async () => {
    expectNear(
      (await showTexture(grey(128).toColourspace('grey16').png(), { colorSpace: 'linear' }))(0, 0),
      [188, 188, 188],
    );
  });

  test('refuses by name', async () => {
    const { engine } = setViewer();
    const png = await halves().png().toBuffer();
    const avif = await halves().avif({ effort: 0 }).toBuffer();
    const vast = Buffer.from(avif);
    vast.writeUInt32BE(20000, avif.indexOf('ispe') + 8);
    const wide = await paint(16385, 1, () => [0])
      .png()
      .toBuffer();
    for (const [file, options, message] of [
      ['absent.png', {}, /^READ_FAILED: absent.png: it does not exist/],
      [png.subarray(0, -30), {}, /^BAD_ARGUMENT: the texture: it is damaged/],
      [Buffer.from('<svg width="8" height="8"></svg>'), {}, /is not a PNG, JPEG, WebP, AVIF or KTX2/],
      [wide, {}, /^LIMIT_EXCEEDED.*16,385 pixels/],
      [avif.subarray(0, 60), {}, /^BAD_ARGUMENT: the texture: it is damaged/],
      [avif.subarray(0, -10), {}, /^BAD_ARGUMENT: the texture: it is damaged.*end of file/],
      [Buffer.from(avif).fill(255, avif.indexOf('mdat') + 4), {}, /^BAD_ARGUMENT: the texture: it is damaged/],
      [vast, {}, /^LIMIT_EXCEEDED.*20,000 pixels/],
      [png, { colorSpace: 'p3' }, /^BAD_ARGUMENT.*colorSpace/],
      [png, { wrap: 'clamp' }, /has no "wrap"/],
      [png, { signal: AbortSignal.abort(new Error('enough')) }, /enough/],
    ])
      await expect(engine.loadTexture(file, options)).rejects.toThrow(message);
  });
});

describe('OpenEXR', () => {
  const ramp = (x, y) => ({ R: x, G: y * 1000, B: 0.5, A: 1 });
  const texelsOf = (file) => Array.from(decodeExr(file).rows(), (row) => [...row]).flat();

  test.each([{}, { isZipped: true }, { isZipped: true, isBottomUp: true }])('rows come from the top: %o', (options) => {
    const expected = Array.from({ length: 8 * 20 }, (_, at) => [at % 8, Math.floor(at / 8) * 1000, 0.5, 0]);
    expect(texelsOf(exrOf(8, 20, ramp, options))).toEqual(expected.flat());
  });

  test('grey is spread, and values that are no light are put right', () => {
    const file = exrOf(4, 1, (x) => ({ Y: [2, -1, Number.NaN, Number.POSITIVE_INFINITY][x] }));
    expect(texelsOf(file)).toEqual([2, 0, 0, 65504].flatMap((value) => [value, value, value, 0]));
  });

  test('Rec. 2020 is converted, as in ITU-R BT.2407', () => {
    const primaries = Buffer.from(floats(0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329).buffer);
    const extra = [attribute('chromaticities', 'chromaticities', primaries)];
    expectNear(texelsOf(exrOf(1, 1, () => ({ R: 2, G: 1, B: 1 }), { extra })), [2.6605, 0.8754, 0.9818], 1e-3);
  });

  test('a file that is cut anywhere, too large or has no colours is refused', () => {
    const file = exrOf(8, 20, ramp, { isZipped: true });
    for (let end = 4; end < file.length; end++) expect(() => decodeExr(file.subarray(0, end))).toThrow('cut short');
    const sized = (width, height) =>
      exrOf(1, 1, ramp, { extra: [attribute('dataWindow', 'box2i', ints(1, 1, width, height))] });
    expect(() => decodeExr(sized(40000, 20000))).toThrow('40000x20000, and the limit');
    expect(() => decodeExr(sized(32768, 16384))).toThrow('cut short');
    expect(() => decodeExr(exrOf(1, 1, () => ({ Z: 1 })))).toThrow('and has Z');
    const extra = [attribute('compression', 'compression', Buffer.of(8))];
    expect(() => decodeExr(exrOf(1, 1, () => ({ Y: 1 }), { extra }))).toThrow('full floats with DWA');
  });

  test('is an environment', async () => {
    const { engine, scene, look } = setViewer();
    const environment = await engine.loadEnvironment(exrOf(8, 4, () => ({ R: 0, G: 50, B: 0 })));
    onTestFinished(() => environment.dispose());
    scene.set({ environment });
    expect((await look({ view: undefined }))(0, 0)).toEqual(GREEN);
  });
});
