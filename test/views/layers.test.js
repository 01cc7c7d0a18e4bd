import { expect, test } from 'vitest';
import { failure } from '../support/common.js';
import { shareEngine } from '../support/flat-stage.js';
import { BLACK, BLUE, createBooths, GREEN, RED } from './scenes.js';

const shared = shareEngine();

/** The stage's own camera, through each mask of layers. */
function createLayers(sceneOptions) {
  const stage = createBooths(shared.engine, sceneOptions);
  const { camera, centres, add, mesh } = stage;
  const through = (masks, options) =>
    centres(
      masks.map((layers) => ({ camera, layers })),
      options,
    );
  return {
    ...stage,
    through,
    card: (baseColor, values, more = {}) => add(mesh, { baseColor, unlit: true, ...more }, values),
    /** Which of red, green and blue light reaches the middle, as letters. */
    litBy: async (masks, options) =>
      (await through(masks, options)).map((color) => [...'rgb'].filter((_, at) => color[at] > 20).join('')),
  };
}

test('a view shows the objects that share a bit with it, and by default all', async () => {
  const { card, through } = createLayers();
  card([1, 0, 0], {});
  card([0, 1, 0], { position: [0, 0, 1], layers: 0b110 });
  card([0, 0, 1], { position: [0, 0, 2], layers: 1 << 31 });
  const masks = [undefined, 1, 2, 4, 8, 0, 2 ** 31, ~(1 << 31)];
  expect(await through(masks)).toEqual([BLUE, RED, GREEN, GREEN, BLACK, BLACK, BLUE, GREEN]);
});

test("a frame's layers are the default of its views, and serve the short form", async () => {
  const { card, through, look } = createLayers();
  card([1, 0, 0], {});
  card([0, 1, 0], { position: [0, 0, 1], layers: 2 });
  expect(await through([undefined, 2, 0], { layers: 1 })).toEqual([RED, GREEN, BLACK]);
  expect((await look('albedo', { layers: 1 }))(0, 0, 4)).toEqual(RED);
});

test('blended objects have layers too', async () => {
  const { card, through } = createLayers();
  card([0, 1, 0], { layers: 2 }, { alphaMode: 'blend' });
  expect(await through([1, 2])).toEqual([BLACK, GREEN]);
});

test('layers pass down the hierarchy until an object has its own, and null takes those away', async () => {
  const { scene, card, through } = createLayers();
  const root = scene.add({ layers: 2 });
  const leaf = card([1, 0, 0], { parent: scene.add({ parent: root }) });
  const steps = [
    [() => {}, 2],
    [() => root.set({ layers: 4 }), 4],
    [() => leaf.set({ layers: 2 }), 2],
    [() => leaf.set({ layers: null }), 4],
    [() => leaf.set({ parent: null }), 1],
  ];
  for (const [change, layers] of steps) {
    change();
    expect(await through([1, 2, 4])).toEqual([1, 2, 4].map((mask) => (mask === layers ? RED : BLACK)));
    expect(leaf.layers).toBe(layers);
  }
});

test('the rows of a group have layers, which can change', async () => {
  const { scene, mesh, through } = createLayers();
  const group = scene.createGroup();
  const material = shared.engine.createMaterial({ unlit: true });
  group.spawn({ mesh, material, tint: [1, 0, 0] });
  const row = group.spawn({ mesh, material, tint: [0, 1, 0], position: [0, 0, 1], layers: 2 });
  expect(await through([1, 2, 1 << 31])).toEqual([RED, GREEN, BLACK]);
  group.set(row, { layers: 1 << 31 });
  expect(await through([1, 2, 1 << 31])).toEqual([RED, BLACK, GREEN]);
});

const shining = { position: [0, 0, 2], direction: [0, 0, -1], intensity: 4 };

