import { expect, test, vi } from 'vitest';
import { failure } from '../support/common.js';
import { BLACK, GREEN, RED, shareEngine, WHITE } from '../support/stage.js';

const stage = shareEngine();
const QUARTER_TURN_ABOUT_Z = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
const near = (numbers) => numbers.map((number) => expect.closeTo(number, 9));

test('a child follows its parent, and takes a new one', async () => {
  const { scene, mesh, colorAt } = stage();
  const parent = scene.add({ position: [10, 0, 0], rotation: QUARTER_TURN_ABOUT_Z, scale: [2, 2, 2] });
  const child = scene.add({ parent, mesh, position: [3, 0, 0], tint: [1, 0, 0] });
  expect([child.worldPosition, parent.children]).toEqual([near([10, 6, 0]), [child]]);
  expect([await colorAt([10, 6, 0]), await colorAt([3, 0, 0])]).toEqual([RED, BLACK]);

  parent.set({ position: [-10, 0, 0] });
  expect([await colorAt([10, 6, 0]), await colorAt([-10, 6, 0])]).toEqual([BLACK, RED]);
  child.set({ parent: null, tint: [0, 1, 0] });
  expect([await colorAt([3, 0, 0]), parent.children]).toEqual([GREEN, []]);
});

test('a turned child of a stretched parent is sheared, and is not culled at its far corner', async () => {
  const { scene, mesh, colorAt } = stage();
  const parent = scene.add({ scale: [100, 1, 1] });
  scene.add({ parent, mesh, rotation: [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)] });
  // A diamond that reaches 100 / sqrt(2) along x.
  expect([await colorAt([69, 0, 0]), await colorAt([72, 0, 0]), await colorAt([50, 0.4, 0])]).toEqual([
    WHITE,
    BLACK,
    BLACK,
  ]);
});

test('hiding and removing reach the children, and a removed object is refused', async () => {
  const { scene, mesh, colorAt } = stage();
  const parent = scene.add();
  const child = scene.add({ parent, mesh, name: 'child' });
  parent.set({ visible: false });
  expect(await colorAt()).toEqual(BLACK);
  parent.set({ visible: true });
  expect([await colorAt(), scene.objectCount]).toEqual([WHITE, 1]);
  parent.remove();
  parent.remove();
  expect([await colorAt(), scene.objectCount]).toEqual([BLACK, 0]);
  expect(() => child.set({ position: [1, 0, 0] })).toThrow(failure('STALE_HANDLE', /"child" has been removed/));
  expect(() => scene.add({ parent })).toThrow(failure('STALE_HANDLE'));
});

test('a chain of 50,000 is multiplied out without recursion', () => {
  const { scene } = stage();
  const root = scene.add();
  let tip = root;
  for (let link = 0; link < 50_000; link++) tip = scene.add({ parent: tip, position: [0, 1, 0] });
  expect(tip.worldPosition).toEqual([0, 50_000, 0]);
  expect(() => root.set({ parent: tip })).toThrow(failure('BAD_ARGUMENT', /its own ancestor/));
});

const chainOf = (scene, length) => {
  const links = [];
  while (links.length < length) links.push(scene.add({ parent: links.at(-1), position: [0, 1, 0] }));
  return links;
};

/** Each takes a chain, and returns how high its tip ends up. */
const patterns = {
  'adding below the tip'(scene, links) {
    let tip = links.at(-1);
    for (const _ of links) tip = scene.add({ parent: tip, position: [0, tip.worldPosition[0] + 1, 0] });
    return tip.worldPosition[1];
  },
  'adding above the root'(scene, links) {
    let [root] = links;
    for (const _ of links) {
      root.set({ parent: scene.add({ position: [0, links.at(-1).worldPosition[0] + 1, 0] }) });
      root = root.parent;
    }
    return links.at(-1).worldPosition[1];
  },
  'moving each link and reading the tip'(_, links) {
    for (const link of links) link.set({ position: [0, links.at(-1).worldPosition[0] + 2, 0] });
    return links.at(-1).worldPosition[1];
  },
  'hanging one chain from each link of another'(scene, links) {
    const other = chainOf(scene, links.length);
    for (const parent of links) other[0].set({ parent });
    return other.at(-1).worldPosition[1];
  },
};

