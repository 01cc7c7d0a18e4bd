import { describe, expect, onTestFinished, test } from 'vitest';
import { createStage, facing, near, paint, SIZE, shareEngine, square, toSrgb } from '../support/flat-stage.js';

const shared = shareEngine();

const [BLACK, RED, GREEN, BLUE] = [
  [0, 0, 0],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];
/** At an ev100 of 0. */
const WHITE_NITS = 1.2;
const refusal = (code, words) => expect.objectContaining({ code, message: expect.stringContaining(words) });
const halves = (left, right) =>
  shared.engine.createTexture(
    paint(2, 1, (x) => (x ? right : left)),
    { magFilter: 'nearest' },
  );

/** Green texels between clear red ones. */
const checkers = (side) => paint(side, side, (x, y) => ((x + y) % 2 ? GREEN : [255, 0, 0, 0]));

describe('particles', () => {
  function createEmitterStage(surroundings) {
    const stage = createStage(shared.engine, { background: BLACK, ...surroundings });
    const still = { velocity: [0, 0, 0], variation: 0, lifetime: 100, size: 1, emissive: WHITE_NITS };
    const texture = stage.flat([255, 255, 255]);
    return {
      ...stage,
      /** One square particle, unless `count` says otherwise. */
      emit(options, count = 1) {
        const emitter = stage.scene.addEmitter({ ...still, texture, ...options });
        emitter.burst(count);
        return emitter;
      },
      step: (deltaTime, options) => stage.frame({ view: 'lit', deltaTime, ...options }),
    };
  }

  /** The mean place of a picture's red, from -1 to 1. */
  function centreOf({ pixels }) {
    const sums = [0, 0, 0];
    for (let at = 0; at < SIZE * SIZE; at++) {
      const weight = (pixels[at * 4] / 255) ** 2.2;
      for (const [index, value] of [at % SIZE, Math.floor(at / SIZE), 1].entries()) sums[index] += weight * value;
    }
    return [((sums[0] / sums[2] + 0.5) / SIZE) * 2 - 1, 1 - ((sums[1] / sums[2] + 0.5) / SIZE) * 2];
  }

  const redsOf = ({ pixels }) => [...pixels].filter((_, at) => at % 4 === 0);

  /** The pixels, to the right and down, by which the first picture best becomes the second. */
  function shiftBetween(first, second) {
    const steps = Array.from({ length: 9 }, (_, at) => at - 4);
    const errorOf = ([right, down]) => {
      let error = 0;
      for (let y = 4; y < SIZE - 4; y++)
        for (let x = 4; x < SIZE - 4; x++)
          error += Math.abs(first[y * SIZE + x] - second[(y + down) * SIZE + x + right]);
      return error;
    };
    return steps.flatMap((x) => steps.map((y) => [x, y])).sort((one, other) => errorOf(one) - errorOf(other))[0];
  }

  test('follow gravity and drag as numerical integration does, far from the origin too', async () => {
    const stage = createEmitterStage();
    const [gravity, drag, far] = [[0, -2, 0], 1.5, 1e7];
    Object.assign(stage.camera, { position: [far, 0, 5], lookAt: [far, 0, 0] });
    // A quarter turn takes the emitter's -y to the world's x.
    const hand = stage.scene.add({
      position: [far - 0.6, 0.5, 0],
      rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2],
      scale: [9, 9, 9],
    });
    stage.emit({ parent: hand, velocity: [0, -2, 0], gravity, drag, size: 0.6, texture: null });
    const [position, velocity] = [
      [-0.6, 0.5],
      [2, 0],
    ];
    for (const seconds of [0.05, 0.95]) {
      for (let step = 0; step < seconds * 1e4; step++)
        for (const axis of [0, 1]) {
          velocity[axis] += (gravity[axis] - drag * velocity[axis]) / 1e4;
          position[axis] += velocity[axis] / 1e4;
        }
      expect(centreOf(await stage.step(seconds))).toEqual(near(position, 0.02));
    }
  });

  test('change over their lives, keep the values of their birth, and die', async () => {
    const stage = createEmitterStage();
    const emitter = stage.emit({
      lifetime: 2,
      size: [0, 2],
      color: [
        [1, 0, 0],
        [0, 1, 0],
      ],
      opacity: [1, 1, 0.5, 0.5, 0],
    });
    emitter.set({ color: [0, 0, 1] });
    const at = await stage.step(1);
    expect([at(0.4, 0.4), at(0.6, 0)]).toEqual([near([toSrgb(0.25), toSrgb(0.25), 0]), BLACK]);
    expect((await stage.step(1.01))()).toEqual(BLACK);
  });

  test('play a sprite sheet, and clear texels add no colour', async () => {
    const stage = createEmitterStage();
    stage.emit({ lifetime: 1, texture: halves([255, 0, 0, 0], GREEN), frames: [2, 1] });
    expect([(await stage.step(0.4))(), (await stage.step(0.2))()]).toEqual([BLACK, GREEN]);
  });

  test('blend from far to near across emitters, through every step of the sort', async () => {
    const stage = createEmitterStage();
    const aside = { position: [0.9, 0.9, 0], radius: [0, 0, 3], size: 0.01, opacity: 0.01 };
    stage.emit({ position: [0, 0, 2], color: [1, 0, 0], opacity: 0.5 });
    stage.emit(aside, 300);
    stage.emit({ position: [0, 0, 0], color: [0, 0, 1] });
    stage.emit(aside, 4200);
    stage.emit({ position: [0, 0, 1], color: [0, 1, 0], opacity: 0.5, alphaMode: 'additive' });
    expect((await stage.step(0))()).toEqual(near([0.5, 0.25, 0.5].map(toSrgb)));
    stage.camera.position = [0, 0, -5];
    expect((await stage.step(0))()).toEqual(BLUE);
  });

  test('fade into the surface behind them, and hide behind opaque and blended ones', async () => {
    const stage = createEmitterStage();
    const wall = stage.add(square(), { baseColor: BLACK, unlit: true });
    stage.emit({ color: [1, 0, 0], softness: 1 });
    const shown = [];
    for (const z of [-2, -0.5, 0.1]) {
      wall.set({ position: [0, 0, z] });
      shown.push((await stage.look('lit'))()[0]);
    }
    wall.material.set({ alphaMode: 'blend', opacity: 0.75 });
    shown.push((await stage.look('lit'))()[0]);
    wall.material.dispose();
    expect(shown).toEqual(near([1, 0.5, 0, 0.25].map(toSrgb)));
  });

  test('are lit, exposed and fogged', async () => {
    const stage = createEmitterStage({ environment: [0.6, 0.6, 0.6] });
    stage.emit({ emissive: 0, color: [0.5, 1, 0] });
    expect((await stage.look('lit'))()).toEqual(near([0.25, 0.5, 0].map(toSrgb)));
    stage.camera.ev100 = 1;
    stage.scene.addLight({ type: 'point', position: [0, 0, 3], color: [1, 0, 0], intensity: 30 });
    const [red, green] = (await stage.look('lit'))();
    expect([red > toSrgb(0.2), green]).toEqual([true, ...near([toSrgb(0.25)])]);

    const glowing = createEmitterStage({ environment: [600, 600, 600] });
    glowing.emit({ unlit: true, emissive: 0, color: [0.25, 0.25, 0] });
    glowing.emit({ unlit: true, emissive: 2, color: [0.125, 0, 0], alphaMode: 'additive', position: [0, 0, 1] });
    for (const ev100 of [-3, 15]) {
      glowing.camera.ev100 = ev100;
      expect((await glowing.look('lit'))()).toEqual(near([0.5, 0.25, 0].map(toSrgb)));
    }

    const misty = createEmitterStage({ fog: { density: 0.2, height: 1e6 } });
    misty.emit({ alphaMode: 'additive' });
    expect((await misty.look('lit'))()[0]).toBeCloseTo(toSrgb(Math.exp(-1)), -0.6);
  });

  test('show in the views of their layers, and go with their emitter', async () => {
    const stage = createEmitterStage();
    const emitter = stage.emit({ color: [1, 0, 0], layers: 2 ** 31, size: 4 });
    const { scene, camera, size, quality, effects } = stage.shot;
    const views = [1, 2 ** 31].map((layers, at) => ({ camera, layers, viewport: [at * 8, 0, 8, 16] }));
    const { pixels } = await shared.engine.render({ scene, size, quality, effects, views });
    expect([pixels[4 * 4], pixels[12 * 4]]).toEqual([0, 255]);
    const shown = [];
    for (const change of [
      () => emitter.set({ visible: false }),
      () => emitter.set({ visible: true }),
      () => emitter[Symbol.dispose](),
    ]) {
      change();
      shown.push((await stage.step(0.1))());
    }
    expect(shown).toEqual([BLACK, RED, BLACK]);
    expect(() => emitter.burst(1)).toThrow(refusal('STALE_HANDLE', 'removed'));
  });

  test('give the same bytes for any workers, and a still neither moves them nor needs frames', async () => {
    const pictures = [];
    for (const workers of [1, 2]) {
      await shared.engine.setWorkers(workers);
      const stage = createEmitterStage();
      const values = { rate: 600, lifetime: 1, velocity: [0, 1, 0], spread: 180, turbulence: 0.3, spin: 1, size: 0.3 };
      stage.emit(
        {
          ...values,
          color: [
            [1, 0, 0],
            [0, 1, 0],
          ],
          opacity: 0.3,
          prewarm: true,
        },
        0,
      );
      if (workers === 2) expect((await stage.look('lit'))()[0]).toBeGreaterThan(100);
      pictures.push((await stage.step(0.25)).pixels);
    }
    expect(pictures[1]).toEqual(pictures[0]);
  });

  test('show in an anti-aliased still once, in place, and behind an edge where that is', async () => {
    const stage = createEmitterStage();
    stage.add(square(), { baseColor: BLACK, unlit: true }, { position: [-1, 0, 1] });
    const position = Float32Array.of(0, 0.25, 0);
    stage.emit({ position, color: Float32Array.of(1, 0, 0), opacity: 0.5, alphaMode: 'additive', softness: 0 });
    const at = await stage.look('lit', { effects: { ...stage.shot.effects, antiAliasing: { frames: 4 } } });
    expect([at(0.45, 0.7), at(0.2, -0.2)]).toEqual([near([toSrgb(0.5), 0, 0]), near([toSrgb(0.5), 0, 0])]);
    expect([at(0.55, 0.7), at(0.45, 0.8), at(0.2, -0.3), at(-0.2, 0.2)]).toEqual([BLACK, BLACK, BLACK, BLACK]);
  });

  test('that wrap stay in the world, at their density, about a camera anywhere', async () => {
    const stage = createEmitterStage();
    const [wrap, density, size, opacity, depth] = [8, 40, 0.3, 0.02, 2];
    stage.emit({ wrap, size, opacity, alphaMode: 'additive', softness: 0 }, density * wrap ** 3);
    const redsFrom = async (x, range = { near: 0.1, far: 0.1 + depth }) => {
      Object.assign(stage.camera, { position: [x, 0, 5], lookAt: [x, 0, 0], ...range });
      return redsOf(await stage.look('lit'));
    };
    const here = await redsFrom(0);
    const light = here.reduce((sum, red) => sum + ((red / 255 + 0.055) / 1.055) ** 2.4, 0) / here.length;
    expect(light / (density * depth * size ** 2 * opacity)).toBeCloseTo(1, 0.6);
    expect(shiftBetween(here, await redsFrom(0.5))).toEqual([-4, 0]);
    expect(shiftBetween(here, await redsFrom(1e6 * wrap))).toEqual([0, 0]);
    expect(Math.max(...(await redsFrom(0, { far: 20, near: wrap / 2 })))).toBe(0);
  });

  test('that wrap stay in place far out, when the origin moves and when their emitter leaps', async () => {
    const stage = createEmitterStage();
    const wrap = Math.fround(7.3);
    const emitter = stage.emit({ wrap, size: 0.3, opacity: 0.1, alphaMode: 'additive' }, 2000);
    const redsFrom = async (x) => {
      Object.assign(stage.camera, { position: [x, 0, 5], lookAt: [x, 0, 0] });
      return redsOf(await stage.look('lit'));
    };
    const here = await redsFrom(0);
    const worstChangeAt = async (x) => Math.max(...(await redsFrom(x)).map((red, at) => Math.abs(red - here[at])));
    expect(Math.max(...here)).toBeGreaterThan(100);
    for (const periods of [1_370_001, -1_370_400]) expect(await worstChangeAt(periods * wrap)).toBeLessThanOrEqual(2);
    emitter.set({ position: [1e7 + 0.4, 0, 0] });
    expect(await worstChangeAt(0)).toBeLessThanOrEqual(2);
  });

  function createRainStage() {
    const stage = createEmitterStage({ environment: [0.1, 0.1, 0.1] });
    Object.assign(stage.camera, { far: 2, ev100: -12 });
    const effects = { ...stage.shot.effects, rain: { distance: 4 } };
    return async (rain, deltaTime = 0) => {
      stage.scene.set({ rain });
      return redsOf(await stage.step(deltaTime, { effects }));
    };
  }

  test('of the rain fall at its velocity, after a month too', async () => {
    const look = createRainStage();
    const rain = { density: 4, velocity: [2, -3, 0] };
    await look(rain, 30 * 86_400);
    expect(shiftBetween(await look(rain, 1 / 8), await look(rain))).toEqual([2, 3]);
  });

  test('of the rain turn with the wind from where they are', async () => {
    const look = createRainStage();
    const [east, west] = [2, -2].map((x) => ({ density: 4, velocity: [x, -3, 0] }));
    await look(east, 1000.3);
    const [before, turning, after] = [await look(east, 1 / 8), await look(west, 1 / 8), await look(west)];
    expect(shiftBetween(before, turning)).toEqual([2, 3]);
    expect(shiftBetween(turning, after)).toEqual([-2, 3]);
  });

  test('of the rain fall everywhere once it starts, and keep their paths when it thickens', async () => {
    const look = createRainStage();
    expect(Math.max(...(await look(null)))).toBe(0);
    const [light, heavy] = [await look({ density: 10 }), await look({ density: 40 })];
    expect(heavy.filter((red, at) => red < light[at])).toEqual([]);
    const wetness = (reds) => reds.reduce((sum, red) => sum + (red / 255) ** 2.2, 0);
    for (const half of [0, 1].map((half) => (_, at) => at >> 7 === half))
      expect(Math.log2(wetness(heavy.filter(half)) / wetness(light.filter(half)))).toBeCloseTo(2, 0);
  });

  test('give their values, as copies that addEmitter takes', () => {
    const { scene, flat } = createStage(shared.engine);
    const texture = flat(RED);
    const emitter = scene.addEmitter({ rate: 5, size: Float32Array.of(1, 2), texture });
    emitter.values.size[0] = 9;
    const { values } = scene.addEmitter(emitter.values);
    expect([values.rate, values.size, values.lifetime, values.texture === texture]).toEqual([5, [1, 2], 1, true]);
  });

  test('refuse bad values, and change nothing then', () => {
    const { scene } = createStage(shared.engine);
    const emitter = scene.addEmitter({ rate: 2 ** 19, lifetime: 2 });
    for (const [options, code, words] of [
      [{ colour: [1, 1, 1] }, 'BAD_ARGUMENT', 'no "colour"'],
      [{ lifetime: 0 }, 'BAD_ARGUMENT', 'lifetime'],
      [{ wrap: -1 }, 'BAD_ARGUMENT', 'wrap'],
      [{ unlit: 1 }, 'BAD_ARGUMENT', 'unlit'],
      [{ size: [] }, 'BAD_ARGUMENT', 'size'],
      [{ color: [[1, 1, 2]] }, 'BAD_ARGUMENT', 'color'],
      [{ frames: [2, 0] }, 'BAD_ARGUMENT', 'frames'],
      [{ texture: 'smoke.png' }, 'BAD_ARGUMENT', 'texture'],
      [{ opacity: new Array(9).fill(1) }, 'LIMIT_EXCEEDED', 'at most 8'],
      [{ lifetime: 3 }, 'LIMIT_EXCEEDED', 'at most 1048576'],
    ])
      expect(() => emitter.set({ position: [1, 1, 1], ...options })).toThrow(refusal(code, words));
    expect(emitter.position).toEqual([0, 0, 0]);
    expect(() => emitter.burst(1)).toThrow(refusal('LIMIT_EXCEEDED', 'at most'));
    emitter.remove();
    expect(scene.addEmitter({ rate: 1 }).name).toBe('');
  });
});

