import { expect, test } from 'vitest';
import { failure } from '../support/common.js';
import { startEngine } from '../support/engine.js';
import { near, shareEngine, toSrgb } from '../support/flat-stage.js';
import { BLACK, BLUE, CLEAR, centreOf, createBooths, digest, GREEN, RED, rgbaAt, WHITE } from './scenes.js';

const shared = shareEngine();
const createTarget = (options) => shared.engine.createRenderTarget({ width: 8, height: 8, ...options });
const colorOf = async (target) => centreOf(await target.read());

test('a target starts as zeros, and keeps what was drawn until it is drawn again', async () => {
  const { booth, draw, base } = createBooths(shared.engine);
  const target = createTarget({ width: 5, height: 3 });
  expect(await target.read()).toMatchObject({ width: 5, height: 3, pixels: new Uint8Array(60) });
  const screen = booth({ baseColorMap: target });
  expect(centreOf(await draw({ camera: screen.camera }))).toEqual(BLACK);
  for (const color of [RED, GREEN]) {
    await shared.engine.frame({ ...base, size: undefined, views: [{ camera: booth(color).camera, target }] });
    for (let frame = 0; frame < 3; frame++) expect(centreOf(await draw({ camera: screen.camera }))).toEqual(color);
    expect(await colorOf(target)).toEqual(color);
  }
});

test('a material and an overlay show a target upright, with its mid tones unchanged', async () => {
  const { engine } = shared;
  const { booth, draw } = createBooths(engine);
  const target = createTarget();
  const corner = booth({ baseColor: [0.5, 0.2, 0.05] });
  corner.object.set({ position: [corner.x - 1, 1, 0] });
  const overlay = await engine.createOverlay();
  overlay.image(target, 8, 0, 8, 8);
  const views = [
    { camera: booth({ baseColorMap: target }).camera, viewport: [0, 0, 8, 8] },
    { camera: corner.camera, target },
  ];
  const picture = await draw({ size: [16, 8], views, overlay });
  const expected = [near([...[0.5, 0.2, 0.05].map(toSrgb), 255]), BLACK, BLACK];
  const cornersOf = (source, left) => [
    rgbaAt(source, left + 1, 1),
    rgbaAt(source, left + 6, 1),
    rgbaAt(source, left + 1, 6),
  ];
  expect(cornersOf(picture, 0)).toEqual(expected);
  expect(cornersOf(picture, 8)).toEqual(expected);
  expect(cornersOf(await target.read(), 0)).toEqual(expected);
});

test('a target serves as an emissive map', async () => {
  const { booth, draw } = createBooths(shared.engine);
  const target = createTarget();
  const { camera } = booth({ unlit: false, baseColor: [0, 0, 0], emissive: [2, 2, 2], emissiveMap: target });
  expect(centreOf(await draw({ views: [{ camera }, { camera: booth(GREEN).camera, target }] }))).toEqual(GREEN);
});

test('a chain of targets is drawn in one frame, in whatever order its views are listed', async () => {
  const { booth, draw, base } = createBooths(shared.engine);
  const targets = [createTarget(), createTarget(), createTarget()];
  const source = booth(RED);
  const cameras = [source, ...targets.map((baseColorMap) => booth({ baseColorMap }))].map(({ camera }) => camera);
  const views = cameras.map((camera, index) => ({ camera, target: targets[index] }));
  for (const [step, order] of ['3210', '0123', '2031', '1302', '0213'].entries()) {
    const color = [RED, GREEN, BLUE][step % 3];
    source.material.set({ baseColor: color.slice(0, 3).map((byte) => byte / 255) });
    expect(centreOf(await draw({ views: [...order].map((index) => views[index]) })), order).toEqual(color);
  }
  source.material.set({ baseColor: [1, 1, 1] });
  expect(centreOf(await shared.engine.render({ ...base, views: views.toReversed() }))).toEqual(WHITE);
});

test('a still shows its targets finished, as if each had been rendered before it', async () => {
  const { engine } = shared;
  const { booth, base } = createBooths(engine);
  const [first, second] = [0, 1].map(() => createTarget({ width: 16, height: 16 }));
  const effects = { antiAliasing: { frames: 4 } };
  const views = [
    { camera: booth(RED, { rotation: [0, 0, 0.2, 1], scale: [0.6, 0.6, 1] }).camera, target: first, effects },
    { camera: booth({ baseColorMap: first }).camera, target: second },
    { camera: booth({ baseColorMap: second }).camera, effects },
  ];
  const together = [await engine.render({ ...base, views }), await second.read()];
  for (const view of views.slice(0, 2)) await engine.render({ ...base, views: [view] });
  const inTurn = [await engine.render({ ...base, views: [views[2]] }), await second.read()];
  expect(together.map((picture) => digest(picture))).toEqual(inTurn.map((picture) => digest(picture)));
});

