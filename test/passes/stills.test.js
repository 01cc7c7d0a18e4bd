import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createEngine, shapes } from 'frameplan';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../scripts/scratch.js';
import { failure } from '../support/common.js';
import { createStage, near, paint, shareEngine, square, toSrgb } from '../support/flat-stage.js';
import { MATTE, measure, WHITE_NITS, within } from '../support/photometer.js';
import { radianceFile } from '../support/radiance-file.js';

const shared = shareEngine();

describe('stills', () => {
  /** Every effect has work in it, and its texture is twice the smallest ring. */
  function setScene(engine) {
    const sun = { direction: [1, 2, 1], illuminance: 1 };
    const scene = engine.createScene({ sun, fog: { density: 0.05 }, rain: { density: 0.5 } });
    const texture = engine.createTexture(paint(1024, 512, (x, y) => [x / 4, y / 2, 90]));
    const material = engine.createMaterial({ baseColorMap: texture, roughness: 0.3 });
    const box = scene.add({ mesh: engine.createMesh(shapes.box()), material, position: [0, 0.5, 0] });
    scene.add({ mesh: engine.createMesh(shapes.plane({ size: [9, 9] })), material });
    scene.addLight({ type: 'spot', position: [-1, 3, 0], intensity: 30 });
    const camera = scene.addCamera({ position: [2, 1.5, 3] });
    const effects = { antiAliasing: { frames: 3 }, shadows: { size: 128 }, spotShadows: { size: 64 } };
    return { box, shot: { scene, camera, size: [32, 24], quality: 'low', effects } };
  }

  test('the bytes do not depend on the engine, or on what was rendered before', { timeout: 180_000 }, async () => {
    const options = { workers: 1, framesInFlight: 1, uploadRingMiB: 1, asyncCompute: false, aliasing: false };
    const other = await createEngine(options);
    onTestFinished(() => other.dispose());
    const { pixels } = await other.render(setScene(other).shot);
    expect(new Set(pixels).size).toBeGreaterThan(100);

    const { engine } = shared;
    const { box, shot } = setScene(engine);
    const far = shot.scene.addCamera({ position: [1e6, 0, 0] });
    box.set({ position: [1, 1, 0] });
    await engine.frame({ ...shot, deltaTime: 0 });
    await engine.frame({ ...shot, camera: far, deltaTime: 0 });
    box.set({ position: [0, 0.5, 0] });
    const stills = [engine.render({ ...shot, size: [9, 40] }), engine.render(shot), engine.render(shot)];
    box.remove();
    const [, first, second] = await Promise.all(stills);
    expect(first.pixels).toEqual(pixels);
    expect(second.pixels).toEqual(pixels);
    expect(shot.scene.time).toBe(0);
  });

  test.each([10, 1000, 50_000])('the edge of a surface of %i nits is as bright as it is covered', async (nits) => {
    const pictureOver = async (background) => {
      const { scene, camera, add } = createStage(shared.engine, { environment: [0, 0, 0], background });
      const place = { scale: [0.6, 0.6, 1], rotation: [0, 0, 0.04, 1] };
      add(square(), { baseColor: [0, 0, 0], emissive: [nits, nits, nits] }, place);
      return (await shared.engine.render({ scene, camera, size: [48, 48], effects: { bloom: false } })).pixels;
    };
    const [black, clear] = [await pictureOver([0, 0, 0]), await pictureOver('transparent')];
    const excess = (pixel) => black[pixel * 4] - toSrgb((clear[pixel * 4 + 3] + 2) / 255);
    expect(black[(24 * 48 + 24) * 4]).toBeGreaterThan(240);
    expect(Math.max(...Array.from({ length: 48 * 48 }, (_, pixel) => excess(pixel)))).toBeLessThan(3);
  });

  test('on a transparent background, alpha is coverage and an edge keeps its colour', async () => {
    const stage = createStage(shared.engine, { environment: [0, 0, 1], background: 'transparent' });
    // Its right edge halves the column of pixels from x = 0 to 0.125.
    stage.add(square(), { baseColor: [0.5, 0.2, 0], unlit: true }, { position: [0.0625 - 1, 0, 0], scale: [1, 2, 1] });
    const still = await shared.engine.render({
      ...stage.shot,
      effects: { ...stage.shot.effects, antiAliasing: { frames: 16 } },
    });
    const at = (x) => [...still.pixels.subarray((8 * 16 + x) * 4, (8 * 16 + x + 1) * 4)];
    const color = near([0.5, 0.2, 0].map(toSrgb));
    expect([at(3), at(8), at(12)]).toEqual([
      [...color, 255],
      [...color, ...near([128], 16)],
      [0, 0, 0, 0],
    ]);
    expect(
      new Uint8Array(
        await sharp(await still.toPng())
          .raw()
          .toBuffer(),
      ),
    ).toEqual(still.pixels);

    const folder = scratchFolder();
    await expect(still.save(join(folder, 'a.GIF'))).rejects.toEqual(failure('BAD_ARGUMENT', /format of .*a\.GIF/));
    await expect(still.save(join(folder, 'missing', 'a.png'))).rejects.toEqual(failure('WRITE_FAILED', /missing/));
    await still.save(join(folder, 'a.jpg.png'));
    expect(readdirSync(folder)).toEqual(['a.jpg.png']);
  });

  test('a plain background appears as it is given, whatever the exposure and the effects', async () => {
    const stage = createStage(shared.engine, { environment: [9, 9, 9], background: [1, 0.2, 0] });
    stage.camera.ev100 = 7;
    const picture = await stage.look('lit', { effects: { antiAliasing: { frames: 2 } } });
    expect(picture(0, 0, 4)).toEqual([255, Math.round(toSrgb(0.2)), 0, 255]);
  });
});

