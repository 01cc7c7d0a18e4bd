import { shapes } from 'frameplan';
import { describe, expect, test } from 'vitest';
import { createStage, near, shareEngine, square, toSrgb } from '../support/flat-stage.js';
import { WHITE_NITS } from '../support/photometer.js';

const shared = shareEngine();
const BLACK = [0, 0, 0];
const [RED, GREEN, BLUE] = [0, 1, 2].map((channel) => BLACK.with(channel, 1));
const film = (baseColor, opacity, more) => ({ baseColor, opacity, alphaMode: 'blend', unlit: true, ...more });
const glow = (baseColor, opacity) => film(baseColor, opacity, { alphaMode: 'additive' });
const bytesOf = (linear, tolerance) => near(linear.map(toSrgb), tolerance);
const pixelsOf = ({ pixels }) =>
  Array.from({ length: pixels.length / 4 }, (_, at) => [...pixels.subarray(at * 4, at * 4 + 4)]);
const withEffects = ({ shot }, effects) => ({ effects: { ...shot.effects, ...effects } });

/** The over operator, on layers from near to far. */
const over = (layers) =>
  layers.reduceRight((back, { color, alpha }) => back.map((part, at) => color[at] * alpha + part * (1 - alpha)), BLACK);

/** One mesh of squares, in the order given. */
const stackOf = (layers) => ({
  positions: Float32Array.from(layers.flatMap(({ z }) => [-1, 1, z, 1, 1, z, -1, -1, z, 1, -1, z])),
  colors: Float32Array.from(layers.flatMap(({ color, alpha }) => [0, 1, 2, 3].flatMap(() => [...color, alpha]))),
  indices: Uint16Array.from(layers.flatMap((_, at) => [0, 2, 1, 1, 2, 3].map((corner) => at * 4 + corner))),
});
const layersOf = (count, alpha) =>
  Array.from({ length: count }, (_, at) => ({
    z: 2 - (4 * at) / count,
    color: [at / count, (at % 3) / 2, 1 - at / count],
    alpha,
  }));

describe('order', () => {
  test('eight layers of one mesh blend by depth', async () => {
    const layers = layersOf(8, 0.3);
    const stage = createStage(shared.engine);
    stage.add(stackOf([3, 0, 7, 5, 1, 6, 2, 4].map((at) => layers[at])), film([1, 1, 1], 1));
    expect((await stage.look('lit'))()).toEqual(bytesOf(over(layers), 1));
  });

  test('a solid layer hides all behind it, however many are in front', async () => {
    const layers = layersOf(20, 0.05);
    layers[9] = { ...layers[9], color: GREEN, alpha: 1 };
    const stage = createStage(shared.engine);
    stage.add(stackOf([...layers.slice(0, 10).reverse(), ...layers.slice(10)]), film([1, 1, 1], 1));
    expect((await stage.look('lit'))()).toEqual(bytesOf(over(layers)));
  });

  test('a hundred sprites blend by depth, and unlit ones are not tone mapped', async () => {
    const layers = layersOf(100, 0.03);
    const stage = createStage(shared.engine, { background: BLACK });
    const [mesh, material] = [shared.engine.createMesh(square()), shared.engine.createMaterial(film([1, 1, 1], 0.03))];
    for (const { z, color } of layers) stage.add(mesh, material, { position: [0, 0, z], tint: color });
    expect((await stage.look('lit', withEffects(stage, { toneMap: true })))()).toEqual(bytesOf(over(layers), 2.5));
  });

  test('where two surfaces cross, each is in front on its side, for picks too', async () => {
    const stage = createStage(shared.engine);
    const slanted = (z) => square({ positions: Float32Array.of(-1, 1, z, 1, 1, -z, -1, -1, z, 1, -1, -z) });
    const objects = [stage.add(slanted(1), film(RED, 0.5)), stage.add(slanted(-1), film(BLUE, 0.5))];
    const at = await stage.frame({ view: 'lit' });
    expect([at(-0.5), at(0.5)]).toEqual([bytesOf([0.5, 0, 0.25]), bytesOf([0.25, 0, 0.5])]);
    const hits = await Promise.all([4, 12].map((x) => shared.engine.pick(x, 8)));
    expect(hits.map(({ object }) => objects.indexOf(object))).toEqual([0, 1]);
  });

  test('of coplanar layers the later is on top, from any side', async () => {
    const stage = createStage(shared.engine);
    stage.add(square(), film(RED, 1), { scale: [9, 7, 1], position: [1, 0, 0] });
    const decals = [GREEN, BLUE].map((color) => ({ z: 0, color, alpha: 0.5 }));
    stage.add(stackOf(decals), film([1, 1, 1], 1), { scale: [5, 6, 1] });
    for (const x of [-3, 3]) {
      Object.assign(stage.camera, { projection: 'perspective', fov: 20, position: [x, 1, 3] });
      const shown = new Set(pixelsOf(await stage.look('lit')).map(String));
      expect([...shown].map((text) => text.split(',', 3).map(Number))).toEqual([bytesOf([0.25, 0.25, 0.5])]);
    }
  });
});

