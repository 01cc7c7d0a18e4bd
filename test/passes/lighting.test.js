// Every expected value is computed here, from the scene's geometry and the units.
import { shapes } from 'frameplan';
import { describe, expect, test } from 'vitest';
import { createStage, shareEngine, square, toSrgb } from '../support/flat-stage.js';
import { dot, floorPointAt, MATTE, matteResponse, measure, minus, unit, within } from '../support/photometer.js';

const shared = shareEngine();
const [UP, FRONT] = [
  [0, 1, 0],
  [0, 0, 1],
];
const HEAD_ON = matteResponse(FRONT, FRONT, FRONT);
/** The middle pixel of this size is the middle of the picture. */
const ODD = { size: [15, 15] };

function setStage(options) {
  const stage = createStage(shared.engine, options);
  return { ...stage, measure: (more) => measure(shared.engine, stage, more) };
}

/** A matte floor, seen in perspective. `pixels` are those that show it, with their places. */
function setFloor(size, options, material = MATTE) {
  const stage = setStage(options);
  const view = { projection: 'perspective', position: [0, 4, 6], lookAt: [0, 0, -2], fov: 45, far: 200 };
  Object.assign(stage.camera, view);
  stage.shot.size = size;
  stage.add(shapes.plane({ size: [400, 400] }), material);
  const pixels = Array.from({ length: size[0] * size[1] }, (_, at) => [at % size[0], Math.floor(at / size[0])])
    .map(([x, y]) => ({ x, y, point: floorPointAt(view, size, x, y) }))
    .filter(({ point }) => point?.[2] > -50)
    .map((pixel) => ({ ...pixel, toEye: unit(minus(view.position, pixel.point)) }));
  return { ...stage, pixels };
}

/** The falloff that KHR_lights_punctual recommends for a cone, and a window that ends the light at its range. */
function luxFrom({ position, intensity, range, cone, direction }, point) {
  const distance = Math.hypot(position[0] - point[0], position[1] - point[1], position[2] - point[2]);
  if (distance >= range) return 0;
  const lux = (intensity / distance ** 2) * (1 - (distance / range) ** 4) ** 2;
  if (!cone) return lux;
  const [inner, outer] = cone.map((degrees) => Math.cos((degrees * Math.PI) / 180));
  const share = (dot(unit(direction), unit(minus(point, position))) - outer) / (inner - outer);
  return lux * Math.min(Math.max(share, 0), 1) ** 2;
}

function nitsFrom(light, { point, toEye }) {
  const lux = luxFrom(light, point);
  return lux && lux * matteResponse(UP, unit(minus(light.position, point)), toEye);
}