describe('decals', () => {
  function createWall(material = { baseColor: [0, 0, 1] }, surroundings = {}) {
    const stage = createStage(shared.engine, surroundings);
    const wall = stage.add(square(), material);
    return {
      ...stage,
      wall,
      mark: (options) => stage.scene.addDecal({ direction: [0, 0, -1], baseColor: [1, 0, 0], ...options }),
    };
  }

  test('mark what is in their box, upright, and move with their parent', async () => {
    const stage = createWall();
    const quarters = paint(2, 2, (x, y) => (y ? [0, 0, 0, 0] : x ? GREEN : RED));
    const baseColorMap = shared.engine.createTexture(quarters, { magFilter: 'nearest' });
    const parent = stage.scene.add();
    const decal = stage.mark({ parent, baseColor: [1, 1, 1], baseColorMap });
    let at = await stage.look();
    expect([at(-0.4, 0.4), at(0.4, 0.4), at(0.4, -0.4), at(0.6, 0.4), at(0.4, 0.6)]).toEqual([
      RED,
      GREEN,
      BLUE,
      BLUE,
      BLUE,
    ]);
    parent.set({ position: [0.5, 0, 0] });
    decal.set({ angle: Math.PI / 2 });
    at = await stage.look();
    expect([at(0.1, -0.4), at(0.1, 0.4), at(0.9, 0.4), at(-0.2, 0.4)]).toEqual([RED, GREEN, BLUE, BLUE]);
    parent.set({ position: [0.5, 0, 0.11] });
    expect((await stage.look())(0.1, 0.4)).toEqual(BLUE);
  });

  test('take no colour from clear texels, and go with their picture', async () => {
    const stage = createWall();
    const baseColorMap = shared.engine.createTexture(checkers(64));
    stage.mark({ baseColor: [1, 1, 1], baseColorMap, direction: Float64Array.of(0, 0, -1) });
    expect((await stage.frame())()).toEqual(near([0, toSrgb(0.5), toSrgb(0.5)], 2));
    baseColorMap.dispose();
    expect((await stage.frame())()).toEqual(BLUE);
  });

  test('are lit as a material with their values is', async () => {
    const values = { baseColor: [0.8, 0.3, 0.1], roughness: 0.4, metallic: 0.5, emissive: [0, 0.1, 0.2] };
    const surroundings = { environment: [0.1, 0.1, 0.1], sun: { direction: [1, 2, 3], illuminance: 1 } };
    const [painted, marked] = [createWall(values, surroundings), createWall({ emissive: [1, 0, 0] }, surroundings)];
    marked.mark(values);
    expect((await marked.look('lit'))()).toEqual(near((await painted.look('lit'))()));
  });

  test('bend normals, and can leave the colour alone', async () => {
    const stage = createWall();
    stage.mark({ baseColor: null, normalMap: stage.flat([191, 96, 233], 'linear') });
    expect([(await stage.look('normal'))(), (await stage.look())()]).toEqual([facing(0.5, -0.25, 0.829), BLUE]);
  });

  test('fade by angle, and lie over earlier ones', async () => {
    const stage = createWall();
    for (let count = 0; count < 40; count++) stage.mark({ baseColor: [0, 1, 0] });
    const decal = stage.mark({ size: [1, 1, 2], fadeAngles: [0, 90] });
    const shown = [];
    for (const direction of [
      [0, 0, -1],
      [Math.sqrt(3), 0, -1],
      [0, 0, 1],
    ]) {
      decal.set({ direction });
      shown.push((await stage.frame())());
    }
    expect(shown).toEqual([RED, near([toSrgb(0.5), toSrgb(0.5), 0]), GREEN]);
  });

  test('mark only the objects, and show only in the views, that share a layer', async () => {
    const stage = createWall();
    stage.wall.set({ layers: 0b011 });
    stage.add(square(), { baseColor: [0, 1, 0] }, { position: [1, 0, 0.01], layers: 0b100 });
    const decal = stage.mark({ layers: 0b010 });
    const sides = async (layers) => ((at) => [at(-0.3, 0), at(0.3, 0)])(await stage.frame({ layers }));
    expect([await sides(0b111), await sides(0b101)]).toEqual([
      [RED, GREEN],
      [BLUE, GREEN],
    ]);
    decal[Symbol.dispose]();
    expect(await sides(0b111)).toEqual([BLUE, GREEN]);
  });

  test.each([{ alphaMode: 'blend' }, { transmission: 1 }])(
    'leave %j alone where it is drawn as opaque',
    async (kind) => {
      const stage = createWall();
      const { material } = stage.add(square(), { baseColor: [0, 1, 0], ...kind }, { position: [1, 0, 0.01] });
      stage.mark();
      const at = await stage.frame();
      expect([at(-0.3, 0), at(0.3, 0)]).toEqual([RED, GREEN]);
      material.dispose();
    },
  );

  test('give their values, as copies that addDecal takes', () => {
    const { scene, mark } = createWall();
    const decal = mark({ opacity: 0.5 });
    decal.values.size[0] = 9;
    expect(scene.addDecal(decal.values).values).toMatchObject({ opacity: 0.5, size: [1, 1, 0.2], roughness: null });
  });

  test('refuse bad values, and the one past the limit', () => {
    const stage = createWall();
    for (const options of [
      { direction: [0, 0, 0] },
      { fadeAngles: [80, 60] },
      { size: [1, 1] },
      { normalMap: {} },
      { mesh: null },
    ])
      expect(() => stage.mark(options)).toThrow(refusal('BAD_ARGUMENT', Object.keys(options)[0]));
    const [first] = Array.from({ length: 1024 }, () => stage.mark());
    expect(() => stage.mark()).toThrow(refusal('LIMIT_EXCEEDED', 'at most 1024 decals'));
    first.remove();
    expect(stage.mark({ name: 'last' }).name).toBe('last');
  });
});

