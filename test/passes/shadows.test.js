// What casts, where shadows fall and how sharp they are, under default settings. Expected values come from the geometry.
import { shapes } from 'frameplan';
import { describe, expect, test } from 'vitest';
import { createStage, shareEngine, square } from '../support/flat-stage.js';
import { floorPointAt, MATTE, matteResponse, measure, minus, unit, within } from '../support/photometer.js';

const shared = shareEngine();
const FRONT = [0, 0, 1];
const ODD = { size: [15, 15] };
const SLANTING_SUN = { direction: [1, 0, 1], illuminance: 10 };
const SUNLIT = 10 * matteResponse(FRONT, unit([1, 0, 1]), FRONT);

/** A matte wall at z = 0, and `block`, which adds a box. */
function setWall(options) {
  const stage = createStage(shared.engine, options);
  const box = shared.engine.createMesh(shapes.box());
  const wall = stage.add(square(), MATTE);
  const block = (position, scale, more) => stage.add(box, MATTE, { position, scale, ...more });
  return { ...stage, wall, block, measure: (more) => measure(shared.engine, stage, more) };
}

describe("the sun's shadows fit what is seen", () => {
  test.each([
    ['10 cm, from 35 cm', 0.1, 0.35, 0],
    ['2 m, from 4 m', 2, 4, 0],
    ['2 m, from 400 m, through a telephoto lens', 2, 400, 0, 0.5],
    ['2 m, from 4 m, before 2,000 distant trees', 2, 4, 2000],
  ])(
    'a caster of %s is sharp on low quality with the default near and far',
    async (_, size, distance, trees, fov = 50) => {
      const stage = setWall({ sun: { direction: [1, 1, 0], illuminance: 10 } });
      stage.wall.remove();
      const view = { position: [0, 0.6 * distance, 0.8 * distance], lookAt: [0, 0, 0], fov };
      Object.assign(stage.camera, view, { projection: 'perspective', far: 1000 });
      stage.add(shapes.plane({ size: [900, 900] }), MATTE);
      // A plate whose shadow is a square about the origin, half of `size` wide.
      stage.block([0.6 * size, 0.6 * size, 0], [size / 2, size / 1000, size / 2]);
      const mesh = shared.engine.createMesh(shapes.box({ size: [2, 8, 2] }));
      const position = Array.from({ length: trees }, (_, tree) => [(tree % 40) - 20, -9, -40 - tree / 8]).flat();
      if (trees) stage.scene.createGroup().spawnMany(trees, { mesh, position });

      const nits = await stage.measure({ size: [96, 96] });
      const row = Array.from({ length: 48 }, (_, x) => ({
        x,
        outside: -floorPointAt(view, [96, 96], x, 48)[0] / size - 0.25,
      }));
      const [dark, lit] = [row.filter(({ outside }) => outside < -0.04), row.filter(({ outside }) => outside > 0.04)];
      expect(Math.min(dark.length, lit.length)).toBeGreaterThan(3);
      expect(dark.filter(({ x }) => nits(x, 48) > 0)).toEqual([]);
      expect(lit.filter(({ x }) => nits(x, 48) < 2)).toEqual([]);
    },
  );

  test('an orthographic camera that has a rotation finds its objects 900 m away', async () => {
    const stage = setWall({ sun: SLANTING_SUN });
    Object.assign(stage.camera, { position: [0, 0, 900], far: 2000 }, { rotation: [0, 0, 0, 1] });
    stage.block([2, 0, 2], [0.25, 4, 0.001]);
    const nits = await stage.measure({ effects: { shadows: { cascades: 1 } } });
    expect([5, 6, 7, 8, 9, 10].map((x) => nits(x, 8))).toEqual(
      [1, 1, 0, 0, 1, 1].map((lit) => (lit ? within(SUNLIT) : expect.closeTo(0, 1))),
    );
  });

  test("a penumbra is as wide as the sun's disc at the caster's distance", async () => {
    const widthAt = async (distance) => {
      const stage = setWall({ sun: { ...SLANTING_SUN, disc: 1 } });
      stage.block([distance + 5, 0, distance], [10, 10, 0.001]);
      const nits = await stage.measure({ size: [128, 128] });
      const shares = Array.from({ length: 128 }, (_, x) => nits(x, 64) / SUNLIT);
      return shares.filter((share) => share > 0.02 && share < 0.98).length / 64;
    };
    // The light travels √2 times the distance, and meets the wall at 45 degrees.
    const whole = (distance) => 2 * distance * (Math.PI / 180);
    expect(await widthAt(0.5)).toBeLessThan(0.04);
    expect((await widthAt(3.5)) / whole(3.5)).toEqual(within(0.9, 0.3));
  });

  test('a stud that is finer than the map has a contact shadow, unless it casts none', async () => {
    const stage = setWall({ sun: SLANTING_SUN });
    const stud = stage.block([0, 0, 0.02], [0.06, 0.06, 0.04]);
    // The shadow runs from x = -0.03 to -0.07.
    const beside = async (effects) =>
      (await stage.measure({ size: [256, 256], effects: { shadows: { size: 64 }, ...effects } }))(122, 128);
    expect(await beside({ contactShadows: false })).toEqual(within(SUNLIT));
    expect(await beside({ contactShadows: { steps: 16 } })).toBeLessThan(0.1 * SUNLIT);
    stud.set({ castShadow: false });
    expect(await beside({ contactShadows: { steps: 16 } })).toEqual(within(SUNLIT));
  });
});