describe('units', () => {
  test('a white sphere vanishes in a white furnace, whatever it is made of', async () => {
    const stage = setStage({ environment: [0.8, 0.8, 0.8] });
    const material = shared.engine.createMaterial({ baseColor: [0, 0, 0] });
    stage.add(shapes.sphere({ radius: 0.95, segments: 16 }), material);
    expect((await stage.measure())(8, 8)).toBeLessThan(0.1);
    for (const metallic of [0, 0.5, 1]) {
      for (const roughness of [0, 0.5, 1]) {
        material.set({ baseColor: [1, 1, 1], metallic, roughness });
        const nits = (await stage.measure()).all();
        expect([Math.min(...nits), Math.max(...nits)], `${metallic} ${roughness}`).toEqual([within(0.8), within(0.8)]);
      }
    }
  });

  test('a point light falls off by the inverse square', async () => {
    const stage = setStage();
    stage.add(square(), MATTE);
    const light = stage.scene.addLight({ type: 'point', intensity: 20, range: 1000 });
    for (const distance of [0.5, 1, 4, 30]) {
      light.set({ position: [0, 0, distance] });
      expect((await stage.measure(ODD))(7, 7)).toEqual(within((20 / distance ** 2) * HEAD_ON));
    }
  });

  test('a spot light has its full intensity on its axis, however narrow it is', async () => {
    const stage = setStage();
    stage.add(square(), MATTE);
    const light = stage.scene.addLight({ type: 'spot', intensity: 20, position: [0, 0, 4], direction: [0, 0, -1] });
    for (const cone of [
      [1, 2],
      [0.5, 0.5],
    ]) {
      light.set({ cone });
      const nits = await stage.measure(ODD);
      expect([nits(7, 7), nits(9, 7)]).toEqual([within((20 / 16) * HEAD_ON, 0.02), 0]);
    }
  });

  test('emission keeps its nits, from starlight to the face of a lamp', async () => {
    const stage = setStage();
    const material = shared.engine.createMaterial({ baseColor: [0, 0, 0] });
    stage.add(square(), material);
    for (const [nits, ev100] of [
      [1e-5, -16],
      [1e7, 15],
    ]) {
      material.set({ emissive: [nits, nits, nits] });
      stage.camera.ev100 = ev100;
      expect((await stage.measure())(8, 8)).toEqual(within(nits, 0.02));
    }
  });

  test('the sun and directional lights add up in lux, and one too many is refused', async () => {
    const stage = setStage({ sun: { direction: [3, 0, 4], illuminance: 5 } });
    stage.add(square(), MATTE);
    const add = () => stage.scene.addLight({ type: 'directional', intensity: 2, direction: [0, 0, -1] });
    for (let count = 0; count < 15; count++) add();
    const last = add();
    expect(add).toThrow(/^LIMIT_EXCEEDED.*at most 16 directional lights/);
    last.remove();
    add();
    const expected = 5 * matteResponse(FRONT, [0.6, 0, 0.8], FRONT) + 16 * 2 * HEAD_ON;
    expect((await stage.measure())(8, 8)).toEqual(within(expected));
  });

  test('each step of ev100 halves the picture, and the neutral curve keeps to its formula', async () => {
    const stage = setStage({ environment: [4.8, 4.8, 4.8] });
    const shown = async (ev100, toneMap) => {
      stage.camera.ev100 = ev100;
      return (await stage.look('lit', { effects: { ...stage.shot.effects, toneMap } }))()[0];
    };
    expect([await shown(3, false), await shown(4, false)]).toEqual([0.5, 0.25].map(toSrgb).map(Math.round));
    // It lowers by 0.04, and above 0.76 gives 1 - 0.24^2 / (value - 0.52).
    const neutral = [0.46, 1 - 0.24 ** 2 / (1.96 - 0.52)].map(toSrgb).map(Math.round);
    expect([await shown(3, true), await shown(1, true)]).toEqual(neutral);
  });
});

describe('clusters', () => {
  test('3,000 point and spot lights give what a sum over all of them gives', async () => {
    const stage = setFloor([130, 100]);
    let seed = 1;
    const random = (low, high) => {
      seed = (seed * 48271) % 2147483647;
      return low + ((high - low) * seed) / 2147483647;
    };
    const lights = Array.from({ length: 3000 }, (_, index) => ({
      position: [random(-14, 14), random(0.4, 1.5), random(-30, 6)],
      intensity: random(1, 4),
      range: random(0.8, 3),
      direction: [random(-1, 1), -1, random(-1, 1)],
      cone: index % 2 ? [random(0, 15), random(25, 110)] : undefined,
    }));
    for (const light of lights) stage.scene.addLight({ type: light.cone ? 'spot' : 'point', ...light });

    const nits = await stage.measure({ effects: { spotShadows: false, pointShadows: false } });
    const checked = stage.pixels.filter((_, index) => index % 7 === 0);
    const wrong = checked.filter((pixel) => {
      const sumAt = (point) => lights.reduce((sum, light) => sum + nitsFrom(light, { ...pixel, point }), 0);
      const expected = sumAt(pixel.point);
      // Corners snap to 256ths of a pixel, which moves the far floor by a centimetre.
      const snapped = sumAt(floorPointAt(stage.camera, [130, 100], pixel.x, pixel.y + 1 / 256));
      return !(Math.abs(nits(pixel.x, pixel.y) - expected) < 0.005 * expected + 0.002 + Math.abs(snapped - expected));
    });
    expect(wrong.slice(0, 3)).toEqual([]);
    expect(checked.filter(({ x, y }) => nits(x, y) > 0.1).length).toBeGreaterThan(1000);
  });

  test('none of 12,000 lights in one cluster is dropped', async () => {
    const stage = setStage();
    stage.add(square(), MATTE);
    const lamps = stage.scene.createGroup({ lights: [{ intensity: 0.001, range: 100 }] });
    lamps.spawnMany(12_000, { position: [0, 0, 2] });
    const nits = await stage.measure({ size: [1, 1] });
    expect([nits.report.visibleLights, nits(0, 0)]).toEqual([12_000, within((12 / 4) * HEAD_ON, 0.002)]);
  });
});

