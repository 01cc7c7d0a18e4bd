import { expect, test } from 'vitest';
import { failure } from '../support/common.js';
import { near, shareEngine } from '../support/flat-stage.js';
import { BLACK, BLUE, CLEAR, centreOf, createBooths, GREEN, RED, rgbaAt } from './scenes.js';

const shared = shareEngine();

test.each(['Array', 'Int32Array'])('a size and a viewport take effect when changed in place (%s)', async (type) => {
  const List = globalThis[type];
  const { booth, base } = createBooths(shared.engine);
  const [size, viewport] = [List.of(8, 8), List.of(0, 0, 4, 8)];
  const options = { ...base, size, views: [{ camera: booth(RED).camera, viewport }], readback: true };
  const changes = [() => {}, () => viewport.fill(4, 0, 1), () => size.fill(12, 0, 1), () => viewport.fill(8, 2, 3)];
  const frames = changes.map((change) => {
    change();
    return shared.engine.frame(options);
  });
  const pictures = await Promise.all(frames.map(async (frame) => (await frame).picture));
  const rowOf = (picture) => Array.from({ length: picture.width / 4 }, (_, at) => rgbaAt(picture, at * 4, 0));
  expect(pictures.map(rowOf)).toEqual([
    [RED, CLEAR],
    [CLEAR, RED],
    [CLEAR, RED, CLEAR],
    [CLEAR, RED, RED],
  ]);
});

test('the views and their fields take effect when they are changed in place', async () => {
  const { engine } = shared;
  const { booth, base } = createBooths(engine);
  const [red, green] = [RED, GREEN].map((color) => booth(color).camera);
  const overlay = await engine.createOverlay();
  const view = { camera: red };
  const options = { ...base, views: [view], readback: true };
  const steps = [
    [() => {}, RED],
    [() => options.views.push({ camera: green }), GREEN],
    [() => options.views.reverse(), RED],
    [() => options.views.shift(), RED],
    [() => Object.assign(view, { camera: green }), GREEN],
    [() => Object.assign(view, { layers: 2 }), BLACK],
    [() => delete view.layers, GREEN],
    [() => Object.assign(view, { overlay }), GREEN],
    [() => overlay.rect(0, 0, 16, 16, { color: [0, 0, 1] }), BLUE],
    [() => overlay.clear(), GREEN],
    [() => Object.assign(view, { target: engine.createRenderTarget({ width: 4, height: 4 }) }), CLEAR],
    [() => Object.assign(view, { target: undefined, view: 'normal' }), near([128, 128, 255, 255])],
  ];
  for (const [change, color] of steps) {
    change();
    expect(centreOf(await (await engine.frame(options)).picture), String(change)).toEqual(color);
  }
});

test.each(['frame', 'view'])("a %s's effects take effect when a setting is changed in place", async (owner) => {
  const { booth, base, draw } = createBooths(shared.engine);
  const { camera } = booth({ unlit: false, baseColor: [0, 0, 0], emissive: [2, 0.5, 0.1] });
  const effects = { ...base.effects };
  const options = owner === 'frame' ? { camera, effects } : { views: [{ camera, effects }] };
  const changes = [
    () => {},
    () => Object.assign(effects, { toneMap: { curve: 'neutral' } }),
    () => Object.assign(effects.toneMap, { curve: 'agx' }),
  ];
  const [colors, fresh] = [[], []];
  for (const change of changes) {
    change();
    colors.push(String(centreOf(await draw(options))));
    const stage = createBooths(shared.engine);
    const copy = stage.booth({ unlit: false, baseColor: [0, 0, 0], emissive: [2, 0.5, 0.1] });
    fresh.push(String(centreOf(await stage.draw({ camera: copy.camera, effects: structuredClone(effects) }))));
  }
  expect(colors).toEqual(fresh);
  expect(new Set(colors).size).toBe(3);
  effects.toneMap.curve = 'flat';
  await expect(draw(options)).rejects.toEqual(failure('BAD_ARGUMENT', /toneMap.curve/));
});