describe('lamps', () => {
  const DIRECTIONS = [
    [1, 0.2, 0.3],
    [-1, 0.3, -0.2],
    [0.3, 1, 0.2],
    [-0.2, -1, 0.3],
    [0.2, -0.3, 1],
    [0.3, 0.2, -1],
    [1, 1, 0.1],
  ].map(unit);

  test('a point light casts through every face of its cube, and across a seam, on the right side', async () => {
    const stage = setWall();
    stage.wall.remove();
    stage.scene.addLight({ type: 'point', intensity: 40 });
    const ball = stage.add(shapes.sphere({ radius: 0.1 }), MATTE);
    const screen = stage.add(square(), MATTE);
    for (const direction of DIRECTIONS) {
      const along = (distance) => direction.map((part) => part * distance);
      ball.set({ position: along(1) });
      screen.set({ position: along(4), rotation: [direction[1], -direction[0], 0, 1 - direction[2]] });
      Object.assign(stage.camera, { position: along(2), lookAt: along(4) });
      const nits = await stage.measure(ODD);
      // The shadow's radius is 0.4 m, or three pixels.
      const around = [nits(1, 7), nits(13, 7), nits(7, 1), nits(7, 13)];
      expect([nits(7, 7), Math.min(...around) > 0.6], `${direction}`).toEqual([0, true]);
    }
  });

  test('a wall 10 cm from a lamp stops it, and its own bulb does not', async () => {
    const stage = setWall();
    const position = [2, 0, 2];
    stage.scene.addLight({ type: 'point', position, intensity: 40 });
    stage.add(shapes.sphere({ radius: 0.05 }), { doubleSided: true }, { position });
    expect((await stage.measure(ODD))(7, 7)).toEqual(within((40 / 8) * matteResponse(FRONT, unit(position), FRONT)));
    stage.block([1.89, 0, 2], [0.02, 1, 1]);
    expect((await stage.measure(ODD))(7, 7)).toBe(0);
  });

  test('16 point lights and 16 spot lights all fit the atlas, and one more takes one shadow away', async () => {
    const stage = setWall();
    const light = { position: [2, 0, 2], direction: [-1, 0, -1], intensity: 9, range: 100 };
    const shot = { ...ODD, quality: 'high' };
    stage.scene.addLight({ type: 'point', ...light });
    const one = (await stage.measure(shot))(7, 7);
    stage.block([1, 0, 1], [0.5, 0.5, 0.01]);
    for (let more = 1; more < 32; more++) stage.scene.addLight({ type: more < 16 ? 'point' : 'spot', ...light });
    expect((await stage.measure(shot))(7, 7)).toBe(0);
    stage.scene.addLight({ type: 'point', ...light });
    expect((await stage.measure(shot))(7, 7)).toEqual(within(one));
  });

  test('a bright lamp nearby keeps its shadow from dim ones whose ranges are longer', async () => {
    const stage = setWall();
    stage.scene.addLight({ type: 'point', position: [2, 0, 2], intensity: 40, range: 6 });
    stage.block([1, 0, 1], [0.5, 0.5, 0.01]);
    for (let more = 0; more < 17; more++)
      stage.scene.addLight({ type: 'point', position: [more, 0, -40], intensity: 1, range: 1000 });
    expect((await stage.measure(ODD))(7, 7)).toBe(0);
  });

  test('a lamp that is small on screen gets smaller tiles', async () => {
    const stage = setWall();
    Object.assign(stage.camera, { projection: 'perspective', far: 1000 });
    for (const z of [4, -150]) stage.scene.addLight({ type: 'spot', position: [0, 0, z], intensity: 9, range: 5 });
    await stage.measure({ size: [128, 128] });
    const { places } = shared.engine.renderer.scenes.get(stage.scene.core).lists[0].shadowedLamps;
    expect([places[2], places[6]]).toEqual([256, 32]);
  });

  test.each([
    [1, 4, 0],
    [100, 0.04, 0],
    [1, 4 / 2 ** 14, -14],
  ])(
    '%i lights of %f cd with no range give their inverse square at an ev100 of %i',
    async (count, intensity, ev100) => {
      const stage = setWall();
      stage.camera.ev100 = ev100;
      for (let light = 0; light < count; light++)
        stage.scene.addLight({ type: 'point', position: [0, 0, 2], intensity });
      const expected = ((count * intensity) / 4) * matteResponse(FRONT, FRONT, FRONT);
      expect((await stage.measure(ODD))(7, 7)).toEqual(within(expected, 0.015));
    },
  );
});

