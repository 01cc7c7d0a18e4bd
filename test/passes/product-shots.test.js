import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createImage, shapes } from 'frameplan';
import sharp from 'sharp';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { describe, expect, test, vi } from 'vitest';
import { isTracing, phaseOf } from '../../dist/engine/renderer/jobs/jitter.js';
import { scratchFolder } from '../scripts/scratch.js';
import { failure } from '../support/common.js';
import { createStage, near, shareEngine, square, toSrgb } from '../support/flat-stage.js';
import { WHITE_NITS, within } from '../support/photometer.js';
import { leaveScopeOf } from '../support/using.ts';

const shared = shareEngine();
const FLOAT = 1015;

/** A stage whose top half glows with these multiples of white. */
function glowing(whites, background = 'transparent') {
  const stage = createStage(shared.engine, { background });
  stage.add(
    square(),
    { baseColor: [0, 0, 0], emissive: whites.map((each) => each * WHITE_NITS) },
    { position: [0, 1, 0] },
  );
  return (options) => shared.engine.render({ ...stage.shot, size: [16, 40], ...options });
}

describe('files', () => {
  test('the extension chooses JPEG, over white, or WebP, with alpha', async () => {
    const [still, folder] = [await glowing([0.5, 0.125, 0])(), scratchFolder()];
    const color = near([toSrgb(0.5), toSrgb(0.125), 0, 255], 4);
    for (const [name, format, behind] of [
      ['a.JPG', 'jpeg', 255],
      ['a.webp', 'webp', 0],
    ]) {
      await still.save(join(folder, name));
      const file = sharp(readFileSync(join(folder, name)));
      const pixels = await file.ensureAlpha().raw().toBuffer();
      expect([(await file.metadata()).format, [...pixels.subarray(0, 4)], pixels.at(-1)]).toEqual([
        format,
        color,
        behind,
      ]);
      if (behind) expect(pixels.at(-2)).toBe(255);
    }
    await expect(still.encode('jpeg', { quality: 0 })).rejects.toEqual(failure('BAD_ARGUMENT', /quality/));
  });

  test('EXR has the light past white, over the background, from the top', async () => {
    const render = glowing([8, 0.5, 0.001], [0.25, 0, 1]);
    const bytes = await (await render({ effects: { toneMap: true, bloom: false } })).encode('exr');
    const { width, height, data } = new EXRLoader().setDataType(FLOAT).parse(new Uint8Array(bytes).buffer);
    // This reader gives the rows from the bottom.
    expect([width, height, ...data.subarray(0, 4)]).toEqual([16, 40, 0.25, 0, 1, 1]);
    expect([...data.subarray(-4)]).toEqual([within(8, 0.02), within(0.5, 0.02), within(0.001, 0.05), 1]);
    await expect((await render({ hdr: false })).encode('exr')).rejects.toEqual(failure('BAD_ARGUMENT', /hdr: true/));
  });

  test('a 16-bit PNG has what lies between the steps of 8 bits, and the overlay', async () => {
    const overlay = await shared.engine.createOverlay();
    overlay.rect(1, 0, 1, 1, { color: [0, 0, 1] });
    const still = await glowing([0.5, 0.25, 0.125])({
      bitDepth: 16,
      overlay,
      effects: { bloom: false, toneMap: false, antiAliasing: false, reflections: false },
    });
    const file = await sharp(await still.toPng())
      .toColourspace('rgb16')
      .raw({ depth: 'ushort' })
      .toBuffer();
    const channels = new Uint16Array(new Uint8Array(file).buffer);
    const glow = [0.5, 0.25, 0.125].map((linear) => toSrgb(linear) * 257);
    expect([...channels.subarray(0, 8)]).toEqual([...near(glow, 32), 65535, 0, 0, 65535, 65535]);
    expect(channels.at(-1)).toBe(0);
  });
});

describe('samples', () => {
  test.each([
    [3, 3],
    [10, 4],
    [16, 4],
    [34, 9],
  ])('%i take each phase once, and the %i that trace have the first phases', (frames, traces) => {
    const upTo = (length) => Array.from({ length }, (_, at) => at);
    for (const isAutoExposed of [false, true]) {
      const still = { isStill: true, effects: { antiAliasing: { frames } }, pose: { isAutoExposed } };
      const samples = upTo(frames).map((at) => ({ ...still, age: at + Number(isAutoExposed) }));
      expect(samples.map(phaseOf).sort((a, b) => a - b)).toEqual(upTo(frames));
      expect(samples.filter(isTracing).map(phaseOf)).toEqual(upTo(traces));
      expect([{ ...still, age: 0 }, samples[0]].every(isTracing)).toBe(true);
    }
  });

  test('those that share a frame give the picture that a frame each gives', async () => {
    const { engine } = shared;
    const { scene, shot, add } = createStage(engine, {
      environment: 'studio',
      sun: { direction: [1, 1, 2], illuminance: 2 },
    });
    add(square(), { roughness: 0.3 }, { position: [0, 0, -1] });
    add(shapes.box(), { baseColor: [1, 0, 0] }, { rotation: [0.2, 0.3, 0, 1] });
    scene.addLight({ type: 'point', position: [0.5, 0.5, 1], intensity: 1, range: 3, castShadow: false });
    const options = {
      ...shot,
      effects: {
        antiAliasing: { frames: 34 },
        shadows: { size: 64 },
        bouncedLight: { steps: 4 },
        ambientOcclusion: true,
      },
    };
    const joined = await engine.render(options);
    scene.addPass({ name: 'nothing', before: 'tone map', declare() {} });
    const apart = await engine.render(options);
    expect([joined, apart].map(({ reports }) => reports.filter(({ drawCalls }) => drawCalls > 0).length)).toEqual([
      2, 34,
    ]);
    expect(joined.pixels).toEqual(apart.pixels);
  });
});