test('the order follows the cameras and materials as they change', async () => {
  const { booth, draw } = createBooths(shared.engine);
  const [a, b] = [createTarget(), createTarget()];
  const [red, green, showsA, showsB] = [RED, GREEN, { baseColorMap: a }, { baseColorMap: b }].map((each) =>
    booth(each),
  );
  const [first, second] = [booth(BLACK).camera, booth(BLACK).camera];
  const views = [
    { camera: first, target: a },
    { camera: second, target: b },
  ];
  async function aim(...booths) {
    for (const [at, camera] of [first, second].entries()) Object.assign(camera, booths[at].camera);
    await draw({ views });
    return [await colorOf(a), await colorOf(b)];
  }
  expect(await aim(red, showsA)).toEqual([RED, RED]);
  expect(await aim(showsB, green)).toEqual([GREEN, GREEN]);
  expect(await aim(red, showsA)).toEqual([RED, RED]);
  showsA.material.set({ baseColorMap: b });
  expect(await aim(showsA, green)).toEqual([GREEN, GREEN]);
});

test.each(['an overlay', 'a group', "a group's parts"])(
  'a view that shows a target by %s is drawn after it',
  async (way) => {
    const { engine } = shared;
    const { scene, camera, mesh, booth, draw } = createBooths(engine);
    const [inner, outer] = [createTarget(), createTarget()];
    const overlay = await engine.createOverlay();
    const material = engine.createMaterial({ baseColorMap: inner, unlit: true });
    if (way === 'an overlay') overlay.image(inner, 0, 0);
    else if (way === 'a group') scene.createGroup().spawn({ mesh, material });
    else scene.createGroup({ parts: [{ mesh, material }] }).spawn();
    for (const color of [RED, GREEN]) {
      const views = [
        { camera, target: outer, overlay },
        { camera: booth(color).camera, target: inner },
      ];
      await draw({ views: color === RED ? views : views.reverse() });
      expect(await colorOf(outer)).toEqual(color);
    }
  },
);

test('a view that sees its own target gets the previous frame', async () => {
  const { booth, draw } = createBooths(shared.engine);
  const target = createTarget();
  await draw({ views: [{ camera: booth(WHITE).camera, target }] });
  const { camera } = booth({ baseColorMap: target, baseColor: [1, 0.5, 0.25] });
  for (const frame of [1, 2, 3]) {
    await draw({ views: [{ camera, target }] });
    expect(await colorOf(target)).toEqual(near([255, toSrgb(0.5 ** frame), toSrgb(0.25 ** frame), 255]));
  }
});

test('a still that sees its own target starts from what the target holds, and from nothing else', async () => {
  const { booth, base } = createBooths(shared.engine);
  const target = createTarget();
  const { camera } = booth({ baseColorMap: target, baseColor: [0.5, 0.5, 0.5] });
  const white = booth(WHITE).camera;
  const reds = [];
  for (const each of [white, camera, camera, white, camera]) {
    await shared.engine.render({ ...base, views: [{ camera: each, target }] });
    reds.push((await colorOf(target))[0]);
  }
  expect(reds).toEqual(near([1, 0.5, 0.25, 1, 0.5].map(toSrgb)));
});

test("of two views that see each other, one gets the other's previous frame", async () => {
  const { booth, draw } = createBooths(shared.engine);
  const targets = [createTarget(), createTarget()];
  await draw({ views: targets.map((target) => ({ camera: booth(WHITE).camera, target })) });
  const sees = (baseColorMap) => booth({ baseColorMap, baseColor: [0.5, 0.5, 0.5] }).camera;
  await draw({ views: targets.map((target, index) => ({ camera: sees(targets[1 - index]), target })) });
  const reds = [(await colorOf(targets[0]))[0], (await colorOf(targets[1]))[0]];
  expect(reds.sort((a, b) => a - b)).toEqual(near([toSrgb(0.25), toSrgb(0.5)]));
});

test('reads and frames that wait in line each see the target as it was at their turn', async () => {
  const { booth, draw } = createBooths(shared.engine);
  const target = createTarget();
  const { camera } = booth({ baseColorMap: target });
  const pending = [RED, GREEN, BLUE].flatMap((color) => [
    draw({ views: [{ camera: booth(color).camera, target }] }),
    target.read(),
    draw({ camera }),
  ]);
  const expected = [RED, GREEN, BLUE].flatMap((color) => [CLEAR, color, color]);
  expect((await Promise.all(pending)).map(centreOf)).toEqual(expected);
});