describe('sprites', () => {
  const WHITE = [255, 255, 255];

  /** The picture of each shows its quarters as red, green, blue and white, in reading order. */
  function createSprites(options, values) {
    const stage = createStage(shared.engine, { background: BLACK });
    const quarters = paint(2, 2, (x, y) => [RED, GREEN, BLUE, WHITE][y * 2 + x]);
    const baseColorMap = shared.engine.createTexture(quarters, { magFilter: 'nearest' });
    const material = shared.engine.createMaterial({ baseColorMap, unlit: true, ...values });
    onTestFinished(() => material.dispose());
    const [mesh, group] = [shared.engine.createSprite(options), stage.scene.createGroup()];
    return { ...stage, mesh, group, spawn: (row) => group.spawn({ mesh, material, ...row }) };
  }
  const quartersOf = (at, x = 0.3, y = 0.3) => [at(-x, y), at(x, y), at(-x, -y), at(x, -y)];

  test('face the camera of each view, whatever their rotation', async () => {
    const stage = createSprites({ size: Float32Array.of(0.5, 1) });
    const row = stage.spawn({ scale: [3, 1, 0], rotation: [0.5, 0.5, 0.5, 0.5] });
    for (const position of [
      [0, 0, 5],
      [-3, 3, -2],
    ]) {
      stage.camera.position = position;
      const at = await stage.frame();
      expect([...quartersOf(at, 0.7, 0.45), at(0.8, 0.45), at(0.7, 0.55)]).toEqual([
        RED,
        GREEN,
        BLUE,
        WHITE,
        BLACK,
        BLACK,
      ]);
    }
    const picked = await shared.engine.pick(8, 8);
    expect([picked.group === stage.group, picked.row]).toEqual([true, row]);
    expect(stage.scene.raycast({ origin: [3, 4, 5], direction: [-3, -4, -5] })?.distance).toBeUndefined();
  });

  test('turn by their angle, mirror, and show a frame of their sheet', async () => {
    const stage = createSprites();
    const row = stage.spawn({ data: [0, Math.PI / 2 + 200 * Math.PI] });
    expect(quartersOf(await stage.frame())).toEqual([GREEN, WHITE, RED, BLUE]);
    stage.group.set(row, { data: [0, 0], scale: [-1, 1, 1] });
    expect(quartersOf(await stage.frame())).toEqual([GREEN, RED, WHITE, BLUE]);

    const sheet = createSprites({ frames: [2, 2], pivot: [1, 0] });
    for (const [at, frame] of [0, 1.9, 6, -1].entries())
      sheet.spawn({ position: [at % 2, -(at >> 1), 0], data: [frame, 0] });
    const at = await sheet.frame();
    expect([quartersOf(at, 0.1, 0.1), quartersOf(at, 0.9, 0.9)]).toEqual(new Array(2).fill([RED, GREEN, BLUE, WHITE]));
  });

  test('stay upright if asked to, under a camera that looks down', async () => {
    const stage = createSprites({ upright: true });
    stage.spawn();
    stage.camera.position = [2, 2 * Math.sqrt(3), 0];
    const at = await stage.frame();
    expect([...quartersOf(at, 0.45, 0.2), at(0.45, 0.3)]).toEqual([RED, GREEN, BLUE, WHITE, BLACK]);
  });

  test('are culled by where they are turned to', async () => {
    const stage = createSprites({ pivot: [0, 0.5] });
    const size = [128, 128];
    // Seen along x, it would be edge on and behind the wall if it did not turn.
    stage.camera.position = [5, 0, 0];
    const wall = { position: [2, 0, 0.6], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] };
    stage.add(square(), { baseColor: BLACK }, wall);
    await stage.frame({ size });
    stage.spawn({ position: [0, 0, 0.5], scale: [1.4, 0.1, 0.01] });
    const { pixels } = await stage.frame({ size });
    expect([...pixels.subarray((62 * 128 + 110) * 4).slice(0, 3)]).toEqual(GREEN);
  });

  test('blend, and cast no shadow', async () => {
    const stage = createSprites({}, { alphaMode: 'blend' });
    stage.scene.set({ sun: { direction: [1, 0, 1], illuminance: 2 } });
    stage.add(square(), { baseColor: [1, 1, 1] });
    const bare = await stage.look('lit');
    stage.spawn({ position: [0.5, 0, 1], rotation: [0, 1, 0, 0] });
    const at = await stage.look('lit');
    expect([at(0.2, 0.3), at(0.8, -0.3), at(-0.5, 0)]).toEqual([RED, WHITE, bare(-0.5, 0)]);
  });

  test('refuse bad options, updates and poses', () => {
    for (const options of [{ size: [1, -1] }, { pivot: [0] }, { frames: [0, 1] }, { upright: 1 }, { anchor: [0, 0] }])
      expect(() => shared.engine.createSprite(options)).toThrow(refusal('BAD_ARGUMENT', Object.keys(options)[0]));
    const sprite = shared.engine.createSprite();
    expect([...sprite.readGeometry().positions]).toEqual([-0.5, 0.5, 0, 0.5, 0.5, 0, -0.5, -0.5, 0, 0.5, -0.5, 0]);
    expect(() => sprite.update({ uvs: new Float32Array(2) })).toThrow(refusal('BAD_ARGUMENT', 'sprite'));
    expect(() => sprite.createPose()).toThrow(refusal('BAD_ARGUMENT', 'sprite'));
    sprite[Symbol.dispose]();
    expect(sprite.isDisposed).toBe(true);
  });
});

