import { createEngine, createImage, shapes } from 'frameplan';
import { expect, test, vi } from 'vitest';
import { SortedList } from '../../dist/engine/common/sorted-list.js';
import { failure } from '../support/common.js';
import { cubeScene, startEngine } from '../support/engine.js';

const WHITE = [255, 255, 255];

test('past the budget comes an error that names it, and the engine goes on', async () => {
  const engine = await startEngine({ workers: 1, memoryBudgetMiB: 24 });
  const { frame, centre } = cubeScene(engine);
  const overBudget = failure('OUT_OF_MEMORY', /memoryBudgetMiB leaves .* of 24/);
  expect(await centre()).toEqual(WHITE);
  await expect(frame({ size: [4096, 4096] })).rejects.toEqual(overBudget);
  expect(await centre()).toEqual(WHITE);

  const image = createImage({ width: 1024, height: 1024, pixels: new Uint8Array(4 * 2 ** 20) });
  const textures = [];
  expect(() => {
    while (textures.length < 24) textures.push(engine.createTexture(image, { mipmaps: false }));
  }).toThrow(overBudget);
  expect(textures.length).toBeGreaterThanOrEqual(3);
  expect(engine.stats.gpuMemoryBytes / 2 ** 20).toSatisfy((mib) => mib > 20 && mib <= 24);
  // Down to the last byte, since giving memory back must not need any.
  for (const side of [256, 32, 1]) {
    const small = createImage({ width: side, height: side, pixels: new Uint8Array(4 * side * side) });
    expect(() => {
      for (;;) textures.push(engine.createTexture(small));
    }).toThrow(overBudget);
  }
  for (const texture of textures) texture.dispose();
  expect(await centre()).toEqual(WHITE);
  expect(engine.stats.frame.instancesDrawn).toBe(1);
  expect(engine.createTexture(image).width).toBe(1024);
});

const times = (count, make) => Array.from({ length: count }, make);
const disposeOf = (parts) => () => {
  for (const part of parts) part.dispose();
};

/** Each adds more than the budget holds, and returns what takes it away again. */
const excesses = {
  'a group': ({ scene, mesh, material }) => {
    const group = scene.createGroup();
    group.spawnMany(100_000, { mesh, material, position: [0, 0, 9] });
    return disposeOf([group]);
  },
  "a group's rows": ({ group, mesh, material }) => {
    const rows = group.spawnMany(100_000, { mesh, material, position: [0, 0, 9] });
    return () => group.removeMany(rows);
  },
  'rows below a newer one': ({ group, mesh, material }) => {
    const rows = group.spawnMany(100_000, { mesh, material, position: [0, 0, 9] });
    return () => {
      group.removeMany([0, ...rows]);
      group.spawn({ mesh, material });
    };
  },
  'the older of two groups': ({ scene, group, mesh, material }) => {
    const [older, newer] = [scene.createGroup(), scene.createGroup({ parts: [{ mesh, material }] })];
    older.spawnMany(100_000);
    newer.spawn();
    group.clear();
    return disposeOf([older]);
  },
  materials: (_, engine) => disposeOf(times(40_000, () => engine.createMaterial())),
  poses: (_, engine) => {
    const [joints, weights] = [new Uint16Array(12).fill(999), new Float32Array(12).fill(0.25)];
    const mesh = engine.createMesh({ positions: new Float32Array(9), joints, weights });
    return disposeOf(times(140, () => mesh.createPose()));
  },
};

test.each(Object.keys(excesses))('%s that broke the budget can be taken away, memory and all', async (name) => {
  const engine = await startEngine({ workers: 1, memoryBudgetMiB: 16 });
  const stage = cubeScene(engine);
  expect(await stage.centre()).toEqual(WHITE);

  const takeAway = excesses[name](stage, engine);
  const outcomes = await Promise.allSettled(times(3, () => stage.centre()));
  expect(outcomes.map(({ reason }) => reason)).toContainEqual(failure('OUT_OF_MEMORY'));
  takeAway();
  expect(await stage.centre()).toEqual(WHITE);

  // What comes later takes the low places.
  for (let frame = 0; frame < 6; frame++) await stage.centre();
  const part = { mesh: stage.mesh, material: engine.createMaterial({ baseColor: [1, 0, 0] }) };
  // A group keeps its places for as long as it lives.
  const home = name === "a group's rows" ? stage.group : stage.scene.createGroup({ parts: [part, part] });
  home.spawn({ ...part, position: [0, 0, 1] });
  for (let frame = 0; frame < 3; frame++) expect(await stage.centre()).toEqual([255, 0, 0]);
  // Partly used heaps hold about 8 MiB, and which they are depends on when frames complete.
  expect(engine.createBuffer('most of the rest', new Uint8Array(7 * 2 ** 20))).toHaveProperty('kind', 'buffer');
});