test('a target carries a picture from one scene to another', async () => {
  const [studio, lounge] = [createBooths(shared.engine), createBooths(shared.engine)];
  const target = createTarget();
  await studio.draw({ views: [{ camera: studio.booth(BLUE).camera, target }] });
  expect(centreOf(await lounge.draw({ camera: lounge.booth({ baseColorMap: target }).camera }))).toEqual(BLUE);
});

test('a steady frame shows the target that a material has now', async () => {
  const { engine } = shared;
  const { booth, base, draw } = createBooths(engine);
  const [red, green, result] = [createTarget(), createTarget(), createTarget()];
  await draw({ views: [{ camera: booth(RED).camera, target: red }] });
  await draw({ views: [{ camera: booth(GREEN).camera, target: green }] });
  const { camera, material } = booth({ baseColorMap: red });
  for (const [baseColorMap, color] of [
    [red, RED],
    [green, GREEN],
    [null, WHITE],
    [red, RED],
  ]) {
    material.set({ baseColorMap });
    for (let frame = 0; frame < 4; frame++) await engine.frame({ ...base, views: [{ camera, target: result }] });
    expect(await colorOf(result)).toEqual(color);
  }
});

test('frozen frames outlive the disposal of a target, and later ones go without it or are refused', async () => {
  const { engine } = shared;
  const { booth, draw } = createBooths(engine);
  const target = createTarget();
  const overlay = await engine.createOverlay();
  overlay.image(target, 0, 0, 16, 16);
  const { camera } = booth({ baseColorMap: target });
  const views = [{ camera }, { camera: booth(RED).camera, target }];
  const pending = [draw({ views }), draw({ views, overlay }), draw({ views }), target.read()];
  target.dispose();
  target.dispose();
  expect((await Promise.all(pending)).map(centreOf)).toEqual([RED, RED, RED, RED]);

  const gone = failure(expect.stringMatching(/DISPOSED|STALE_HANDLE/), /render target|texture/);
  await expect(draw({ views })).rejects.toEqual(gone);
  await expect(target.read()).rejects.toEqual(gone);
  expect(() => overlay.image(target, 0, 0)).toThrow(gone);
  expect(() => engine.createMaterial({ baseColorMap: target })).toThrow(gone);
  expect(centreOf(await draw({ camera, overlay }))).toEqual(WHITE);
});

test('a target that is disposed of before any frame harms none', async () => {
  const { booth, draw } = createBooths(shared.engine);
  const target = createTarget();
  const { camera } = booth({ baseColorMap: target });
  target.dispose();
  expect(centreOf(await draw({ camera }))).toEqual(WHITE);
});

test('targets of every format start as zeros, and views draw only to the default', async () => {
  const { engine } = shared;
  const { camera, draw } = createBooths(engine);
  for (const format of ['rgba8unorm', 'rgba32float', 'r32float']) {
    const target = createTarget({ format });
    expect((await colorOf(target)).slice(0, 3)).toEqual([0, 0, 0]);
    await expect(draw({ views: [{ camera, target }] })).rejects.toEqual(failure('BAD_ARGUMENT', RegExp(format)));
  }
  const integers = createTarget({ format: 'r32uint' });
  await expect(integers.read()).rejects.toEqual(failure('BAD_ARGUMENT', /integers/));
  expect(() => engine.createMaterial({ baseColorMap: integers })).toThrow(failure('BAD_ARGUMENT', /integers/));
});

test("bad options and another engine's target are refused", async () => {
  const mistakes = [
    [{ width: 0 }, /width/],
    [{ height: 1.5 }, /height/],
    [{ height: undefined }, /height/],
    [{ format: 'depth16' }, /format .*rgba16float/],
    [{ size: [8, 8] }, /no "size"/],
  ];
  for (const [options, message] of mistakes)
    expect(() => createTarget(options)).toThrow(failure('BAD_ARGUMENT', message));
  expect(() => shared.engine.createRenderTarget()).toThrow(failure('BAD_ARGUMENT', /render target/));

  const { camera, draw } = createBooths(shared.engine);
  const target = (await startEngine({ workers: 1 })).createRenderTarget({ width: 8, height: 8 });
  await expect(draw({ views: [{ camera, target }] })).rejects.toEqual(failure('STALE_HANDLE', /render target/));
});