describe('shadows', () => {
  /** A level strip above the camera's view, from x = -1 to 1 and as long as the floor. */
  const addBeam = (stage, height) =>
    stage.add(shapes.box({ size: [2, 0.01, 400] }), MATTE, { position: [0, height, 0] });

  /** `across` is how far a point is outside the shadow, in metres. The filter blurs what is nearer than `blur`. */
  function expectShadow(stage, nits, across, blur, litNits) {
    const dark = stage.pixels.filter(({ point }) => across(point) < -blur(point));
    const lit = stage.pixels.filter(({ point }) => across(point) > blur(point));
    expect(Math.min(dark.length, lit.length)).toBeGreaterThan(100);
    expect(dark.filter(({ x, y }) => nits(x, y) > 0)).toEqual([]);
    expect(lit.filter((pixel) => Math.abs(nits(pixel.x, pixel.y) / litNits(pixel) - 1) > 0.01)).toEqual([]);
  }

  test('a caster out of view shades every cascade, with no acne beside it', async () => {
    const stage = setFloor([48, 48]);
    Object.assign(stage.camera, { near: 0.2, far: 60 });
    stage.scene.addLight({ type: 'directional', intensity: 10, direction: [1, -4, 2] });
    addBeam(stage, 8);
    const nits = await stage.measure({ effects: { shadows: { cascades: 3, size: 512 } } });
    const blur = ([, , z]) => (z > -7 ? 0.25 : 0.9);
    const litNits = ({ toEye }) => 10 * matteResponse(UP, unit([-1, 4, -2]), toEye);
    expectShadow(stage, nits, ([x]) => Math.abs(x - 2) - 1, blur, litNits);
  });

  test("a spot light's shadow spreads from the light", async () => {
    const stage = setFloor([48, 48]);
    const light = { position: [0, 16, -2], intensity: 2000, range: 100, cone: [50, 55], direction: [0, -1, 0] };
    stage.scene.addLight({ type: 'spot', ...light });
    addBeam(stage, 8);
    stage.pixels = stage.pixels.filter(({ point }) => point[2] > -14);
    const across = ([x]) => Math.abs(x) - 2;
    expectShadow(
      stage,
      await stage.measure(),
      across,
      () => 0.5,
      (pixel) => nitsFrom(light, pixel),
    );
  });

  test('the nearest spot lights keep their shadows beside one too many, however far off the camera is', async () => {
    const stage = setStage();
    Object.assign(stage.camera, { position: [0, 0, 12], far: 20 });
    stage.add(square(), MATTE);
    const places = [-0.7, 0, 0.7];
    places.forEach((x, rank) => {
      const position = [x, 1, 3 - rank * 0.3];
      stage.scene.addLight({ type: 'spot', position, direction: [0, -1, -position[2]], intensity: 9, cone: [5, 6] });
      stage.add(square(), MATTE, { position: [x, 0.5, position[2] / 2], scale: [0.2, 0.2, 1] });
    });
    const nits = await stage.measure({ ...ODD, effects: { spotShadows: { count: 2 } } });
    expect([2, 7, 12].map((x) => nits(x, 7) > 0)).toEqual([false, false, true]);
  });

  test.each([2, 16])(
    'beside %i shadowed spot lights on one post, one more takes one share of the light through',
    async (count) => {
      const stage = setStage();
      stage.add(square(), MATTE);
      const light = { type: 'spot', position: [2, 0, 2], direction: [-1, 0, -1], intensity: 9, cone: [5, 6] };
      stage.scene.addLight(light);
      const one = (await stage.measure(ODD))(7, 7);
      stage.add(shapes.box({ size: [0.5, 0.5, 0.01] }), MATTE, { position: [1, 0, 1] });
      for (let more = 0; more < count; more++) stage.scene.addLight(light);
      expect((await stage.measure({ ...ODD, effects: { spotShadows: { count } } }))(7, 7)).toEqual(within(one));
    },
  );

  test('a pair of spot lights both lose their shadows gradually to another pair', async () => {
    const stage = setStage();
    Object.assign(stage.camera, { height: 8, far: 30 });
    stage.add(square(), MATTE, { scale: [9, 9, 1] });
    stage.add(square(), MATTE, { position: [0, 2, 1], scale: [0.5, 0.5, 1] });
    for (const x of [-0.1, 0.1]) {
      for (const y of [3, 0, -3])
        stage.scene.addLight({
          type: 'spot',
          position: [x, y, 2],
          direction: [0, -1, -1],
          intensity: 9,
          cone: [9, 10],
        });
    }
    /** At y = 1, in the shadow of the upper pair. */
    const seenFrom = async (y) => {
      Object.assign(stage.camera, { position: [0, y, 3], lookAt: [0, y, 0] });
      return (await stage.measure({ size: [33, 33], effects: { spotShadows: { count: 4 } } }))(16, 12);
    };
    const unshadowed = await seenFrom(-0.001);
    expect(unshadowed).toBeGreaterThan(0.1);
    expect(await seenFrom(0.001)).toEqual(within(unshadowed, 0.03));
    expect(await seenFrom(0.3)).toBe(0);
  });

  test.each([4, 80, 900])("an orthographic camera %i m away sees the sun's shadow sharply", async (distance) => {
    const stage = setStage({ sun: { direction: [1, 0, 1], illuminance: 10 } });
    Object.assign(stage.camera, { position: [0, 0, distance], far: 2000 });
    stage.add(square(), MATTE);
    stage.add(shapes.box({ size: [0.25, 4, 0.001] }), MATTE, { position: [2, 0, 2] });
    const nits = await stage.measure({ size: [16, 16], effects: { shadows: { cascades: 2, size: 512 } } });
    const lit = within(10 * matteResponse(FRONT, unit([1, 0, 1]), FRONT));
    expect([5, 6, 7, 8, 9, 10].map((x) => nits(x, 8))).toEqual([lit, lit, 0, 0, lit, lit]);
  });

  test("the edge of the sun's shadow stays put as the camera moves by a fraction of a texel", async () => {
    const stage = setStage({ sun: { direction: [1, 0.3, 2], illuminance: 10 } });
    stage.add(square(), MATTE, { scale: [3, 3, 1] });
    stage.add(shapes.box({ size: [0.6, 0.6, 0.1] }), MATTE, { position: [1.5, 0.45, 3], rotation: [0, 0, 0.2, 1] });
    const effects = { shadows: { cascades: 1, size: 128 } };
    const before = await stage.measure({ effects });
    // One pixel, which is 1.4 texels.
    Object.assign(stage.camera, { position: [0.125, 0, 5], lookAt: [0.125, 0, 0] });
    const after = await stage.measure({ effects });
    const row = (nits, first) => Array.from({ length: 10 }, (_, x) => nits(first + x, 7));
    expect(row(before, 3).filter((nits) => nits > 0.1 && nits < 2.4).length).toBeGreaterThan(1);
    expect(row(after, 2)).toEqual(row(before, 3).map((nits) => expect.closeTo(nits, 1.5)));
  });
});

