// A request that resolves gives what it would have given if nothing had failed, and if each had been awaited in turn.
import fc from 'fast-check';
import { shapes } from 'frameplan';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Prologue } from '../../dist/engine/frame/app/prologue.js';
import { use } from '../../dist/engine/frame/plan/declarations.js';
import { Transfers } from '../../dist/engine/frame/upload/transfers.js';
import { EnvironmentMap } from '../../dist/engine/resources/environment/environment-map.js';
import { paintStudio } from '../../dist/engine/resources/environment/studio.js';
import { failure } from '../support/common.js';
import { job } from '../support/engine.js';
import { createStage, paint, shareEngine, square } from '../support/flat-stage.js';

const shared = shareEngine({ memoryBudgetMiB: 256 });
const studio = paintStudio();
const times = (count, make) => Array.from({ length: count }, make);
const colorOf = (seed) => [seed * 53, seed * 101, seed * 197].map((byte) => byte % 256);
const imageOf = (seed) => paint(4, 4, (x, y) => [...colorOf(seed + y), (x + seed) % 2 ? 255 : 0]);

/** A scene with one of each thing that frames leave for later ones, and what can be done to it. */
function createWorld(engine) {
  const stage = createStage(engine, { sun: { direction: [1, 1, 3], illuminance: 2, shadowDistance: 10 } });
  const { scene, shot } = stage;
  const made = [];
  const own = (part) => made[made.push(part) - 1];
  const tile = own(engine.createMesh(square()));
  const addTile = (x, y, material) =>
    stage.add(tile, own(engine.createMaterial(material)), { position: [x, y, 0], scale: [0.5, 0.5, 0.5] });
  const target = own(engine.createRenderTarget({ width: 4, height: 4 }));
  const video = own(engine.createTexture(imageOf(0)));
  const atlas = own(engine.createAtlas({ width: 4, height: 4, pages: 16 }));
  addTile(-0.5, 0.5, { baseColorMap: target });
  addTile(0.5, 0.5, { baseColorMap: video, alphaMode: 'mask' });
  const poster = addTile(-0.5, -0.5, { baseColorMap: video, alphaMode: 'mask' });
  const prop = addTile(0.5, -0.5, { baseColorMap: video });
  scene.addLight({ type: 'spot', position: [0, 0, 3], direction: [0, 0, -1], range: 9, intensity: 4 });
  const movers = scene.createGroup({ columns: { velocity: 'vec3' } });
  movers.spawn({ mesh: tile, position: [-1, 0, 1], scale: [0.2, 0.2, 0.2], velocity: [1 / 8, 0, 0] });
  movers.addSystem(job('drift'), { reads: ['velocity'], writes: ['position'], step: 1 / 8 });
  const painted = createStage(engine);
  const { material: paintColor } = painted.add(tile, own(engine.createMaterial()));

  const frame = { ...shot, deltaTime: 1 / 8 };
  const pixelsOf = async (pending) => (await (await pending).picture).pixels;
  return {
    scenes: [scene, painted.scene],
    dispose() {
      for (const part of [scene, painted.scene, ...made]) part.dispose();
    },
    edits: {
      nothing() {},
      update: (seed) => video.update(imageOf(seed).mipChain.subarray(0, 64)),
      texture: (seed) => poster.material.set({ baseColorMap: own(engine.createTexture(imageOf(seed))) }),
      page: (seed) => prop.material.set({ texture: atlas.stream(imageOf(seed)) }),
      mesh: (seed) => prop.set({ mesh: own(engine.createMesh(shapes.box())), scale: [0.5, 0.3 + seed / 20, 0.5] }),
      move: (seed) => poster.set({ position: [-0.5, seed / 10 - 0.5, 0.5] }),
      environment: () =>
        scene.set({ sky: null, environment: own(new EnvironmentMap(engine.loop, studio)), environmentIntensity: 1 }),
      daylight: (seed) =>
        scene.set({
          sky: 'daylight',
          environmentIntensity: 1e-4,
          sun: { direction: [1, seed / 9, 3], illuminance: 2 },
        }),
      ground(seed) {
        scene.set({ ground: { position: [0, -1 - seed / 50, 0] } });
        Object.assign(stage.camera, { position: [0, 1.5, 5], lookAt: [0, -0.3, 0] });
      },
      color: (seed) => paintColor.set({ baseColor: colorOf(seed).map((byte) => byte / 255) }),
    },
    requests: {
      frame: (size) => pixelsOf(engine.frame({ ...frame, size, readback: true })),
      still: async (size) =>
        (await engine.render({ ...shot, size, effects: { ...shot.effects, antiAliasing: { frames: 2 } } })).pixels,
      paint: async (size) => {
        const views = [{ camera: painted.camera, target }, { camera: painted.camera }];
        await engine.frame({ scene: painted.scene, size, view: 'albedo', views });
      },
      read: async () => (await target.read()).pixels,
      pick: async (size) => {
        const drawn = engine.frame({ ...frame, size, view: 'albedo' });
        const [, hit] = await Promise.all([drawn.catch(() => {}), engine.pick(12, 12)]);
        return hit?.position;
      },
    },
  };
}