test.each(Object.keys(patterns))('%s takes a bounded number of steps for each node', (name) => {
  const stepsEachOf = (length) => {
    const { scene } = stage();
    const links = chainOf(scene, length);
    // Every walk through the hierarchy reads the links.
    let steps = 0;
    const { table } = scene.tree.nodes;
    const counted = (array) =>
      new Proxy(array, {
        get(_, key) {
          steps++;
          return array[key];
        },
      });
    const staging = () => ({ ...table.staging, links: counted(table.staging.links) });
    scene.tree.nodes.cache.nodes = { table: Object.defineProperty({}, 'staging', { get: staging }), driverOf() {} };
    expect(patterns[name](scene, links)).toBe(2 * length);
    return steps / length;
  };
  const [short, long] = [stepsEachOf(400), stepsEachOf(1600)];
  expect(long).toBeLessThan(1.5 * short);
});

test('a millimetre cube ten million metres out is drawn where it is', async () => {
  const { scene, camera, mesh, colorAt } = stage();
  const [x, y, z] = [1e7 + 0.123, -2e7, 3e7 + 0.456];
  Object.assign(camera, { near: 0.0005, far: 1 });
  scene.add({ mesh, position: [x, y, z], scale: [0.001, 0.001, 0.001] });
  scene.createGroup().spawn({ mesh, position: [0, 0, 0], scale: [0.001, 0.001, 0.001], tint: [1, 0, 0] });
  const seen = [];
  for (const offset of [-0.00055, -0.00045, 0.00045, 0.00055])
    seen.push(await colorAt([x + offset, y, z], { distance: 0.005 }));
  expect(seen).toEqual([BLACK, WHITE, WHITE, BLACK]);
  expect(await colorAt([0, 0, 0], { distance: 0.005 })).toEqual(RED);
});

test('a light follows its parent, changes, and goes out when it is hidden or removed', async () => {
  const { scene, mesh, colorAt } = stage();
  const effects = { bloom: false, dither: false, reflections: false, antiAliasing: false, toneMap: false };
  const lit = async () => (await colorAt([0, 0, 0], { view: 'lit', effects })).map((value) => value > 60);
  scene.add({ mesh });
  const arm = scene.add({ position: [0, 0, 3] });
  const light = scene.addLight({ type: 'spot', parent: arm, intensity: 10, color: [1, 0, 0], direction: [0, 0, -1] });
  expect([await lit(), scene.lightCount, scene.objectCount]).toEqual([[true, false, false], 1, 1]);
  arm.set({ rotation: [0, 1, 0, 0] });
  expect(await lit()).toEqual([false, false, false]);
  light.set({ direction: [0, 0, 1], color: [0, 1, 0] });
  expect(await lit()).toEqual([false, true, false]);
  arm.set({ visible: false });
  expect(await lit()).toEqual([false, false, false]);
  arm.set({ visible: true });
  light.remove();
  expect([await lit(), scene.lightCount]).toEqual([[false, false, false], 0]);
});

test('a refused change leaves the object as it was, and what it returns cannot be changed', () => {
  const { scene } = stage();
  const position = [1, 2, 3];
  const object = scene.add({ position });
  position[0] = 9;
  const bad = [{ scale: [1, Number.NaN, 1] }, { rotation: [0, 0, 0, 0] }, { speed: 1 }, { parent: object }];
  for (const values of bad) expect(() => object.set({ position, ...values })).toThrow(failure('BAD_ARGUMENT'));
  expect(() => object.set({ parent: stage().scene.add() })).toThrow(failure('STALE_HANDLE'));
  expect(() => Object.assign(object.position, [5])).toThrow(TypeError);
  expect(object.worldPosition).toEqual([1, 2, 3]);
  expect(() => scene.addLight({ type: 'area', intensity: 1 })).toThrow(failure('BAD_ARGUMENT', /point, spot/));
  expect(() => scene.addLight({ type: 'point', intensity: Number.NaN })).toThrow(failure('BAD_ARGUMENT', /intensity/));
  const impossible = [{ intensity: -1 }, { color: [1, -1, 1] }, { range: -1 }, { direction: [0, 0, 0] }];
  for (const values of [...impossible, { cone: [40, 25] }, { cone: [0, 0] }, { cone: [90, 270] }]) {
    const refusal = failure('BAD_ARGUMENT', new RegExp(`light's ${Object.keys(values)} must`));
    expect(() => scene.addLight({ type: 'spot', intensity: 1, ...values })).toThrow(refusal);
    expect(() => scene.createGroup({ lights: [{ intensity: 1, range: 1, ...values }] })).toThrow(refusal);
  }
  expect(scene.lightCount).toBe(0);
});

