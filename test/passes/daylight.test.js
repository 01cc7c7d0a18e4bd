import { describe, expect, test, vi } from 'vitest';
import { createStage, SIZE, shareEngine, square } from '../support/flat-stage.js';
import { MATTE, matteResponse, measure, within } from '../support/photometer.js';

const shared = shareEngine();
const MIDDLE = SIZE / 2;
const FACING_UP = { rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] };

/** An azimuth of 0 is along -z. */
function towards(elevation, azimuth = 0) {
  const [rise, turn] = [elevation, azimuth].map((degrees) => (degrees * Math.PI) / 180);
  return [Math.sin(turn) * Math.cos(rise), Math.sin(rise), -Math.cos(turn) * Math.cos(rise)];
}

const colorAt = (meter, x = MIDDLE, y = MIDDLE) => [0, 1, 2].map((channel) => meter(x, y, channel));
const luminanceOf = ([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue;

function createOutdoors(options = {}) {
  const stage = createStage(shared.engine, { environment: undefined, sky: 'daylight', ...options });
  stage.camera.ev100 = 12;
  const read = () => measure(shared.engine, stage);
  const look = async (lookAt, position = [0, 0, 0]) => {
    Object.assign(stage.camera, { position, lookAt });
    return colorAt(await read());
  };
  return { ...stage, read, look };
}

/** A white floor, and its nits in each channel. */
function createFloor(options) {
  const stage = createOutdoors(options);
  stage.add(square(), MATTE, FACING_UP);
  return { ...stage, nits: () => stage.look([0, 0, 0], [0, 5, 0]) };
}

describe('the sun', () => {
  /** The vertical optical depths of the air, times the air mass of Kasten and Young, 1989. */
  function expectedLux(elevation) {
    const mass = 1 / (Math.sin((elevation * Math.PI) / 180) + 0.50572 * (elevation + 6.07995) ** -1.6364);
    return [0.11, 0.151, 0.2675].map((depth) => 128_000 * Math.exp(-depth * mass));
  }

  test.each([90, 40, 15])('at %i degrees is as strong and as red as the air leaves it', async (elevation) => {
    const direction = towards(elevation);
    const floor = createFloor({ environmentIntensity: 0, sun: { direction } });
    const response = matteResponse([0, 1, 0], direction, [0, 1, 0]);
    expect(await floor.nits()).toEqual(expectedLux(elevation).map((lux) => within(lux * response, 0.04)));
  });

  test('keeps the strength and colour that are given, but does not shine through the Earth', async () => {
    const sun = { direction: towards(30), illuminance: 5000, color: [1, 0.5, 1] };
    const stage = createOutdoors({ environmentIntensity: 0, sun: { ...sun, direction: towards(30, 180) } });
    stage.add(square(), MATTE);
    const nits = 5000 * matteResponse([0, 0, 1], towards(30, 180), [0, 0, 1]);
    expect(colorAt(await stage.read())).toEqual([within(nits, 0.02), within(nits / 2, 0.02), within(nits, 0.02)]);
    const levels = [];
    for (const elevation of [0.5, 0.05, -0.01]) {
      stage.scene.set({ sun: { ...sun, direction: towards(elevation, 180) } });
      levels.push(colorAt(await stage.read())[0]);
    }
    expect(levels[1]).toBeGreaterThan(0);
    expect(levels[1]).toBeLessThan(levels[0] / 30);
    expect(levels[2]).toBe(0);
  });

  test('shines by default, shows as a disc, and goes with its sky', async () => {
    const floor = createFloor();
    expect(luminanceOf(await floor.nits())).toBeGreaterThan(15_000);
    floor.scene.set({ sun: { direction: towards(20) } });
    const eye = [0, 1, 0];
    const disc = await floor.look(
      towards(20).map((part, axis) => part + eye[axis]),
      eye,
    );
    expect(luminanceOf(disc)).toBeGreaterThan(1e7);
    floor.scene.set({ environment: [0, 0, 0] });
    expect(await floor.nits()).toEqual([0, 0, 0]);
  });
});

describe('the sky', () => {
  // The usual figures for a clear sky: by day, at sunset, and at the end of civil twilight.
  test.each([
    [60, 12_000],
    [0, 730],
    [-6, 3.4],
  ])('with the sun at %i degrees gives about %f lux', async (elevation, lux) => {
    const floor = createFloor({ sun: { direction: towards(elevation), illuminance: 0 } });
    floor.camera.ev100 = Math.log2(lux);
    expect(Math.abs(Math.log2((Math.PI * luminanceOf(await floor.nits())) / lux))).toBeLessThan(1);
  });

  test('lights a surface by what it shows, from the side that the sun is on', async () => {
    const stage = createOutdoors({ sun: { direction: towards(10, 120), illuminance: 0, disc: 0 } });
    // One wide picture holds 96% of the cosine lobe.
    const [size, reach] = [96, 5];
    const fov = (Math.atan(reach) * 360) / Math.PI;
    Object.assign(stage.camera, { projection: 'perspective', fov, position: [0, 0, 0], lookAt: [1, 0, 0] });
    const seen = await measure(shared.engine, stage, { size: [size, size] });
    let [sum, total] = [0, 0];
    for (let at = 0; at < size * size; at++) {
      const [x, y] = [at % size, Math.floor(at / size)];
      const weight = (1 + ((2 * reach) / size) ** 2 * Math.hypot(x + 0.5 - size / 2, y + 0.5 - size / 2) ** 2) ** -2;
      sum += seen(x, y, 1) * weight;
      total += weight;
    }
    stage.add(square(), MATTE, { rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] });
    stage.camera.projection = 'orthographic';
    expect((await stage.look([0, 0, 0], [5, 0, 0]))[1]).toEqual(within(sum / total, 0.06));
  });

  test('is blue at noon, red towards a setting sun, faintly blue at night, and has no edge at the horizon', async () => {
    const stage = createOutdoors({ sun: { direction: towards(60) } });
    const blueOverRed = ([red, , blue]) => blue / red;
    expect(blueOverRed(await stage.look(towards(40, 180)))).toBeGreaterThan(2.5);
    expect(await stage.look(towards(-0.1, 90))).toEqual(
      (await stage.look(towards(0.1, 90))).map((nits) => within(nits, 0.04)),
    );
    stage.scene.set({ sun: { direction: towards(1) } });
    expect(blueOverRed(await stage.look(towards(1, 10)))).toBeLessThan(0.3);
    stage.scene.set({ sun: { direction: towards(-40) } });
    stage.camera.ev100 = -4;
    const night = await stage.look(towards(3));
    expect(blueOverRed(night)).toBeGreaterThan(2);
    expect(Math.log10(luminanceOf(night))).toBeCloseTo(-2, 0);
  });

  test('veils a black wall by distance, and colours fog', async () => {
    const stage = createOutdoors();
    stage.camera.far = 20_000;
    const haze = await stage.look([0, 0, -1]);
    stage.add(square(), { baseColor: [0, 0, 0], unlit: true });
    const veiled = (perKilometre, at) => within(haze[at] * (1 - Math.exp(-10 * perKilometre)), 0.02);
    expect(await stage.look([0, 0, 0], [0, 0, 10_000])).toEqual([0.0206, 0.0287, 0.0494].map(veiled));
    stage.scene.set({ fog: { density: 0.1 } });
    expect(await stage.look([0, 0, 0], [0, 0, 10])).toEqual([0.1, 0.1, 0.1].map(veiled));
  });

  test('follows a moving sun with one plan, and is not computed again while the sun rests', async () => {
    const { scene, shot, frame } = createOutdoors();
    const lit = async () => (await frame({ view: 'lit' })).pixels;
    const passesOf = async () => Object.keys((await (await shared.engine.frame(shot)).done).passMs);
    await lit();
    const compile = vi.spyOn(shared.engine.renderer.parts.plans, 'compile');
    for (const elevation of [40, 20]) {
      scene.set({ sun: { direction: towards(elevation, 50) } });
      await lit();
    }
    const kept = await lit();
    expect(compile).not.toHaveBeenCalled();
    expect(kept).toEqual((await shared.engine.render(shot)).pixels);
    expect(await passesOf()).not.toContain('sky view');
    scene.set({ sun: { direction: towards(21) } });
    expect(await passesOf()).toContain('sky view');
  });

  test('refuses an unknown name, and a sun with no strength under any other', () => {
    const { scene } = createStage(shared.engine);
    expect(() => scene.set({ sky: 'day' })).toThrow(/sky must be 'daylight' or/);
    expect(() => scene.set({ sun: { direction: [0, 1, 0] } })).toThrow(/needs an illuminance/);
    expect(() => scene.set({ sky: 'daylight', environment: 'studio' })).toThrow(/not both/);
  });
});

test.each([3600, 2 ** 15, 2 ** 24])('clouds drift evenly through %i seconds', async (seconds) => {
  const sky = { zenith: [0, 0, 0], horizon: [1, 1, 1], clouds: 0.5 };
  const stage = createStage(shared.engine, { environment: undefined, sky });
  Object.assign(stage.camera, { projection: 'perspective', lookAt: [0, 5, 0] });
  await shared.engine.frame({ ...stage.shot, deltaTime: seconds - 0.5 });
  const pictures = [];
  for (let step = 0; step < 5; step++) pictures.push((await measure(shared.engine, stage, { deltaTime: 0.25 })).all());
  const changes = pictures.slice(1).map((now, step) => Math.hypot(...now.map((nits, at) => nits - pictures[step][at])));
  expect(changes).toEqual(changes.map(() => within(changes[0], 0.25)));
  expect(changes[0]).toBeGreaterThan(0.002);
});