test.each([
  ['a material', 1, ({ material }) => material.dispose()],
  ['a group', 8, ({ group }) => group.dispose()],
])('%s that goes while %i frames break the budget is gone from those frozen right after', async (_, count, remove) => {
  const engine = await startEngine({ workers: 1, memoryBudgetMiB: 16 });
  const { scene, mesh, centre } = cubeScene(engine);
  const others = times(5000, () => engine.createMaterial());
  const material = engine.createMaterial({ baseColor: [1, 0, 0] });
  const group = scene.createGroup({ lights: [{ type: 'point', intensity: 1, range: 1 }] });
  group.spawn({ mesh, material, position: [0, 0, 1] });
  for (let frame = 0; frame < 3; frame++) expect(await centre()).toEqual([255, 0, 0]);

  const excess = scene.createGroup();
  excess.spawnMany(300_000);
  disposeOf(others)();
  remove({ material, group });
  const failed = Promise.allSettled(times(count, () => centre()));
  excess.dispose();
  expect(await Promise.all(times(6, () => centre()))).toEqual(times(6, () => WHITE));
  expect((await failed).map(({ reason }) => reason)).toEqual(times(count, () => failure('OUT_OF_MEMORY')));
});

test('pictures of one size are read back through the same memory, and a larger one replaces it', async () => {
  const engine = await startEngine({ workers: 1 });
  const { frame } = cubeScene(engine);
  async function readbackHeapsAfter(side) {
    await (await frame({ size: [side, side] })).done;
    return [...engine.loop.device.heaps.heaps]
      .filter(({ memory, ranges }) => memory === 'readback' && ranges.capacity > 2 ** 20)
      .map(({ handle }) => handle);
  }
  const first = await readbackHeapsAfter(520);
  expect(first).toHaveLength(1);
  expect(await readbackHeapsAfter(520)).toEqual(first);
  const larger = await readbackHeapsAfter(600);
  expect(larger).toHaveLength(1);
  expect(larger).not.toEqual(first);
  expect(await readbackHeapsAfter(520)).toEqual(larger);
  // Nothing that lasts is placed in it.
  await readbackHeapsAfter(8);
  expect(engine.loop.device.heaps.spares.map(({ handle }) => handle)).toContain(larger[0]);
});

test('a small buffer finds its place at once, however many came before', async () => {
  const engine = await startEngine({ workers: 1 });
  const { find } = SortedList.prototype;
  let gapsTried = 0;
  const spy = vi.spyOn(SortedList.prototype, 'find').mockImplementation(function (isBefore, matches) {
    return find.call(this, isBefore, (gap) => ++gapsTried && matches(gap));
  });
  times(200, () => engine.createBuffer('small', new Float32Array(4)));
  spy.mockRestore();
  expect(gapsTried).toSatisfy((count) => count >= 200 && count < 400);
});

test('a budget that is no whole number of MiB is refused', async () => {
  await expect(createEngine({ memoryBudgetMiB: 0.5 })).rejects.toEqual(failure('BAD_ARGUMENT', /memoryBudgetMiB/));
});

test('whichever allocation of a frame fails, the next frame is right', async () => {
  const engine = await startEngine({ workers: 1, memoryBudgetMiB: 1024 });
  const { heaps } = engine.loop.device;
  const [mesh, material] = [engine.createMesh(shapes.box()), engine.createMaterial({ baseColor: [1, 0.5, 0] })];
  const { allocate } = heaps;
  let untilFailure = -1;
  // Once one has failed so do the rest, or the frame would free what is idle and go on.
  heaps.allocate = (kind, needs) =>
    allocate.call(heaps, kind, untilFailure === 0 || untilFailure-- === 0 ? { ...needs, size: 2 ** 31 } : needs);

  async function afterFailureOf(allocation) {
    const scene = engine.createScene({ environment: [1, 1, 1], sun: { direction: [1, 2, 3], illuminance: 2 } });
    scene.add({ mesh, material });
    scene.addLight({ type: 'spot', position: [0, 2, 1], intensity: 9 });
    const camera = scene.addCamera({ position: [1, 1, 3], lookAt: [0, 0, 0], ev100: 1 });
    const frame = (side) =>
      engine.frame({ scene, camera, size: [side, 8], quality: 'low', readback: true, deltaTime: 0 });
    untilFailure = allocation;
    const error = await frame(9).then(
      () => undefined,
      (thrown) => thrown,
    );
    untilFailure = -1;
    const { pixels } = await (await frame(8)).picture;
    scene.dispose();
    return { error, pixels };
  }

  const expected = await afterFailureOf(-1);
  expect(new Set(expected.pixels).size).toBeGreaterThan(5);
  let allocation = 0;
  for (; ; allocation++) {
    const { error, pixels } = await afterFailureOf(allocation);
    if (!error) break;
    expect(error).toEqual(failure('OUT_OF_MEMORY'));
    expect(pixels, `after allocation ${allocation} failed`).toEqual(expected.pixels);
  }
  expect(allocation).toBeGreaterThan(4);
});

// Windows would page, and not refuse.
test.runIf(process.platform !== 'win32')('more than the adapter has is the same error', async () => {
  const engine = await startEngine({ workers: 1 });
  const { device } = engine.loop;
  const taken = [];
  // Nothing is written to them, so a software driver commits no pages.
  expect(() => {
    while (taken.length < 64) taken.push(device.allocateTargetMemory({ size: 2 ** 36, alignment: 65536 }));
  }).toThrow(failure('OUT_OF_MEMORY'));
  for (const memory of taken) device.freeTargetMemory(memory);
  expect(await cubeScene(engine).centre()).toEqual(WHITE);
});