test('bad views are refused by name, and no time passes', async () => {
  const { engine } = shared;
  const { scene, booth, base, draw } = createBooths(engine);
  const { camera } = booth(RED);
  const target = engine.createRenderTarget({ width: 4, height: 4 });
  const second = (view) => ({ views: [{ camera }, { camera, ...view }] });
  const mistakes = [
    [{ views: [] }, /at least one view/],
    [{ views: { camera } }, /views must be an array/],
    [{ views: null }, /views must be an array/],
    [{ views: () => [{ camera }] }, /views must be an array/],
    [{ views: [{ camera }], camera }, /a camera or views, not both/],
    [{ views: [camera] }, /views\[0\]/],
    [{ views: [{ camera }, undefined] }, /views\[1\]/],
    [{ views: [{ camera }], size: undefined }, /views\[0\] has no target, so the frame needs a size/],
    [{ camera, viewport: [0, 0, 4, 4] }, /no "viewport"/],
    [{}, /camera must come from scene.addCamera/],
    [second({ camera: undefined }), /camera must come from scene.addCamera/],
    [second({ camera: 'main' }), /camera/],
    [second({ camera: 'main', view: 'depth' }), /camera/],
    [second({ size: [4, 4] }), /views\[1\].* no "size"/],
    [second({ viewport: [0, 0, 4] }), /viewport of views\[1\] must be x, y, width and height/],
    [second({ viewport: null }), /viewport of views\[1\]/],
    [second({ viewport: [-1, 0, 4, 4] }), /x in the viewport of views\[1\]/],
    [second({ viewport: [0, 0.5, 4, 4] }), /y in the viewport of views\[1\]/],
    [second({ viewport: [8, 0, 9, 4] }), /width in the viewport of views\[1\]/],
    [second({ viewport: [0, 0, 4, 0] }), /height in the viewport of views\[1\]/],
    [second({ viewport: [0, 0, 4, 4], target }), /views\[1\] has a viewport and a target/],
    [second({ target: {} }), /target of views\[1\] must come from createRenderTarget/],
    [{ views: [0, 1].map(() => ({ camera, target })) }, /views\[0\] and views\[1\] have the same target/],
    [second({ quality: 'best' }), /quality must be one of/],
    [second({ view: 'wire' }), /view .*albedo/],
    [second({ effects: { blur: true } }), /no "blur"/],
    [second({ effects: { bloom: { strength: 2 } } }), /effects.bloom.strength/],
  ];
  for (const [options, message] of mistakes)
    for (const call of ['frame', 'render'])
      await expect(engine[call]({ ...base, ...options }), String(message)).rejects.toEqual(
        failure('BAD_ARGUMENT', message),
      );
  await expect(draw(second({ overlay: {} }))).rejects.toEqual(failure('STALE_HANDLE', /overlay/));
  const overlay = await engine.createOverlay();
  overlay.line([0, 0, 0], [1, 0, 0]);
  await expect(draw({ ...second({}), overlay })).rejects.toEqual(failure('BAD_ARGUMENT', /has lines/));
  expect(scene.time).toBe(0);
  expect(centreOf(await draw({ camera }))).toEqual(RED);
});

test('65 views are refused', async () => {
  const { camera, draw } = createBooths(shared.engine);
  const views = Array(65).fill({ camera });
  await expect(draw({ views })).rejects.toEqual(failure('LIMIT_EXCEEDED', /at most 64 views, not 65/));
});

test('a frame that draws only to targets needs a size for a picture or an overlay', async () => {
  const { engine } = shared;
  const { base, camera, draw } = createBooths(engine);
  const options = {
    ...base,
    size: undefined,
    views: [{ camera, target: engine.createRenderTarget({ width: 4, height: 4 }) }],
  };
  const refused = failure('BAD_ARGUMENT', /size/);
  await expect(draw(options)).rejects.toEqual(refused);
  await expect(engine.render(options)).rejects.toEqual(refused);
  await expect(engine.frame({ ...options, overlay: await engine.createOverlay() })).rejects.toEqual(refused);
});
