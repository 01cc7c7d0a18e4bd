import { expect, test } from 'vitest';
import { job } from '../support/engine.js';
import { near, shareEngine, toSrgb } from '../support/flat-stage.js';
import { BLUE, CLEAR, createBooths, digest, GREEN, RED, rgbaAt, WHITE } from './scenes.js';

const shared = shareEngine();

/** The picture's rows, with a letter for each known colour. */
function sketchOf(picture) {
  const letters = { [CLEAR]: '.', [RED]: 'r', [GREEN]: 'g', [BLUE]: 'b', [WHITE]: 'w' };
  return Array.from({ length: picture.height }, (_, y) =>
    Array.from({ length: picture.width }, (_, x) => letters[rgbaAt(picture, x, y)] ?? '?').join(''),
  );
}

test('a later viewport lies over an earlier one, and what none covers is transparent black', async () => {
  const { booth, draw, base } = createBooths(shared.engine);
  const red = { camera: booth(RED).camera, viewport: [0, 0, 3, 3] };
  const green = { camera: booth(GREEN).camera, viewport: [2, 1, 3, 3] };
  const size = [6, 4];
  const greenOnTop = ['rrr...', 'rrggg.', 'rrggg.', '..ggg.'];
  expect(sketchOf(await draw({ size, views: [red, green] }))).toEqual(greenOnTop);
  expect(sketchOf(await draw({ size, views: [green, red] }))).toEqual(['rrr...', 'rrrgg.', 'rrrgg.', '..ggg.']);
  expect(sketchOf(await draw({ size, views: [green] }))).toEqual(['......', '..ggg.', '..ggg.', '..ggg.']);
  expect(sketchOf(await shared.engine.render({ ...base, size, views: [red, green] }))).toEqual(greenOnTop);
});

test('a view with no viewport fills the picture', async () => {
  const { booth, draw } = createBooths(shared.engine);
  const whole = { camera: booth(BLUE).camera };
  const inset = { camera: booth(RED).camera, viewport: [2, 2, 1, 1] };
  expect(sketchOf(await draw({ size: [3, 3], views: [whole, inset] }))).toEqual(['bbb', 'bbb', 'bbr']);
  expect(sketchOf(await draw({ size: [3, 3], views: [inset, whole] }))).toEqual(['bbb', 'bbb', 'bbb']);
});

test('64 views each show their own camera', async () => {
  const { booth, draw } = createBooths(shared.engine);
  const colors = Array.from({ length: 64 }, (_, index) => [index / 63, 1 - index / 63, index % 2]);
  const views = colors.map((baseColor, index) => ({
    camera: booth({ baseColor }).camera,
    viewport: [(index % 8) * 4, (index >> 3) * 4, 4, 4],
  }));
  const picture = await draw({ size: [32, 32], views });
  expect(views.map(({ viewport: [x, y] }) => rgbaAt(picture, x + 2, y + 2))).toEqual(
    colors.map((color) => near([...color.map(toSrgb), 255])),
  );
});

test('systems run once a frame and time advances once, however many views there are', async () => {
  const { scene, booth, centres } = createBooths(shared.engine);
  const group = scene.createGroup({ columns: { clock: 'vec3' } });
  group.spawn();
  group.addSystem(job('tick'), { writes: ['clock'] });
  const views = [RED, GREEN, BLUE, WHITE].map((color) => ({ camera: booth(color).camera }));
  for (let frame = 0; frame < 3; frame++) await centres(views, { deltaTime: 0.25 });
  expect([...(await group.read(['clock'])).clock]).toEqual([3, 0.5, 0.25]);
  expect(scene.time).toBe(0.75);
});

test("a view's shading replaces the frame's", async () => {
  const { booth, centres } = createBooths(shared.engine, { environment: [0, 0, 0] });
  const { camera } = booth({ baseColor: [1, 0, 0], unlit: false });
  const views = [{ camera }, { camera, view: 'lit' }, { camera, view: 'normal' }];
  expect(await centres(views, { view: 'albedo' })).toEqual([RED, [0, 0, 0, 255], near([128, 128, 255, 255])]);
});

test("a view's effects are laid over the frame's, setting by setting", async () => {
  const { booth, draw, base } = createBooths(shared.engine);
  const { camera } = booth(
    { baseColor: [0.9, 0.5, 0.1], unlit: false, emissive: [3, 1, 0.2] },
    { scale: [0.5, 0.5, 1] },
  );
  const frame = { ...base.effects, toneMap: { curve: 'agx' }, bloom: { strength: 0.5 } };
  const cases = [
    [undefined, frame],
    [{ bloom: false }, { ...frame, bloom: false }],
    [
      { bloom: { strength: 0.1 }, toneMap: {} },
      { ...frame, bloom: { strength: 0.1 } },
    ],
    [
      { toneMap: true, dither: { strength: 8 } },
      { ...frame, dither: { strength: 8 } },
    ],
  ];
  const views = cases.map(([effects], index) => ({ camera, effects, viewport: [index * 16, 0, 16, 16] }));
  const picture = await draw({ size: [64, 16], effects: frame, views });
  const alone = [];
  for (const [, effects] of cases) alone.push(digest(await draw({ camera, effects, cut: true })));
  expect(views.map(({ viewport }) => digest(picture, viewport))).toEqual(alone);
  expect(new Set(alone).size).toBe(cases.length);
});

test("a view's overlay is in its own pixels and ends at its edges, and the frame's lies over all", async () => {
  const { engine } = shared;
  const { booth, draw } = createBooths(engine);
  const [own, overlay] = [await engine.createOverlay(), await engine.createOverlay()];
  own.rect(-5, 1, 20, 2, { color: [0, 0, 1] });
  overlay.rect(2, 2, 6, 1, { color: [1, 1, 1] });
  const views = [
    { camera: booth(RED).camera, viewport: [0, 0, 3, 3] },
    { camera: booth(GREEN).camera, viewport: [3, 0, 4, 4], overlay: own },
  ];
  const sketch = sketchOf(await draw({ size: [8, 4], views, overlay }));
  expect(sketch).toEqual(['rrrgggg.', 'rrrbbbb.', 'rrwwwwww', '...gggg.']);
});

test("one overlay's lines follow each view's camera", async () => {
  const { engine } = shared;
  const { booth, centres } = createBooths(engine);
  const [red, green] = [booth(RED), booth(GREEN)];
  const overlay = await engine.createOverlay();
  overlay.line([green.x, -1, 1], [green.x, 1, 1], { color: [0, 0, 1], width: 4 });
  expect(await centres([red, green].map(({ camera }) => ({ camera, overlay })))).toEqual([RED, BLUE]);
});

test('views that are far apart each keep their precision', async () => {
  const { scene, camera, add, mesh, centres } = createBooths(shared.engine);
  const views = [
    [0, [1, 0, 0]],
    [1e9 + 20, [0, 1, 0]],
    [-1e9 - 20, [0, 0, 1]],
    [20, [1, 1, 1]],
  ].map(([x, baseColor]) => {
    add(mesh, { baseColor, unlit: true }, { position: [x, 0, 0], scale: [0.3, 0.3, 1] });
    return { camera: scene.addCamera({ ...camera, position: [x, 0, 5], lookAt: [x, 0, 0] }) };
  });
  for (let frame = 0; frame < 3; frame++) expect(await centres(views)).toEqual([RED, GREEN, BLUE, WHITE]);
});