describe('environments', () => {
  async function load(bytes) {
    const environment = await shared.engine.loadEnvironment(bytes);
    onTestFinished(() => environment.dispose());
    return environment;
  }

  test('an .hdr sky of 40 nits lights a white sphere by the share of it that each point sees', async () => {
    const environment = await load(radianceFile(16, 8, (_, y) => (y < 4 ? [40, 40, 40] : [0, 0, 0])));
    const stage = createStage(shared.engine, { environment });
    stage.add(shapes.sphere({ radius: 1, segments: 32 }), MATTE);
    const nits = await measure(shared.engine, stage, { size: [15, 15] });
    for (const y of [2, 5, 7, 10]) expect(nits(7, y)).toEqual(within(20 * (1 + (7 - y) / 7.5), 0.03));
  });

  test('an ordinary image is sRGB, with -z in its middle and +x to the right of that, and it can be turned', async () => {
    const colors = { back: [255, 255, 0], left: [0, 0, 255], ahead: [128, 128, 128], right: [255, 0, 0] };
    const columns = Object.values(colors);
    const pixels = Array.from({ length: 32 * 16 }, (_, at) => columns[Math.round((at % 32) / 8) % 4]).flat();
    const png = await sharp(Uint8Array.from(pixels), { raw: { width: 32, height: 16, channels: 3 } })
      .png()
      .toBuffer();
    const stage = createStage(shared.engine, { environment: await load(png), environmentIntensity: WHITE_NITS });
    const seen = async (lookAt) => {
      Object.assign(stage.camera, { position: [0, 0, 0], lookAt, projection: 'perspective', fov: 5 });
      return (await stage.look('lit'))();
    };
    expect(await seen([0, 0, -1])).toEqual(near(colors.ahead));
    expect(await seen([1, 0, 0])).toEqual(near(colors.right));
    expect(await seen([0, 0, 1])).toEqual(near(colors.back));
    // Anticlockwise from above, as an object turns.
    stage.scene.set({ environmentRotation: 90 });
    expect(await seen([0, 0, -1])).toEqual(near(colors.right));
  });

  /** In nits, for each channel, of a file of one colour. */
  async function backdropOf(stored, header, environmentIntensity = 1) {
    const environment = await load(radianceFile(16, 8, () => stored, header));
    const stage = createStage(shared.engine, { environment, environmentIntensity });
    const nits = await measure(shared.engine, stage, { size: [3, 3] });
    return [0, 1, 2].map((part) => nits(1, 1, part));
  }

  test.each([
    ['exposures, which multiply', 'EXPOSURE=2\nEXPOSURE= 4.0e+00', [320, 160, 80], [40, 20, 10]],
    ['a colour correction', 'COLORCORR=2 1 0.5', [80, 20, 5], [40, 20, 10]],
    ['zeros for what is unknown', 'EXPOSURE=0\nGAMMA=1\nPRIMARIES=0 0 0 0 0 0 0 0', [40, 20, 10], [40, 20, 10]],
    ['the headers of its sources', 'pfilt\n\tEXPOSURE=8\n'.repeat(20).trimEnd(), [40, 20, 10], [40, 20, 10]],
    // By the matrix of ITU-R BT.2407.
    ['Rec. 2020', 'PRIMARIES=0.708 0.292 0.17 0.797 0.131 0.046 0.3127 0.329', [32, 24, 16], [37.87, 23.07, 14.91]],
  ])('a .hdr file with %s has the radiance that its header says', async (_, header, stored, right) => {
    expect(await backdropOf(stored, header)).toEqual(right.map((nits) => within(nits, 0.03)));
  });

  test.each(['FORMAT=32-bit_rle_xyze', 'GAMMA=2.2', 'EXPOSURE=bright', 'EXPOSURE=-1', 'PRIMARIES=1 1 1 1 1 1 1 1'])(
    'a .hdr file with %s is refused by that name',
    async (header) => {
      const refused = shared.engine.loadEnvironment(radianceFile(16, 8, () => [1, 1, 1], header));
      await expect(refused).rejects.toEqual(failure('BAD_ARGUMENT', new RegExp(`its ${header.split('=')[0]}`)));
    },
  );

  test.each([-28, 20, 60])('a .hdr file that is 2 ** %i times as bright loses nothing', async (stops) => {
    const stored = [40, 20, 10].map((nits) => nits * 2 ** stops);
    expect(await backdropOf(stored, undefined, 2 ** -stops)).toEqual([40, 20, 10].map((nits) => within(nits, 0.03)));
  });

  test('one texel of any brightness leaves the rest of a backdrop as it is', async () => {
    const file = radianceFile(32, 16, (x, y) => Array(3).fill(x === 0 && y === 1 ? 2 ** 80 : 40));
    const stage = createStage(shared.engine, { environment: await load(file) });
    Object.assign(stage.camera, { position: [0, 0, 0], lookAt: [0, 0, -1], projection: 'perspective', fov: 1 });
    expect((await measure(shared.engine, stage, { size: [3, 3] }))(1, 1)).toEqual(within(40, 0.03));
  });

  test.each([128, 256, 700])('a backdrop %i texels wide shows stripes of two texels in full', async (width) => {
    const pixels = Uint8Array.from({ length: (width * width * 3) / 2 }, (_, at) => ((at / 3) & 2 ? 255 : 0));
    const png = await sharp(pixels, { raw: { width, height: width / 2, channels: 3 } })
      .png()
      .toBuffer();
    const stage = createStage(shared.engine, { environment: await load(png), environmentIntensity: 40 });
    Object.assign(stage.camera, {
      position: [0, 0, 0],
      lookAt: [0, 0, -1],
      projection: 'perspective',
      fov: 1440 / width,
    });
    const nits = await measure(shared.engine, stage, { size: [32, 32] });
    const row = Array.from({ length: 32 }, (_, x) => nits(x, 16));
    expect(Math.min(...row)).toBeLessThan(1);
    expect(Math.max(...row)).toEqual(within(40, 0.03));
  });

  test('a small file that claims a huge image is refused by its header', async () => {
    const radiance = (size) => Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n${size}\n\x02\x02`);
    const jpeg = await sharp({ create: { width: 1, height: 1, channels: 3, background: 'red' } })
      .jpeg()
      .toBuffer();
    const frameHeader = jpeg.indexOf(Buffer.of(0xff, 0xc0));
    for (const side of [5, 7]) jpeg.writeUInt16BE(60_000, frameHeader + side);
    for (const [file, problem] of [
      [radiance('-Y 60000 +X 60000'), /60000x60000, and the limit is 536870912 pixels/],
      [radiance('-Y 16000 +X 32000'), /cut short/],
      [jpeg, /60000x60000, and the limit is 268435456 pixels/],
    ])
      await expect(shared.engine.loadEnvironment(file)).rejects.toEqual(failure('BAD_ARGUMENT', problem));
  });

  test('a file that is cut short, missing or no image is refused, as is a disposed environment', async () => {
    const whole = radianceFile(16, 8, () => [1, 1, 1]);
    for (const file of [whole.subarray(0, -3), whole.subarray(0, 20), new Uint8Array(0), 'missing.hdr'])
      await expect(shared.engine.loadEnvironment(file)).rejects.toMatchObject({ code: 'BAD_ARGUMENT' });
    const environment = await load(whole);
    const stage = createStage(shared.engine, { environment });
    environment.dispose();
    await expect(stage.look('lit')).rejects.toMatchObject({ code: 'STALE_HANDLE' });
  });
});
