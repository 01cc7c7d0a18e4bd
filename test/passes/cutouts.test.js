import { describe, expect, test } from 'vitest';
import { createStage, near, paint, shareEngine, square } from '../support/flat-stage.js';
import { MATTE, measure } from '../support/photometer.js';
import { FILLING_FRAMES } from './shadow-yard.js';

const shared = shareEngine();
const SIDE = 128;
const [GREEN, MAGENTA] = [
  [40, 200, 60],
  [255, 0, 255],
];

const fromCentre = (x, y) => Math.hypot((x % 16) - 7.5, (y % 16) - 7.5);
const alphas = {
  'hard leaves': (x, y) => (fromCentre(x, y) < 5 ? 255 : 0),
  'soft leaves': (x, y) => Math.round(255 * Math.min(Math.max((7 - fromCentre(x, y)) / 4, 0), 1)),
  'translucent leaves': (x, y) => (fromCentre(x, y) < 5 ? 153 : 0),
  wires: (x) => (x % 8 === 0 ? 255 : 0),
};
const imageOf = (alphaAt) => paint(SIDE, SIDE, (x, y) => [...(alphaAt(x, y) > 0 ? GREEN : MAGENTA), alphaAt(x, y)]);
const textureOf = (alphaAt) => shared.engine.createTexture(imageOf(alphaAt));
const meanOf = (values) => values.reduce((sum, value) => sum + value) / values.length;
const texelsOf = (alphaAt) => Array.from({ length: SIDE ** 2 }, (_, at) => alphaAt(at % SIDE, Math.floor(at / SIDE)));
const shareOf = (alphaAt, cutoff) => meanOf(texelsOf(alphaAt).map((alpha) => Number(alpha / 255 >= cutoff)));
/** A pixel of a picture 32 wide spans about 37 texels, in no step with the pattern. */
const far = (texture) => ({ texture, scale: [9.3, 9.3], rotation: 0.4 });

async function coveragesOf(material, { layers = 1, antiAliasing = false } = {}) {
  const stage = createStage(shared.engine, { background: 'transparent' });
  for (let layer = 0; layer < layers; layer++)
    stage.add(square(), material.set ? material : { alphaMode: 'mask', ...material }, {
      position: [0, 0, -layer],
      scale: [1.1, 1.1, 1],
    });
  const { pixels } = await stage.look('lit', { size: [32, 32], effects: { ...stage.shot.effects, antiAliasing } });
  return Array.from({ length: 32 * 32 }, (_, at) => pixels[at * 4 + 3] / 255);
}