test('moving a leaf at every level of a chain computes each stale matrix once', () => {
  const { scene } = stage();
  const links = [scene.add()];
  while (links.length < 100) links.push(scene.add({ parent: links.at(-1), position: [0, 1, 0] }));
  const leaves = links.map((parent) => scene.add({ parent }));
  expect(leaves[99].worldPosition).toEqual([0, 99, 0]);

  const computed = vi.spyOn(scene.tree.nodes.cache.cached, 'attach');
  for (const leaf of leaves) leaf.set({ position: [1, 0, 0] });
  links[50].set({ position: [0, 2, 0] });
  expect(leaves.map(({ worldPosition }) => worldPosition)).toEqual(links.map((_, at) => [1, at < 50 ? at : at + 1, 0]));
  expect(computed).toHaveBeenCalledTimes(100 + 50);
});

test('a chain that is read, and joined from subtrees, as it grows computes each matrix once', () => {
  const { scene } = stage();
  const computed = vi.spyOn(scene.tree.nodes.cache.cached, 'attach');
  let tip = scene.add();
  for (let link = 1; link <= 1000; link++) {
    const arm = scene.add({ position: [0, 1, 0] });
    const hand = scene.add({ parent: arm });
    arm.set({ parent: tip });
    expect(hand.worldPosition).toEqual([0, link, 0]);
    tip = hand;
  }
  expect(computed).toHaveBeenCalledTimes(2000);
});

test('children keep their order as others come and go', () => {
  const { scene } = stage();
  const parent = scene.add();
  const [a, b, c, d, e] = [...'abcde'].map((name) => scene.add({ name, parent }));
  const names = () => parent.children.map(({ name }) => name).join('');
  a.remove();
  c.set({ parent: null });
  e.set({ parent: d });
  b.set({ parent });
  expect(names()).toBe('bd');
  c.set({ parent });
  expect(names()).toBe('bdc');
});

test('a removed object keeps its last values when another takes its place', () => {
  const { scene } = stage();
  const top = scene.add({ position: [1, 0, 0], layers: 6 });
  const parent = scene.add({ parent: top, position: [0, 2, 0], visible: false });
  const child = scene.add({ parent, scale: [3, 3, 3] });
  parent.remove();
  const others = [scene.add({ position: [9, 9, 9] }), scene.add({ position: [9, 9, 9] })];
  child.remove();
  expect([parent.position, parent.visible, parent.parent, top.children]).toEqual([[0, 2, 0], false, null, []]);
  expect([child.scale, child.worldPosition, child.layers]).toEqual([[3, 3, 3], [1, 2, 0], 6]);
  expect([child.parent === parent, parent.children[0] === child]).toEqual([true, true]);
  for (const other of others) expect([other.worldPosition, other.layers, other.children]).toEqual([[9, 9, 9], 1, []]);
});

test('a quaternion of any length turns a root and its child alike', async () => {
  const { scene, mesh, colorAt } = stage();
  const parent = scene.add({ mesh, scale: [8, 1, 1] });
  const child = scene.add({ parent, position: [1, 0, 0] });
  for (const length of [1e-200, 1e-30, 1e30, 1e200]) {
    parent.set({ rotation: [0, 0, length, length] });
    expect([parent.rotation, child.worldPosition]).toEqual([[0, 0, length, length], near([0, 8, 0])]);
    expect(await colorAt([0, 3, 0])).toEqual(WHITE);
  }
});

test('a directional light follows an ancestor, and its list lasts while others move', () => {
  const { scene } = stage();
  const top = scene.add();
  const sun = scene.addLight({ type: 'directional', intensity: 1, parent: scene.add({ parent: top }) });
  const list = scene.tree.directionalLights;
  scene.add({ parent: top }).set({ position: [1, 0, 0] });
  expect(scene.tree.directionalLights).toBe(list);
  top.set({ rotation: QUARTER_TURN_ABOUT_Z, layers: 2 });
  expect(sun.layers).toBe(2);
  expect(scene.tree.directionalLights).toMatchObject([{ light: { direction: near([-1, 0, 0]) }, layers: 2 }]);
  top.set({ visible: false });
  expect(scene.tree.directionalLights).toEqual([]);
});
