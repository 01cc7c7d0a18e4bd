// The workers multiply the hierarchy out for frames, and the app thread does so for what it reads.
import { expect, test } from 'vitest';
import { mat4d, quatd } from 'wgpu-matrix';
import { LIGHT_ROW, MESH_ROW } from '../../dist/engine/scene/hierarchy/node-layout.js';
import { failure } from '../support/common.js';
import { job, pixelAt, startEngine } from '../support/engine.js';
import { cube } from '../support/shapes.js';
import { BLACK, GREEN, RED, shareEngine, WHITE } from '../support/stage.js';

const stage = shareEngine();

function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function matrixOf({ position, rotation, scale }) {
  const matrix = mat4d.fromQuat(quatd.normalize([...rotation]));
  return mat4d.setTranslation(mat4d.scale(matrix, [...scale]), [...position]);
}

/** Edits a scene at random, and keeps a plain model of what it should be. */
function randomForest(scene, mesh, seed) {
  const random = randomFrom(seed);
  const numbers = (count, from, to) => Array.from({ length: count }, () => from + random() * (to - from));
  const choose = (list) => list[Math.floor(random() * list.length)];
  const values = {
    position: () => numbers(3, -3, 3),
    rotation: () => numbers(4, -2, 2),
    scale: () => numbers(3, 0.8, 1.2),
    tint: () => numbers(3, 0, 1),
    visible: () => random() > 0.03,
    layers: () => choose([null, null, 3, 2 ** 31 + 1]),
    mesh: () => choose([mesh, mesh, null]),
  };
  let models = [];
  const isUnder = (model, top) => model !== null && (model === top || isUnder(model.parent, top));
  const chooseParent = () => (random() < 0.1 ? null : (choose(models) ?? null));

  function add() {
    const own = Object.fromEntries(Object.entries(values).map(([name, make]) => [name, make()]));
    const parent = chooseParent();
    const options = { ...own, parent: parent?.object };
    const isLight = random() < 0.02;
    const object = isLight ? scene.addLight({ ...options, type: 'spot', intensity: 1 }) : scene.add(options);
    models.push({ ...own, parent, object, isLight });
  }

  function edit() {
    const [model, kind] = [choose(models), random()];
    if (kind < 0.1) add();
    else if (kind < 0.12) {
      model.object.remove();
      models = models.filter((each) => !isUnder(each, model));
    } else if (kind < 0.3) {
      const parent = chooseParent();
      const move = () => model.object.set({ parent: parent?.object ?? null });
      if (isUnder(parent, model)) return expect(move).toThrow(failure('BAD_ARGUMENT', /its own ancestor/));
      move();
      model.parent = parent;
    } else if (kind < 0.5) expectRead(model);
    else {
      const name = choose(Object.keys(values));
      model[name] = values[name]();
      model.object.set({ [name]: model[name] });
    }
  }

  function worldOf(model) {
    if (!model) return { matrix: mat4d.identity(), isShown: true, layers: 1 };
    const { matrix, isShown, layers } = worldOf(model.parent);
    return {
      matrix: mat4d.multiply(matrix, matrixOf(model)),
      isShown: isShown && model.visible,
      layers: model.layers ?? layers,
    };
  }

  function expectRead(model) {
    const { matrix, layers } = worldOf(model);
    expect(distance(model.object.worldMatrix, matrix)).toBeLessThan(1e-11);
    expect(model.object.layers).toBe(layers);
    expect(model.object.parent).toBe(model.parent?.object ?? null);
  }

  /** Compares the render copies, which the transform reads, with the model. */
  function expectRows() {
    const { nodes, meshes, groups } = scene.tree;
    const wrong = models.filter((model) => {
      const { matrix, isShown, layers } = worldOf(model);
      const { node } = model.object;
      const isPlaced = (row) =>
        distance(row.position, matrix.subarray(12, 15)) < 1e-11 &&
        row.visible[0] === Number(isShown) &&
        row.layers[0] === layers;
      if (model.isLight) {
        const row = rowIn(groups[2], nodes.stateOf(node, LIGHT_ROW));
        const up = matrix.subarray(4, 7);
        const down = up.map((part) => -part / Math.hypot(...up));
        if (!isPlaced(row) || !(distance(row.$light.subarray(8, 11), down) < 1e-6)) return true;
      }
      if (!model.mesh) return false;
      const row = rowIn((model.parent ? meshes.children : meshes.roots).rows, nodes.stateOf(node, MESH_ROW));
      const basisOf = (whole) => [0, 4, 8, 1, 5, 9, 2, 6, 10].map((at) => whole[at]);
      const error = distance(row.$basis ?? basisOf(matrixOf(row)), basisOf(matrix)) + distance(row.tint, model.tint);
      return !(isPlaced(row) && error < 1e-5);
    });
    expect(wrong.map(({ object }) => object.node)).toEqual([]);
    expect(scene.objectCount).toBe(models.filter((model) => model.mesh).length);
    expect(scene.lightCount).toBe(models.filter((model) => model.isLight).length);
  }

  return { add, edit, expectRows };
}

const distance = (a, b) => Math.max(...Array.from(a, (value, at) => Math.abs(value - b[at])));

const rowIn = ({ layout, sealed }, row) =>
  Object.fromEntries(
    Object.entries(layout).map(([name, [, width]]) => [
      name,
      sealed.columns[name].subarray(row * width, (row + 1) * width),
    ]),
  );

test('random edits give the rows, and the reads, that a plain recursion gives', async () => {
  const { scene, mesh, frame } = stage();
  const forest = randomForest(scene, mesh, 1);
  for (let round = 0; round < 16; round++) {
    for (let count = 0; count < (round % 4 === 0 ? 1500 : 0); count++) forest.add();
    for (let count = 0; count < [300, 1, 10, 60][round % 4]; count++) forest.edit();
    await frame({ layers: 4 });
    forest.expectRows();
  }
});