/** Each makes the frames that are frozen before its result is called fail. */
function failuresIn({ scenes }, lose) {
  const undoAll = (added) => () => {
    for (const each of added) each.remove();
  };
  const withPass = (declare) =>
    undoAll(scenes.map((scene) => scene.addPass({ name: 'bad', after: 'lighting', declare })));
  const withJob = (how) =>
    withPass((graph) =>
      graph.addPass({ name: 'bad', module: job('misbehave'), params: { how }, uses: {}, keep: true }),
    );
  function withSystem(params) {
    const group = scenes[0].createGroup();
    group.spawn();
    group.addSystem(job('misbehave'), { params });
    return () => group.dispose();
  }
  return {
    pass: () => withJob('throws'),
    death: () => withJob('exits'),
    declare: () =>
      withPass(() => {
        throw new Error('a mistake in a declaration');
      }),
    system: () => withSystem({ how: 'throws' }),
    params: () => withSystem({ callback() {} }),
    memory: () => () => {},
    ...Object.fromEntries(
      ['upload', 'stream', 'clear', 'update texture', 'copy mip', 'alpha mip', 'environment upload'].map((name) => [
        name,
        () => lose(name),
      ]),
    ),
  };
}

/** Returns a function that makes the next frame's transfers of that name throw, so that they are not sent. */
function sabotageTransfers(loop) {
  const doomed = new Map();
  const { addPass } = Prologue.prototype;
  const spy = vi.spyOn(Prologue.prototype, 'addPass').mockImplementation(function (pass, place) {
    const broken = doomed.get(loop.acquiringFrame) === pass.name && {
      module: job('misbehave'),
      params: { how: 'throws' },
    };
    return addPass.call(this, { ...pass, ...broken }, place);
  });
  onTestFinished(() => spy.mockRestore());
  return (name) => {
    doomed.set(loop.frameNumber, name);
    return () => {};
  };
}

/** A step's own transfers are the likeliest to matter to the steps after it. */
const TRANSFERS_OF = {
  nothing: ['upload', 'stream', 'clear'],
  update: ['upload', 'update texture', 'copy mip', 'alpha mip'],
  texture: ['stream', 'alpha mip'],
  page: ['stream'],
  mesh: ['upload'],
  move: ['upload'],
  environment: ['environment upload'],
  daylight: ['upload'],
  ground: ['upload'],
  color: ['clear'],
};
const step = fc.constantFrom(...Object.keys(TRANSFERS_OF)).chain((edit) =>
  fc.record({
    edit: fc.constant(edit),
    seed: fc.integer({ min: 1, max: 9 }),
    request: fc.constantFrom('frame', 'frame', 'still', 'paint', 'read', 'pick'),
    failure: fc.oneof(
      { weight: 12, arbitrary: fc.constant(undefined) },
      { weight: 6, arbitrary: fc.constantFrom(...TRANSFERS_OF[edit]) },
      { weight: 6, arbitrary: fc.constantFrom('pass', 'declare', 'system', 'params', 'memory') },
      { weight: 1, arbitrary: fc.constant('death') },
    ),
  }),
);

test('whatever fails among concurrent requests, each of the others is right or rejects', async () => {
  const { engine } = shared;
  const lose = sabotageTransfers(engine.loop);
  const seen = { right: 0, rejected: new Set() };

  async function serially(steps) {
    const world = createWorld(engine);
    const results = [];
    for (const { edit, seed, request } of steps) {
      world.edits[edit](seed);
      results.push(await world.requests[request]([16, 16]));
    }
    world.dispose();
    return results;
  }

  async function concurrently(steps) {
    const world = createWorld(engine);
    const failures = failuresIn(world, lose);
    const pending = steps.map(({ edit, seed, request, failure }) => {
      world.edits[edit](seed);
      const undo = failures[failure]?.();
      const result = world.requests[request](failure === 'memory' ? [8192, 8192] : [16, 16]);
      undo?.();
      return result;
    });
    const outcomes = await Promise.allSettled(pending);
    world.dispose();
    return outcomes;
  }

  const ending = ['paint', 'frame'].map((request) => ({ edit: 'nothing', request }));
  const property = fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 8 }), async (start) => {
    const steps = [...start, ...ending];
    const outcomes = await concurrently(steps);
    for (const [at, expected] of (await serially(steps)).entries()) {
      const { status, value, reason } = outcomes[at];
      const { failure, request } = steps[at];
      if (status === 'rejected') seen.rejected.add(reason.code);
      else if (failure !== 'memory') expect(value, `step ${at}`).toEqual(expected);
      seen.right += Number(status === 'fulfilled');
      // A pick is read by the next request's frame, and fails with it.
      if (status === 'rejected' && !failure && request !== 'pick') expect(reason.code, `step ${at}`).toBe('LOST_WORK');
    }
    expect(outcomes.at(-1).status).toBe('fulfilled');
  });
  await fc.assert(property, { seed: 21, numRuns: Number(process.env.RUNS ?? 12), endOnFailure: true });
  expect(seen.right).toBeGreaterThan(50);
  expect([...seen.rejected]).toEqual(
    expect.arrayContaining(['JOB_FAILED', 'THREAD_DIED', 'OUT_OF_MEMORY', 'BAD_ARGUMENT', 'LOST_WORK']),
  );
}, 180_000);