describe('additive blending', () => {
  test('adds its light, which only layers in front dim', async () => {
    const stage = createStage(shared.engine, { background: [0, 0, 0.4] });
    stage.add(square(), glow(RED, 0.6), { position: [0, 0, 1] });
    stage.add(square(), glow(GREEN, 0.8), { position: [0, 0, -1] });
    stage.add(square(), film([0, 0, 0.8], 0.25), { position: [1, 0, 0] });
    const at = await stage.look('lit', withEffects(stage, { toneMap: true }));
    expect([at(-0.5), at(0.5)]).toEqual([bytesOf([0.6, 0.8, 0.4]), bytesOf([0.6, 0.6, 0.5])]);
  });

  test('on a transparent background takes the least alpha that carries it', async () => {
    const stage = createStage(shared.engine, { background: 'transparent' });
    stage.add(square(), glow([1, 0.5, 0], 0.4));
    expect((await stage.look('lit'))(0, 0, 4)).toEqual(near([255, toSrgb(0.5), 0, 0.4 * 255]));
  });

  test("fades in fog, and does not take the fog's colour", async () => {
    const fog = { density: 0.2, height: 1e6 };
    const stage = createStage(shared.engine, { environment: [0.5, 0.5, 0.5], background: BLACK, fog });
    stage.add(square(), glow(RED, 1));
    expect((await stage.look('lit'))()).toEqual(bytesOf([Math.exp(-0.2 * 5), 0, 0]));
  });

  test('casts no shadow, until its material is made to blend', async () => {
    const stage = createStage(shared.engine, { sun: { direction: [1, 0, 1], illuminance: 3, shadowDistance: 10 } });
    stage.add(square());
    const material = shared.engine.createMaterial(glow(RED, 1));
    stage.add(square(), material, { position: [3, 0, 3] });
    const settled = async () => {
      for (let frame = 0; frame < 12; frame++) await stage.frame({ view: 'lit' });
      return (await stage.frame({ view: 'lit' }))()[0];
    };
    expect(await settled()).toBeGreaterThan(100);
    material.set({ alphaMode: 'blend' });
    expect(await settled()).toBe(0);
  });
});