test.each(['point', 'spot', 'directional'])('a %s light shines in the views of its layers', async (type) => {
  const { scene, add, mesh, litBy } = createLayers();
  add(mesh, {}, { layers: ~0 });
  scene.addLight({ type, ...shining, color: [1, 0, 0] });
  const green = scene.addLight({ type, ...shining, color: [0, 1, 0], layers: 2 });
  scene.addLight({ type, ...shining, color: [0, 0, 1], parent: scene.add({ layers: 4 }) });
  expect(await litBy([undefined, 1, 2, 4, 8])).toEqual(['rgb', 'r', 'g', 'b', '']);
  green.set({ layers: 8 });
  expect(await litBy([undefined, 1, 2, 4, 8])).toEqual(['rgb', 'r', '', 'b', 'g']);
});

test("a group's lights have their row's layers, and the sun has all", async () => {
  const { scene, add, mesh, litBy } = createLayers({ sun: { direction: [0, 0, 1], illuminance: 1, color: [0, 0, 1] } });
  add(mesh, {}, { layers: ~0 });
  const lamps = scene.createGroup({ lights: [{ color: [1, 1, 1], intensity: 4, range: 10 }] });
  lamps.spawn({ position: [0, 0, 2], lightColor: [1, 0, 0] });
  lamps.spawn({ position: [0, 0, 2], lightColor: [0, 1, 0], layers: 2 });
  expect(await litBy([1, 2, 4])).toEqual(['rb', 'gb', 'b']);
});

test.each(['spot', 'directional'])('an object casts the shadow of a %s light only where it is shown', async (type) => {
  const { scene, add, mesh, litBy } = createLayers();
  add(mesh, {}, { layers: ~0 });
  add(mesh, { doubleSided: true }, { position: [1.5, 0, 1.5], scale: [0.7, 0.7, 1], layers: 2 });
  const intensity = type === 'spot' ? 40 : 2;
  scene.addLight({ type, position: [3, 0, 3], direction: [-1, 0, -1], intensity, color: [1, 0, 0], layers: ~0 });
  expect(await litBy([1, 2, 1])).toEqual(['r', '', 'r']);
});

test('a directional light that is changed, hidden or removed is so in the next frame', async () => {
  const { scene, add, mesh, litBy } = createLayers();
  add(mesh);
  const parent = scene.add();
  const light = scene.addLight({ type: 'directional', ...shining, color: [1, 0, 0], parent });
  const steps = [
    [() => {}, 'r'],
    [() => light.set({ color: [0, 1, 0] }), 'g'],
    [() => light.set({ visible: false }), ''],
    [() => light.set({ visible: true }), 'g'],
    [() => parent.set({ rotation: [0, 1, 0, 0] }), ''],
    [() => light.set({ direction: [0, 0, 1] }), 'g'],
    [() => parent.set({ visible: false }), ''],
    [() => parent.set({ visible: true }), 'g'],
    [() => scene.set({ sun: { direction: [0, 0, 1], illuminance: 1, color: [0, 0, 1] } }), 'gb'],
    [() => parent.remove(), 'b'],
    [() => scene.addLight({ type: 'directional', ...shining, color: [1, 0, 0] }), 'rb'],
    [() => scene.set({ sun: null }), 'r'],
  ];
  for (const [change, expected] of steps) {
    change();
    expect(await litBy([1, 1]), String(change)).toEqual([expected, expected]);
  }
});

test('layers that are no mask of 32 bits are refused', async () => {
  const { scene, through } = createLayers();
  const refused = failure('BAD_ARGUMENT', /layers/);
  for (const layers of [1.5, 2 ** 32, '1', [1, 2], Number.NaN]) {
    expect(() => scene.add({ layers })).toThrow(refused);
    expect(() => scene.addLight({ type: 'point', intensity: 1, layers })).toThrow(refused);
    expect(() => scene.createGroup().spawn({ layers }), String(layers)).toThrow(refused);
    await expect(through([layers])).rejects.toEqual(refused);
  }
});
