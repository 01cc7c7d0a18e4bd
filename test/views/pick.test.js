import { expect, test } from 'vitest';
import { failure } from '../support/common.js';
import { shareEngine } from '../support/flat-stage.js';
import { BLUE, createBooths, GREEN, RED } from './scenes.js';

const shared = shareEngine();
const at = (...values) => values.map((value) => expect.closeTo(value, 2));

/** A target, a large viewport, and a small one over its corner. Each view is filled by a named square, 2 m wide. */
function createViews() {
  const booths = createBooths(shared.engine);
  const [blue, red, green] = Object.entries({ BLUE, RED, GREEN }).map(([name, color]) => booths.booth(color, { name }));
  const views = [
    { camera: red.camera, viewport: [4, 0, 16, 16] },
    { camera: green.camera, viewport: [16, 12, 8, 8] },
    { camera: blue.camera, target: shared.engine.createRenderTarget({ width: 32, height: 32 }) },
  ];
  return { ...booths, red, green, blue, shot: { ...booths.base, size: [24, 20], views } };
}

async function pick(...place) {
  const hit = await shared.engine.pick(...place);
  return hit && [hit.object.name, hit.view, hit.position];
}

test.each(['frame', 'render'])(
  'after a %s, a pick finds the topmost viewport, or the view that it names',
  async (call) => {
    const { shot, red, green, blue } = createViews();
    await shared.engine[call](shot);
    const places = [
      [4, 0],
      [17, 13],
      [0, 0],
      [23, 5],
      [13, 13, 0],
      [0, 0, 1],
      [8, 0, 1],
      [31, 31, 2],
    ];
    expect(await Promise.all(places.map((place) => pick(...place)))).toEqual([
      ['RED', 0, at(red.x - 15 / 16, 15 / 16, 0)],
      ['GREEN', 1, at(green.x - 5 / 8, 5 / 8, 0)],
      undefined,
      undefined,
      ['RED', 0, at(red.x + 11 / 16, -11 / 16, 0)],
      ['GREEN', 1, at(green.x - 7 / 8, 7 / 8, 0)],
      undefined,
      ['BLUE', 2, at(blue.x + 31 / 32, -31 / 32, 0)],
    ]);
  },
);

test("a target's pick holds after a still whose viewports took more samples", async () => {
  const { shot, blue } = createViews();
  shot.views[0].effects = { antiAliasing: { frames: 4 } };
  await shared.engine.render(shot);
  expect(await pick(31, 31, 2)).toEqual(['BLUE', 2, at(blue.x + 31 / 32, -31 / 32, 0)]);
});

test("a pick keeps to the view's layers, and has no view in the short form", async () => {
  const { camera, add, mesh, centres, draw } = createBooths(shared.engine);
  add(mesh, {}, { name: 'back' });
  add(mesh, {}, { name: 'front', position: [0, 0, 1], layers: 2 });
  await centres([1, 3, 4].map((layers) => ({ camera, layers })));
  const hits = await Promise.all([0, 1, 2].map((view) => pick(4, 4, view)));
  expect(hits.map((hit) => hit?.[0])).toEqual(['back', 'front', undefined]);
  await draw({ camera });
  expect(await shared.engine.pick(8, 8, 0)).not.toHaveProperty('view');
});

test('a pick is of the latest frame at its call, though the next has other views', async () => {
  const { engine } = shared;
  const { shot } = createViews();
  const [red, green] = shot.views;
  const hits = [];
  const frames = [[red, green], [green, red], [green], [red]].map((views) => {
    const frame = engine.frame({ ...shot, views });
    hits.push(pick(17, 13));
    return frame;
  });
  await Promise.all(frames);
  const found = (await Promise.all(hits)).map((hit) => hit.slice(0, 2));
  expect(found).toEqual([
    ['GREEN', 1],
    ['RED', 1],
    ['GREEN', 0],
    ['RED', 0],
  ]);
});

test("project gives a view's own pixels, or the picture's through the first viewport", async () => {
  const { engine } = shared;
  const { shot, red, green, blue } = createViews();
  await engine.frame({ ...shot, views: shot.views.toReversed() });
  expect(engine.project([blue.x + 0.5, 0.5, 0], 0)).toEqual(at(24, 8));
  expect(engine.project([green.x + 0.5, 0.5, 0], 1)).toEqual(at(6, 2));
  expect(engine.project([red.x + 0.5, 0.5, 0], 2)).toEqual(at(12, 4));
  expect(engine.project([green.x + 0.5, 0.5, 0])).toEqual(at(22, 14));
});

test('the index of a view that the frame does not have is refused', async () => {
  const { engine } = shared;
  await engine.frame(createViews().shot);
  for (const index of [3, -1, 0.5]) {
    const refused = failure('BAD_ARGUMENT', /index of the view/);
    await expect(engine.pick(0, 0, index)).rejects.toEqual(refused);
    expect(() => engine.project([0, 0, 0], index)).toThrow(refused);
  }
});