describe('castShadow', () => {
  test.each(['point', 'spot', 'directional'])(
    "holds for a %s light, for an object, and for an object's children",
    async (type) => {
      const stage = setWall();
      const parent = stage.scene.add();
      const blind = stage.block([1, 0, 1], [0.5, 0.5, 0.01], { parent });
      const light = stage.scene.addLight({ type, parent, position: [2, 0, 2], direction: [-1, 0, -1], intensity: 9 });
      const isLit = async () => (await stage.measure(ODD))(7, 7) > 0.1;
      expect(await isLit()).toBe(false);
      for (const each of [blind, parent, light]) {
        each.set({ castShadow: false });
        expect([each.castShadow, await isLit()]).toEqual([false, true]);
        each.set({ castShadow: true });
      }
      // A lamp's housing is often its parent.
      blind.set({ parent: null });
      parent.set({ castShadow: false });
      expect(await isLit()).toBe(false);
    },
  );

  test("holds for the sun, a group's row and a group's light", async () => {
    const stage = setWall({ sun: SLANTING_SUN });
    const blinds = stage.scene.createGroup();
    const row = blinds.spawn({ mesh: shared.engine.createMesh(shapes.box()), position: [1.5, 0, 1.5] });
    const nits = async () => (await stage.measure(ODD))(7, 7);
    expect(await nits()).toBe(0);
    blinds.set(row, { castShadow: false });
    expect(await nits()).toEqual(within(SUNLIT));
    blinds.set(row, { castShadow: true });
    stage.scene.set({ sun: { ...SLANTING_SUN, castShadow: false } });
    expect(await nits()).toEqual(within(SUNLIT));
    stage.scene.set({ sun: null });
    stage.scene
      .createGroup({ lights: [{ intensity: 180, range: 99, castShadow: false }] })
      .spawn({ position: [3, 0, 3] });
    expect(await nits()).toEqual(within(SUNLIT));
  });
});

test("the sun's shafts are the integral of single scattering over the lit part of the ray", async () => {
  const density = 0.02;
  const stage = setWall({ sun: { direction: [0, 1, 0], illuminance: 100 }, fog: { density } });
  stage.wall.set({ material: shared.engine.createMaterial({ baseColor: [0, 0, 0], metallic: 1 }) });
  // It shades the ray from 1 m to 3 m before the eye.
  stage.block([0, 3, 3], [9, 0.01, 2]);
  const phase = (1 - 0.45 ** 2) / (4 * Math.PI * (1 + 0.45 ** 2) ** 1.5);
  const scattered = (from, to) => 100 * phase * (Math.exp(-density * from) - Math.exp(-density * to));
  const nits = await stage.measure({ effects: { volumetricFog: { samples: 32 } } });
  expect(nits(8, 8)).toEqual(within(scattered(0, 1) + scattered(3, 5), 0.04));
});