describe('atmosphere', () => {
  const GLOWING = { baseColor: [0, 0, 0], emissive: [1, 1, 1] };

  test("fog follows Beer's law, and thins with the height in the world", async () => {
    const stage = setStage({ fog: { density: 0.3, height: 4000 } });
    const wall = stage.add(square(), GLOWING);
    for (const y of [0, 5000]) {
      wall.set({ position: [0, y, 0] });
      Object.assign(stage.camera, { position: [0, y, 5], lookAt: [0, y, 0] });
      expect((await stage.measure())(8, 8)).toEqual(within(Math.exp(-0.3 * Math.exp(-y / 4000) * 5)));
    }
  });

  test('a lamp shows in fog as the integral of single scattering along the ray', async () => {
    const stage = setStage({ fog: { density: 0.002 } });
    const light = { position: [1.5, 0, 0], intensity: 500, range: 4 };
    stage.scene.addLight({ type: 'point', ...light });
    let expected = 0;
    for (let z = -4; z < 4; z += 0.01) {
      const cosine = -z / Math.hypot(1.5, z);
      const phase = (1 - 0.45 ** 2) / (4 * Math.PI * (1 + 0.45 ** 2 + 2 * 0.45 * cosine) ** 1.5);
      expected += luxFrom(light, [0, 0, z]) * phase * 0.002 * Math.exp(-0.002 * (5 - z)) * 0.01;
    }
    const nits = await stage.measure({ size: [33, 33], effects: { volumetricFog: { samples: 32 } } });
    expect(nits(16, 16)).toEqual(within(expected, 0.03));
  });

  test('both qualities find the same light in fog, though only the high one shares a ray among threads', async () => {
    const stage = setStage({
      sun: { direction: [0, 1, 0], illuminance: 1, castShadow: false },
      fog: { density: 0.02 },
    });
    for (let lamp = 0; lamp < 40; lamp++)
      stage.scene.addLight({ type: 'point', position: [1.5, 0, lamp / 10], intensity: 1, range: 4, castShadow: false });
    const effects = { volumetricFog: { samples: 8 } };
    const nitsAt = async (quality) => (await stage.measure({ size: [33, 33], quality, effects }))(16, 16);
    const low = await nitsAt('low');
    expect(low).toBeGreaterThan(0.01);
    expect(await nitsAt('high')).toEqual(within(low, 0.003));
  });

  test('a mirror shows a lamp where its image is, and the environment elsewhere', async () => {
    const mirror = { baseColor: [1, 1, 1], metallic: 1, roughness: 0 };
    const stage = setFloor([48, 48], { environment: [0.1, 0.1, 0.1] }, mirror);
    stage.add(square(), { ...GLOWING, emissive: [0.9, 0.9, 0.9] }, { position: [0, 1.5, -4], scale: [2, 1.5, 1] });
    const nits = await stage.measure({ effects: { reflections: { spacing: 1, steps: 40 } } });
    // How far outside the lamp the mirrored ray passes.
    const miss = ({ point, toEye }) => {
      const travel = (point[2] + 4) / toEye[2];
      return Math.max(Math.abs(point[0] - toEye[0] * travel) - 2, Math.abs(toEye[1] * travel - 1.5) - 1.5);
    };
    const meanOf = (chosen) => {
      const pixels = stage.pixels.filter((pixel) => pixel.point[2] > -3.8 && chosen(miss(pixel)));
      return pixels.reduce((sum, { x, y }) => sum + nits(x, y), 0) / pixels.length;
    };
    expect([meanOf((by) => by < -0.5), meanOf((by) => by > 0.6)]).toEqual([within(0.9, 0.03), within(0.1, 0.03)]);
  });

  test('ambient occlusion darkens the foot of a wall, and leaves the open floor alone', async () => {
    const stage = setFloor([48, 48], { environment: [1, 1, 1] });
    stage.add(square(), MATTE, { position: [0, 0, -2], scale: [20, 20, 1] });
    const nits = await stage.measure({ effects: { ambientOcclusion: { radius: 1, samples: 16 } } });
    const between = (near, far) =>
      stage.pixels.filter(({ point }) => point[2] < near && point[2] > far).map(({ x, y }) => nits(x, y));
    expect(Math.min(...between(6, 0.5))).toEqual(within(1));
    expect(Math.max(...between(-1.6, -2))).toBeLessThan(0.9);
  });
});