test('a frame that was queued behind a failed one reads none of its history', async () => {
  async function lastOf(how, cut) {
    const stage = createStage(shared.engine, { environment: [1, 1, 1] });
    const tile = stage.add(square(), { baseColor: [1, 0, 0] }, { rotation: [0, 0, 0.2, 0.98], scale: [0.5, 0.5, 1] });
    const frame = (more) =>
      stage.frame({ view: 'lit', effects: { ...stage.shot.effects, antiAliasing: true }, ...more });
    const first = frame();
    tile.set({ position: [0.1, 0, 0] });
    const declare = (graph) =>
      graph.addPass({ name: 'bad', module: job('misbehave'), params: { how }, uses: {}, keep: true });
    const pass = stage.scene.addPass({ name: 'bad', after: 'lighting', declare });
    const second = frame();
    pass.remove();
    const [, { status }, { value }] = await Promise.allSettled([first, second, frame({ cut })]);
    expect(status).toBe(how === 'throws' ? 'rejected' : 'fulfilled');
    return value.pixels;
  }
  const afterCut = await lastOf('nothing', true);
  expect(await lastOf('nothing', false)).not.toEqual(afterCut);
  expect(await lastOf('throws', false)).toEqual(afterCut);
});

test('a failure reaches the frames that were frozen to read its results, and no others', async () => {
  const { engine } = shared;
  const [first, second] = times(2, () => engine.createRenderTarget({ width: 4, height: 4 }));
  const run = (uses, how = 'nothing') =>
    engine
      .runPasses((graph) =>
        graph.addPass({ name: 'pass', module: job('misbehave'), params: { how }, uses, keep: true }),
      )
      .then(
        () => 'resolved',
        ({ code }) => code,
      );
  const copy = (from, to, how) => run({ from: use.read(from), to: use.write(to) }, how);
  const showing = (material, position) => {
    const stage = createStage(engine);
    stage.add(square(), material, { position });
    return stage.frame().then(
      () => 'resolved',
      ({ code }) => code,
    );
  };

  const failed = run({ first: use.write(first) }, 'throws');
  const later = [
    copy(first, second),
    run({ second: use.read(second) }),
    showing({ baseColorMap: first }),
    showing({ baseColorMap: first }, [9, 0, 0]),
    run({ first: use.write(first) }),
    run({ first: use.read(first) }),
  ];
  expect(await failed).toBe('JOB_FAILED');
  expect(await Promise.all(later)).toEqual([...times(3, () => 'LOST_WORK'), ...times(3, () => 'resolved')]);

  // A loop that feeds on its own results, and is always two frames ahead, recovers.
  const loop = [copy(first, second, 'throws'), copy(second, first)];
  for (let turn = 0; turn < 4; turn++) {
    loop.push(turn % 2 ? copy(second, first) : copy(first, second));
    await loop[turn];
  }
  expect(await Promise.all(loop)).toEqual(['JOB_FAILED', 'LOST_WORK', 'LOST_WORK', ...times(3, () => 'resolved')]);
});

test('lost transfers are redone in order, within a budget, and only the latest of a key', () => {
  const transfers = new Transfers();
  const declare = (sent, items) => [sent.push(...items) - 1];
  const kindAt = (stage, more) => ({
    stage,
    budget: () => 3,
    costOf: () => 1,
    isNeededIn: () => true,
    declare,
    ...more,
  });
  const uploads = kindAt(0, { isNeededIn: (_, item) => item !== 'gone' });
  const updates = kindAt(1, { keyOf: (item) => item[0] });
  let frame = 0;
  function run(ownUploads, ownUpdates, lost) {
    transfers.add(updates, ownUpdates);
    transfers.add(uploads, ownUploads);
    transfers.seal(frame);
    const [hooks, sent] = [transfers.take(frame++), []];
    hooks?.prepared(() => sent);
    hooks?.recorded({ wasSent: (task) => sent[task] !== lost });
    return [...sent, ...(hooks?.isBehind ? ['behind'] : [])].join(' ');
  }
  expect(run(['gone', 'a', 'b'], ['x1', 'y1'], 'b')).toBe('a b x1 y1');
  expect(run(['c', 'd'], ['x2'])).toBe('a b c behind');
  expect(run([], [], 'y1')).toBe('d x2 y1');
  expect([run([], []), run([], [])]).toEqual(['x2 y1', '']);
});

test('past the most frames that may wait in line comes a refusal, and then room again', async () => {
  const { engine } = shared;
  const hold = (bytes) =>
    engine.loop.frame((frame) => {
      frame.heldBytes = bytes;
    });
  const refusal = failure('LIMIT_EXCEEDED', /32768 frames, with 2 GiB of edits, may wait in line/);
  const waiting = [hold(2 ** 30), hold(2 ** 30)];
  await expect(engine.runPasses(() => {})).rejects.toEqual(refusal);
  await Promise.all(waiting);
  await engine.runPasses(() => {});
});