describe('indirect light', () => {
  /** A matte floor, seen from 3 m up, and the mean nits of its pixels near a point. */
  function setFloor(options) {
    const stage = setWall(options);
    const view = { position: [0, 3, 7], lookAt: [0, 0.5, 0], fov: 50 };
    Object.assign(stage.camera, view, { projection: 'perspective', far: 1000 });
    stage.add(shapes.plane({ size: [200, 200] }), MATTE);
    const size = [160, 160];
    const pixels = Array.from({ length: 160 * 160 }, (_, at) => [at % 160, Math.floor(at / 160)]);
    const about = (nits, point) => {
      const near = pixels.filter(
        ([x, y]) => Math.hypot(...minus(floorPointAt(view, size, x, y) ?? [0, 9, 0], point)) < 0.3,
      );
      return near.reduce((sum, [x, y]) => sum + nits(x, y), 0) / near.length;
    };
    return { ...stage, about, shot: { size, quality: 'high' } };
  }

  test('a glowing panel lights the floor by its form factor', async () => {
    const stage = setFloor();
    const material = shared.engine.createMaterial({ baseColor: [0, 0, 0], emissive: [2, 2, 2] });
    stage.wall.set({ material, position: [0, 1, 0], scale: [2, 1, 1] });
    const nits = await stage.measure({ ...stage.shot, effects: { bouncedLight: true } });
    for (const [x, z] of [
      [0, 1],
      [0, 2.5],
      [2.5, 1.5],
    ]) {
      let factor = 0;
      for (let across = -1.99; across < 2; across += 0.02)
        for (let up = 0.01; up < 2; up += 0.02)
          factor += (0.02 ** 2 * up * z) / (Math.PI * ((across - x) ** 2 + up ** 2 + z ** 2) ** 2);
      expect(stage.about(nits, [x, 0, z]), `${x}, ${z}`).toEqual(within(2 * factor, 0.25));
    }
  });

  test('the light of a panel that goes dark is gone in the next frame', async () => {
    const stage = setFloor();
    const material = shared.engine.createMaterial({ baseColor: [0, 0, 0], emissive: [2, 2, 2] });
    stage.wall.set({ material, position: [0, 1, 0], scale: [2, 1, 1] });
    const shot = { ...stage.shot, effects: { bouncedLight: true, antiAliasing: true } };
    const nits = async () => stage.about(await stage.measure(shot), [0, 0, 1]);
    for (let frame = 0; frame < 2; frame++) expect(await nits()).toBeGreaterThan(0.3);
    material.set({ emissive: [0, 0, 0] });
    expect(await nits()).toBeLessThan(0.01);
  });

  test('a corner of a white furnace stays white', async () => {
    const stage = setFloor({ environment: [0.8, 0.8, 0.8] });
    stage.wall.set({ position: [0, 1, 0], scale: [2, 1, 1] });
    const nits = (await stage.measure({ ...stage.shot, effects: { bouncedLight: true } })).all();
    expect([Math.min(...nits), Math.max(...nits)]).toEqual([within(0.8, 0.03), within(0.8, 0.03)]);
  });

  test('neither the sky nor a low sun gets into a closed room with walls of 10 cm', async () => {
    const stage = setFloor({ environment: [1, 1, 1], sun: { direction: [1, 0.1, -1], illuminance: 100 } });
    stage.wall.remove();
    stage.block([0, 4, 2], [8.1, 0.1, 12.1]);
    for (const x of [-4, 4]) stage.block([x, 2, 2], [0.1, 4, 12.1]);
    for (const z of [-4, 8]) stage.block([0, 2, z], [8.1, 4, 0.1]);
    const nits = await stage.measure({ size: [48, 48], effects: { skyOcclusion: { distance: 50 } } });
    expect(Math.max(...nits.all())).toBeLessThan(0.001);
  });

  test('a roof that is out of view hides its share of the sky', async () => {
    const stage = setFloor({ environment: [1, 1, 1] });
    stage.wall.remove();
    const roof = stage.block([0, 6, 0], [12, 0.3, 12]);
    const nits = async () =>
      stage.about(await stage.measure({ ...stage.shot, effects: { skyOcclusion: { distance: 30 } } }), [0, 0, 0]);
    // The form factor of a square that is twice as wide as it is high.
    expect(await nits()).toEqual(within(1 - (4 / Math.PI) * Math.SQRT1_2 * Math.atan(Math.SQRT1_2), 0.2));
    roof.set({ scale: [200, 0.3, 200] });
    expect(await nits()).toBeLessThan(0.03);
    roof.remove();
    expect(await nits()).toEqual(within(1));
  });
});

test("a tint's fourth number multiplies the opacity, on an object and in a group", async () => {
  const stage = createStage(shared.engine, { background: 'transparent' });
  const material = shared.engine.createMaterial({ alphaMode: 'blend', unlit: true, opacity: 0.8 });
  const object = stage.add(square(), material, { tint: [1, 1, 1, 0.5] });
  const alpha = async () => (await stage.look('lit'))(0, 0, 4)[3];
  expect(await alpha()).toBe(102);
  object.set({ tint: [1, 1, 1] });
  expect(await alpha()).toBe(204);
  const { mesh } = object;
  object.remove();
  stage.scene.createGroup().spawnMany(2, { mesh, material, tint: [1, 1, 1, 0, 1, 0, 0, 0.25] });
  expect((await stage.look('lit'))(0, 0, 4)).toEqual([255, 0, 0, 51]);
});