describe("the overlay's images", () => {
  async function createHud() {
    const overlay = await shared.engine.createOverlay();
    onTestFinished(() => overlay.dispose());
    const stage = createStage(shared.engine, { background: 'transparent' });
    const rowOf = async (options) => {
      const { pixels } = await stage.frame({ view: 'lit', overlay, ...options });
      return Array.from({ length: SIZE }, (_, x) => [...pixels.subarray(x * 4, x * 4 + 4)]);
    };
    return { ...stage, overlay, rowOf };
  }
  const seen = (row) => row.filter((pixel) => pixel[3] > 0).map((pixel) => pixel.slice(0, 3));

  test('keep their colour up to a clear edge, from their first frame, and do not wrap around', async () => {
    const { overlay, rowOf } = await createHud();
    overlay.image(shared.engine.createTexture(paint(2, 1, (x) => (x ? [255, 0, 0, 0] : GREEN))), 0, 0, SIZE, SIZE);
    const row = await rowOf();
    expect(seen(row)).toEqual(new Array(12).fill(near(GREEN)));
    expect([0, 7, 15].map((x) => row[x][3])).toEqual(near([255, (255 * 9) / 16, 0]));
  });

  test('take no colour from clear texels when they shrink, after an update too', async () => {
    const { overlay, rowOf } = await createHud();
    const texture = shared.engine.createTexture(paint(64, 64, () => BLUE));
    overlay.image(texture, 0, 0, 8, 8);
    expect((await rowOf())[4]).toEqual([...BLUE, 255]);
    texture.update(checkers(64).mipChain.slice(0, 64 * 64 * 4));
    expect((await rowOf())[4]).toEqual(near([...GREEN, 128], 3));
  });

  test('filter a render target by its alpha, and average it when it shrinks', async () => {
    const { overlay, rowOf, scene, camera, add, shot } = await createHud();
    const target = shared.engine.createRenderTarget({ width: 8, height: 8 });
    // It covers the target's first three columns.
    add(square(), { baseColor: [0, 1, 0], unlit: true }, { position: [-1.25, 0, 0], layers: 2 });
    await shared.engine.frame({ scene, quality: 'low', effects: shot.effects, views: [{ camera, target, layers: 2 }] });
    overlay.image(target, 0, 0, SIZE, SIZE);
    expect(seen(await rowOf({ layers: 1 }))).toEqual(new Array(7).fill(near(GREEN)));
    overlay.clear();
    overlay.image(target, 0, 0, 2, 2);
    expect((await rowOf({ layers: 1 }))[0]).toEqual(near([...GREEN, 191]));
  });
});