test('the link-cut tree that serves deep chains gives the same reads and refusals', () => {
  const { scene, mesh } = stage();
  Object.defineProperty(scene.tree.nodes.cache, 'stepsLeft', { get: () => 0, set() {} });
  const forest = randomForest(scene, mesh, 3);
  for (let count = 0; count < 6000; count++) forest[count % 500 < 100 ? 'add' : 'edit']();
  expect(scene.tree.nodes.cache.products).toBeDefined();
});

test('a hierarchy gives the same picture for any number of workers', async () => {
  const pictures = [];
  for (const workers of [1, 3]) {
    const engine = await startEngine({ workers });
    const scene = engine.createScene();
    const camera = scene.addCamera({ position: [0, 0, 30] });
    const forest = randomForest(scene, engine.createMesh(cube()), 2);
    const frame = () => engine.frame({ scene, camera, size: [48, 48], view: 'albedo', quality: 'low', readback: true });
    for (let count = 0; count < 7000; count++) forest.add();
    await frame();
    for (let count = 0; count < 200; count++) forest.edit();
    pictures.push((await (await frame()).picture).pixels);
    forest.expectRows();
  }
  expect(new Set(pictures[0]).size).toBeGreaterThan(100);
  expect(pictures[1]).toEqual(pictures[0]);
});

test('the tip of a chain that several workers share follows its root', async () => {
  const { scene, mesh, colorAt } = stage();
  const root = scene.add();
  let tip = root;
  for (let link = 0; link < 50_000; link++) tip = scene.add({ parent: tip, position: [0, 1, 0] });
  tip.set({ mesh });
  expect(await colorAt([0, 50_000, 0])).toEqual(WHITE);
  root.set({ position: [4, 0, 0] });
  expect([await colorAt([4, 50_000, 0]), await colorAt([0, 50_000, 0])]).toEqual([WHITE, BLACK]);
});

test('a root that was placed alone carries the child that it gets later', async () => {
  const { scene, mesh, colorAt } = stage();
  const parent = scene.add({ position: [7, 0, 0] });
  await colorAt();
  scene.add({ parent, mesh, position: [0, 2, 0] });
  expect(await colorAt([7, 2, 0])).toEqual(WHITE);
});

test('an edit after frame() stays out of that frame, even one that reuses a removed node', async () => {
  const { scene, mesh, frame } = stage();
  const parent = scene.add();
  const child = scene.add({ parent, mesh });
  const edits = [
    () => parent.set({ position: [9, 0, 0] }),
    () => child.set({ parent: null, tint: [1, 0, 0] }),
    () => child.remove() ?? scene.add({ parent, mesh, position: [-9, 0, 0], tint: [0, 1, 0] }),
    () => parent.set({ visible: false }),
    () => parent.set({ visible: true }),
  ];
  const frames = edits.map((edit) => {
    const pending = frame({ readback: true });
    edit();
    return pending;
  });
  const seen = await Promise.all(frames.map(async (pending) => pixelAt(await (await pending).picture, 4, 4)));
  expect(seen).toEqual([WHITE, BLACK, RED, GREEN, BLACK]);
});

const failures = {
  'a system throws'({ scene, frame }) {
    const group = scene.createGroup({ columns: { velocity: 'vec3' } });
    group.spawn();
    const system = group.addSystem(job('drift'), {
      reads: ['velocity'],
      writes: ['position'],
      params: { throwsAt: 1 },
    });
    return frame().finally(() => system.remove());
  },
  'its freeze throws'({ scene, frame }) {
    const declare = () => {
      pass.remove();
      throw new Error('a mistake in declare');
    };
    const pass = scene.addPass({ name: 'broken', after: 'lighting', declare });
    return frame({ view: 'lit' });
  },
};

test.each(Object.keys(failures))('a move is kept when its frame fails because %s', async (name) => {
  const { scene, mesh, frame, colorAt } = stage();
  const parent = scene.add({ position: [9, 0, 0] });
  scene.add({ parent, mesh });
  expect(await colorAt()).toEqual(BLACK);
  parent.set({ position: [0, 0, 0] });
  const [failed, next] = [failures[name]({ scene, frame }), colorAt()];
  await expect(failed).rejects.toThrow(/a mistake in/);
  expect([await next, await colorAt(), await colorAt()]).toEqual([WHITE, WHITE, WHITE]);
});

test('a move uploads the cells below it, and a move of what draws nothing uploads none', async () => {
  const { scene, mesh, frame } = stage();
  const [rig, still, moving] = [scene.add(), scene.add({ position: [0, 0, 500] }), scene.add()];
  for (let index = 0; index < 2000; index++) scene.add({ parent: still, mesh });
  scene.add({ parent: moving, mesh });
  const uploaded = async () => (await (await frame()).done).uploadedBytes;
  for (let copy = 0; copy < 3; copy++) await uploaded();
  const steady = await uploaded();
  rig.set({ position: [1, 0, 0] });
  expect(await uploaded()).toBe(steady);
  moving.set({ position: [1, 0, 0] });
  const sent = (await uploaded()) - steady;
  expect(sent).toBeGreaterThan(0);
  expect(sent).toBeLessThanOrEqual(256 * 64);
});

test('a pick finds an object that has had a new parent since its frame', async () => {
  const { engine, scene, mesh, frame } = stage();
  const object = scene.add({ mesh });
  await frame();
  object.set({ parent: scene.add() });
  expect(scene.objectCount).toBe(1);
  expect((await engine.pick(4, 4)).object).toBe(object);
});