describe('a distant cut-out', () => {
  test.each([
    ['hard leaves', 0.5],
    ['hard leaves', 1],
    ['wires', 0.05],
    ['soft leaves', 0.1],
    ['soft leaves', 0.9],
    ['translucent leaves', 0.5],
    ['translucent leaves', 0.7],
  ])('of %s covers the share of its texels that reach a cutoff of %f', async (name, alphaCutoff) => {
    const coverage = meanOf(await coveragesOf({ baseColorMap: far(textureOf(alphas[name])), alphaCutoff }));
    expect(Math.abs(coverage - shareOf(alphas[name], alphaCutoff))).toBeLessThan(0.025);
  });

  test('is calmer than its texels, taken at random, would be', async () => {
    const share = shareOf(alphas['hard leaves'], 0.5);
    const baseColorMap = far(textureOf(alphas['hard leaves']));
    const coverages = await coveragesOf({ baseColorMap }, { antiAliasing: { frames: 8 } });
    const deviation = Math.sqrt(meanOf(coverages.map((coverage) => (coverage - share) ** 2)));
    expect(deviation).toBeLessThan(0.45 * Math.sqrt((share * (1 - share)) / 8));
  });

  test('has outlines that are blurred by a quarter of a pixel at most', async () => {
    // A pixel spans 8 texels. The centre of the first is at texel 19, so none is within 3 of an edge.
    const texture = textureOf((x) => (x % 32 < 16 ? 255 : 0));
    const coverages = await coveragesOf({ baseColorMap: { texture, scale: [2.2, 2.2], offset: [2.2 / SIDE, 0] } });
    expect(coverages).toEqual(coverages.map((_, at) => Number((19 + 8 * at) % 32 < 16)));
  });

  test('hides some of what others leave open', async () => {
    const baseColorMap = far(textureOf(alphas['hard leaves']));
    const open = 1 - meanOf(await coveragesOf({ baseColorMap }, { layers: 4 }));
    expect(Math.abs(open - (1 - shareOf(alphas['hard leaves'], 0.5)) ** 4)).toBeLessThan(0.15);
  });

  test('of even or smooth alpha has no noise', async () => {
    const baseColorMap = far(textureOf(() => 102));
    expect(meanOf(await coveragesOf({ baseColorMap }))).toBe(0);
    expect(meanOf(await coveragesOf({ baseColorMap, alphaCutoff: 0.39 }))).toBe(1);
    const ramp = await coveragesOf({ baseColorMap: textureOf((x) => x * 2 + 1) });
    expect(ramp).toEqual(ramp.map((_, at) => (at % 32 < 16 ? 0 : 1)));
  });

  test('casts a shadow of that share, which is the same when it is cached', async () => {
    const stage = createStage(shared.engine, { sun: { direction: [1, 0, 1], illuminance: 1 } });
    stage.add(square(), MATTE);
    const shot = { effects: { shadows: { cascades: 1, size: 128 } } };
    const light = async (options) => (await measure(shared.engine, stage, { ...shot, ...options })).all();
    const open = meanOf(await light());
    const baseColorMap = far(textureOf(alphas['hard leaves']));
    stage.add(square(), { alphaMode: 'mask', baseColorMap }, { position: [3, 0, 3], scale: [1.5, 1.5, 1] });
    const first = await light();
    expect(Math.abs(1 - meanOf(first) / open - shareOf(alphas['hard leaves'], 0.5))).toBeLessThan(0.04);
    for (let frame = 0; frame < FILLING_FRAMES; frame++) await light();
    expect(await light()).toEqual(await light({ cut: true }));
  });
});

describe('the colour of invisible texels', () => {
  /** The colours of the pixels that show anything. */
  async function colorsOf(material) {
    const stage = createStage(shared.engine, { background: 'transparent' });
    stage.add(square(), material);
    const { pixels } = await stage.look('albedo');
    const colors = Array.from({ length: pixels.length / 4 }, (_, at) => [...pixels.subarray(at * 4, at * 4 + 3)]);
    const shown = colors.filter((color) => color.some((byte) => byte > 0));
    expect(shown.length).toBeGreaterThan(20);
    return shown;
  }
  const expectAll = (colors, color) => expect(colors).toEqual(colors.map(() => near(color, 6)));

  test.each(['mask', 'blend'])('does not show in %s, from near or far, but does in opaque', async (alphaMode) => {
    const texture = textureOf((x) => (x % 2) * 255);
    for (const baseColorMap of [far(texture), { texture, scale: [0.03, 0.03] }])
      expectAll(await colorsOf({ alphaMode, baseColorMap }), GREEN);
    // Their mean, in linear light.
    expectAll(await colorsOf({ baseColorMap: far(texture) }), [189, 146, 191]);
  });

  test('does not show after an update gives a texture alpha, and coverage follows it', async () => {
    const texture = textureOf(() => 255);
    const material = shared.engine.createMaterial({ alphaMode: 'mask', baseColorMap: far(texture) });
    expect(meanOf(await coveragesOf(material))).toBe(1);
    for (const alphaAt of [alphas['hard leaves'], alphas.wires]) {
      texture.update(imageOf(alphaAt).mipChain.subarray(0, SIDE * SIDE * 4));
      expectAll(await colorsOf(material), GREEN);
      expect(Math.abs(meanOf(await coveragesOf(material)) - shareOf(alphaAt, 0.5))).toBeLessThan(0.025);
    }
    texture.dispose();
    expect(meanOf(await coveragesOf(material))).toBe(1);
  });

  test('does not show in a still, however many textures are new', async () => {
    const image = paint(2, 1, (x) => (x ? [...GREEN, 255] : [...MAGENTA, 0]));
    const textures = Array.from({ length: 300 }, () => shared.engine.createTexture(image));
    const materials = textures.map((each) => shared.engine.createMaterial({ alphaMode: 'mask', baseColorMap: each }));
    expectAll(await colorsOf(materials.at(-1)), GREEN);
    for (const each of [...materials, ...textures]) each.dispose();
  }, 180_000);
});