describe('a ground', () => {
  /** The alpha along the floor's x axis, under a level square of side 1 at height 1. The camera looks under it. */
  async function shadowOf(surroundings, material = {}) {
    const ground = { position: [0, 3, 0], radius: 4 };
    const { camera, shot, add } = createStage(shared.engine, { background: 'transparent', ground, ...surroundings });
    add(shapes.plane({ size: [1, 1] }), material, { position: [0, 4, 0] });
    Object.assign(camera, { position: [0, 5, 5], lookAt: [0, 3, 0], height: 8.25 });
    const { pixels } = await shared.engine.render({ ...shot, size: [33, 33] });
    return (x) => [...pixels.subarray((16 * 33 + 16 + x * 4) * 4).subarray(0, 4)];
  }

  test('takes about the form factor of a caster from an even sky, and nothing past its radius', async () => {
    const at = await shadowOf({ environment: [1, 1, 1] });
    const formFactor = (x) => {
      let sum = 0;
      for (let u = -0.45; u < 0.5; u += 0.1)
        for (let v = -0.45; v < 0.5; v += 0.1) sum += 0.01 / Math.PI / (1 + (u - x) ** 2 + v * v) ** 2;
      return sum;
    };
    for (const x of [0, 1, -1]) expect(at(x)).toEqual([0, 0, 0, ...near([255 * formFactor(x)], 12)]);
    expect(at(4)).toEqual([0, 0, 0, 0]);
  });

  test("shows the sun's shadow where it falls, on a colour too", async () => {
    const ground = { position: [0, 3, 0], radius: 4, opacity: 0.5 };
    const at = await shadowOf({ sun: { direction: [1, 1, 0], illuminance: 1 }, background: [1, 1, 1], ground });
    expect([at(-1)[0], at(0)[0], at(1)[0]]).toEqual([...near([toSrgb(0.5)]), 255, 255]);
  });

  test.each([
    [{ alphaMode: 'blend', opacity: 0.5 }, 0.5],
    // At 45 degrees it reflects 4%.
    [{ transmission: 1, baseColor: [0.25, 0.25, 0.25] }, 1 - 0.25 * 0.96],
    [{ transmission: 1 }, 0.04],
  ])('%j takes its share of the light', async (material, share) => {
    const sunlit = await shadowOf({ sun: { direction: [1, 1, 0], illuminance: 1 } }, material);
    expect([sunlit(-1)[3], sunlit(1)[3]]).toEqual([...near([255 * share], 3), 0]);
    const sky = { environment: [1, 1, 1] };
    const [own, solid] = [await shadowOf(sky, material), await shadowOf(sky)];
    expect([own(0)[3]]).toEqual(near([solid(0)[3] * share], 3));
  });

  test('leaves the sky its own occlusion', async () => {
    const { scene, camera, shot, add } = createStage(shared.engine, {
      background: 'transparent',
      environment: [1, 1, 1],
    });
    for (const height of [0.1, 0.6]) add(shapes.plane({ size: [2, 2] }), {}, { position: [0, height, 0] });
    Object.assign(camera, { position: [0, 1.6, 5], lookAt: [0, 0.1, 0], height: 4 });
    const look = async (ground, skyOcclusion) => {
      scene.set({ ground });
      const { pixels } = await shared.engine.render({
        ...shot,
        size: [33, 33],
        effects: { ...shot.effects, skyOcclusion },
      });
      return { covered: pixels[(16 * 33 + 16) * 4], shadow: pixels[(17 * 33 + 26) * 4 + 3] };
    };
    const sky = { distance: 8, size: 128 };
    const [both, skyAlone, groundAlone] = [
      await look({ radius: 4 }, sky),
      await look(null, sky),
      await look({ radius: 4 }, false),
    ];
    expect(both).toEqual({ covered: skyAlone.covered, shadow: groundAlone.shadow });
    expect(both.covered).toBeLessThan(groundAlone.covered - 30);
    expect(both.shadow).toBeGreaterThan(skyAlone.shadow + 10);
  });
});

// It ends the file's engine, so it comes last.
test('`await using` disposes of an engine and of all that it makes', async () => {
  const { engine } = shared;
  const scene = engine.createScene();
  const atlas = engine.createAtlas({ width: 1, height: 1, pages: 1 });
  const made = [
    scene.createGroup(),
    scene,
    engine.createMesh(shapes.box()),
    engine.createMaterial(),
    engine.createModel({ nodes: [{}] }),
    engine.createRenderTarget({ width: 1, height: 1 }),
    atlas.stream(createImage({ width: 1, height: 1, pixels: new Uint8Array(4) })),
    atlas,
    await engine.loadSurface(new URL('../support/shaders/upper-half.glsl', import.meta.url)),
    await engine.createOverlay(),
    engine,
  ];
  for (const each of made) {
    const dispose = vi.spyOn(each, 'dispose');
    await leaveScopeOf(each);
    expect(dispose).toHaveBeenCalledOnce();
  }
  expect(() => engine.createScene()).toThrow(failure('DISPOSED'));
});