describe('anti-aliasing', () => {
  /** Stripes one pixel high, so that clamping to a pixel's neighbours cannot hide a trail. */
  function stripedStage() {
    const stage = createStage(shared.engine, { background: BLACK });
    Object.assign(stage.shot, { size: [32, 32], ...withEffects(stage, { antiAliasing: true }) });
    const stripe = shared.engine.createMesh(square());
    const white = shared.engine.createMaterial({ unlit: true });
    for (let row = 0; row < 32; row += 2)
      stage.add(stripe, white, { position: [0, (row + 0.5) / 16 - 1, 0], scale: [9, 1 / 32, 1] });
    stage.add(stripe, { unlit: true, baseColor: BLACK }, { position: [0, 0, -0.1], scale: [9, 9, 1] });
    return stage;
  }
  const toLinear = (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4;

  test.each([
    ['solid', film([1, 1, 1], 1), 0],
    ['translucent', film([1, 1, 1], 0.6), 0],
    ['additive', glow([1, 1, 1], 0.5), 0],
    ['seen by a moving camera', film([1, 1, 1], 0.6), 1],
  ])('a moving object that is %s leaves no trail', async (_, material, cameraShare) => {
    const stage = stripedStage();
    const car = stage.add(square(), material, { scale: [0.25, 0.25, 1] });
    let pixels;
    for (let frame = 0; frame < 12; frame++) {
      const x = Math.max(frame - 3, 0) / 8 - 0.75;
      // The camera goes the other way at half the speed.
      const cameraX = (cameraShare * (0.25 - x)) / 2;
      Object.assign(stage.camera, { position: [cameraX, 0, 5], lookAt: [cameraX, 0, 0] });
      car.set({ position: [x, 0, 1] });
      pixels = pixelsOf(await stage.frame({ view: 'lit' }));
    }
    // It ends on columns 16 to 23 of rows 12 to 19. Row 2 has only the ground.
    const mean = (x, y) => (toLinear(pixels[y * 32 + x][0]) + toLinear(pixels[(y + 1) * 32 + x][0])) / 2;
    for (const x of [8, 11, 13, 14]) expect(Math.abs(mean(x, 15) - mean(x, 2))).toBeLessThan(0.04);
    for (const x of [17, 22]) expect(mean(x, 15)).toBeGreaterThan(0.7);
  });

  test.each([1, 0.5])(
    'an edge of opacity %s is as smooth as an opaque one, while the camera moves',
    async (opacity) => {
      const edges = [];
      for (const material of [{ baseColor: [opacity, 0, 0], unlit: true }, film(RED, opacity)]) {
        const stage = createStage(shared.engine);
        Object.assign(stage.camera, { projection: 'perspective', fov: 30 });
        stage.add(square(), { baseColor: BLACK, unlit: true }, { position: [0, 0, -4], scale: [9, 9, 1] });
        stage.add(square(), material, { position: [0, -0.95, 1], scale: [9, 1, 1] });
        const reds = [];
        for (let frame = 0; frame < 12; frame++) {
          Object.assign(stage.camera, { position: [frame / 7, 0, 5], lookAt: [frame / 7, 0, 0] });
          reds.push((await stage.frame({ view: 'lit', ...withEffects(stage, { antiAliasing: true }) }))(0, 1 / 16)[0]);
        }
        edges.push(reds.slice(8));
      }
      expect(edges[1]).toEqual(near(edges[0], 4));
      expect(Math.min(...edges[0])).toBeGreaterThan(50);
    },
  );

  test.each([1, 0.5])('an edge of opacity %s that stands still stays smooth', async (opacity) => {
    const stage = createStage(shared.engine, { background: 'transparent' });
    // Its edge halves column 8.
    stage.add(square(), film(RED, opacity), { position: [1 / 16 - 1, 0, 0] });
    const alphas = [];
    for (let frame = 0; frame < 16; frame++)
      alphas.push((await stage.frame({ view: 'lit', ...withEffects(stage, { antiAliasing: true }) }))(1 / 16, 0, 4)[3]);
    for (const alpha of alphas.slice(10)) expect(Math.abs(alpha / 255 / opacity - 0.5)).toBeLessThan(0.12);
  });
});

test('a solid blended surface hides the rain behind it, as an opaque one does', async () => {
  const wetness = [];
  for (const material of [{}, film(BLACK, 1), film(BLACK, 0.5), film(BLACK, 0)]) {
    const surroundings = { environment: [0.1, 0.1, 0.1], background: BLACK, rain: { density: 200 } };
    const stage = createStage(shared.engine, surroundings);
    Object.assign(stage.camera, { projection: 'perspective', ev100: -3 });
    stage.add(square(), { baseColor: BLACK, unlit: true, ...material }, { position: [0, 0, 4] });
    const pixels = pixelsOf(await stage.look('lit', withEffects(stage, { rain: { distance: 3 } })));
    wetness.push(pixels.reduce((sum, [red]) => sum + red, 0));
  }
  const [opaque, solid, half, clear] = wetness;
  expect(solid).toBeCloseTo(opaque, -1);
  expect([half > 1.1 * solid, clear > 1.1 * half]).toEqual([true, true]);
});

test("a solid blended surface hides the fog's glow behind it, and not that in front", async () => {
  const shown = [];
  for (const material of [{ baseColor: BLACK, unlit: true }, film(BLACK, 1)]) {
    const stage = createStage(shared.engine, { fog: { density: 0.1 } });
    stage.scene.addLight({ type: 'point', position: [0.5, 0, 2], color: GREEN, intensity: 10, range: 1.9 });
    stage.scene.addLight({ type: 'point', position: [0.5, 0, -2], color: RED, intensity: 10, range: 1.9 });
    stage.add(square(), material);
    shown.push((await stage.look('lit', withEffects(stage, { volumetricFog: true })))());
  }
  expect(shown[0][1]).toBeGreaterThan(50);
  expect(shown[1]).toEqual(near([0, shown[0][1], 0]));
});

describe('the tone map', () => {
  const COLOR = [0.9, 0.5, 0.02];

  test.each([
    ['unlit', { baseColor: COLOR, unlit: true }],
    ['blended unlit', film(COLOR, 0.5)],
    ['lit', { baseColor: BLACK, metallic: 1, emissive: COLOR }],
  ])('leaves no fringe around a surface that is %s', async (kind, material) => {
    const stage = createStage(shared.engine, { background: 'transparent' });
    stage.add(shapes.sphere({ radius: 0.6, segments: 12 }), material);
    const effects = { antiAliasing: true, bloom: { strength: 0.2 }, toneMap: { curve: 'agx' } };
    const at = await stage.look('lit', withEffects(stage, effects));
    const covered = pixelsOf(at).filter((pixel) => pixel[3] > 0);
    const color = kind === 'lit' ? near(at()) : bytesOf(COLOR);
    expect(new Set(covered.map((pixel) => pixel[3])).size).toBeGreaterThan(5);
    expect(covered.map((pixel) => pixel.slice(0, 3))).toEqual(covered.map(() => color));
  });

  test('maps a lit blended surface over an unlit one', async () => {
    const stage = createStage(shared.engine);
    const lit = { baseColor: BLACK, metallic: 1, emissive: COLOR };
    stage.add(square(), { unlit: true }, { position: [0, 0, -1] });
    stage.add(square(), lit, { position: [-1, 0, 0] });
    stage.add(square(), { ...lit, alphaMode: 'blend' }, { position: [1, 0, 0] });
    const at = await stage.look('lit', withEffects(stage, { toneMap: { curve: 'agx' } }));
    expect(at(0.5)).toEqual(near(at(-0.5)));
  });

  test('follows ACES, whose sRGB output shows middle grey at a tenth of white', async () => {
    const stage = createStage(shared.engine);
    const grey = 0.18 * 0.6 * WHITE_NITS;
    stage.add(square(), { baseColor: BLACK, metallic: 1, emissive: [grey, grey, grey] });
    // The reference transform gives 4.8 nits, between a black of 0.02 and a white of 48.
    const shown = (4.8 - 0.02) / (48 - 0.02);
    const at = await stage.look('lit', withEffects(stage, { toneMap: { curve: 'aces' } }));
    expect(at()).toEqual(bytesOf([shown, shown, shown], 3));
  });
});
