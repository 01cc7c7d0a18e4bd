import { expect, test } from 'vitest';
import { failure } from '../support/common.js';
import { job } from '../support/engine.js';
import { BLACK, GREEN, RED, shareEngine, WHITE } from '../support/stage.js';

const stage = shareEngine();
const inLine = (count) => Float64Array.from({ length: count * 3 }, (_, at) => (at % 3 === 0 ? at : 0));

test('objects are spawned, changed and removed in bulk', async () => {
  const { scene, mesh, colorAt } = stage();
  const group = scene.createGroup();
  const rows = group.spawnMany(1000, { mesh, position: inLine(1000), tint: [1, 0, 0] });
  expect([await colorAt([2997, 0, 0]), await colorAt([2998.5, 0, 0])]).toEqual([RED, BLACK]);
  group.setMany(rows.subarray(998), { tint: Float32Array.of(1, 1, 1, 0, 1, 0) });
  group.removeMany([rows[0], rows[500]]);
  group.set(rows[1], { visible: false });
  const seen = [];
  for (const row of [0, 1, 2, 500, 998, 999]) seen.push(await colorAt([row * 3, 0, 0]));
  expect([seen, group.count, scene.objectCount]).toEqual([[BLACK, BLACK, RED, BLACK, WHITE, GREEN], 998, 998]);
});

test('a bad value or row anywhere in a bulk call changes nothing', async () => {
  const { scene, mesh, colorAt } = stage();
  const group = scene.createGroup();
  const rows = group.spawnMany(2, { mesh, position: inLine(2) });
  expect(() => group.setMany(rows, { tint: [1, 0, 0], position: new Float64Array(5) })).toThrow(
    failure('BAD_ARGUMENT', /position must be 3 or 6 finite numbers, but has 5/),
  );
  expect(() => group.spawnMany(2, { scale: Float32Array.of(1, 1, 1, 1, Number.NaN, 1) })).toThrow(
    failure('BAD_ARGUMENT', /NaN at 4/),
  );
  expect(() => group.removeMany([0, 7])).toThrow(failure('STALE_HANDLE', /no object 7/));
  expect(() => group.spawnMany(4e9)).toThrow(failure('LIMIT_EXCEEDED', /8000000 objects/));
  const lamps = scene.createGroup({ lights: [{ intensity: 1, range: 1 }] });
  expect(() => lamps.spawnMany(1_000_001)).toThrow(failure('LIMIT_EXCEEDED', /1000000 lights/));
  expect([await colorAt(), group.count]).toEqual([WHITE, 2]);
});

test('rows and cells are used again, with nothing of their last tenant', async () => {
  const { scene, mesh, frame } = stage();
  const group = scene.createGroup({ columns: { mark: 'float' } });
  const cellCounts = [];
  for (let round = 0; round < 24; round++) {
    group.removeMany(group.spawnMany(100, { mesh, mark: 7, scale: [2, 2, 2] }));
    const passing = scene.createGroup({ lights: [{ intensity: 1, range: 1 }] });
    passing.spawnMany(300, { mesh });
    await frame();
    passing.dispose();
    cellCounts.push(scene.core.world.cellOwners.length);
  }
  expect([cellCounts.at(-1), scene.objectCount, scene.lightCount]).toEqual([cellCounts[10], 0, 0]);
  const row = group.spawn();
  await frame();
  const { mark, scale, alive } = await group.read(['mark', 'scale']);
  expect(row).toBeLessThan(800);
  expect([mark[row], scale[row * 3], alive.reduce((sum, each) => sum + each)]).toEqual([0, 1, 1]);
});

test("every object of a group draws the group's parts, until the group is disposed of", async () => {
  const { engine, scene, mesh, colorAt } = stage();
  const material = engine.createMaterial({ baseColor: [1, 0, 0] });
  const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1];
  const group = scene.createGroup({ parts: [{ mesh }, { mesh, material, matrix }], name: 'pairs' });
  group.spawn({ position: [10, 0, 0], rotation: [0, 0, 1, 1], scale: [2, 2, 2] });
  expect([await colorAt([10, 0, 0]), await colorAt([10, 4, 0]), scene.objectCount]).toEqual([WHITE, RED, 2]);
  group.dispose();
  expect(await colorAt([10, 4, 0])).toEqual(BLACK);
  expect(() => group.spawn()).toThrow(failure('DISPOSED', /"pairs"/));
});

test.each([1, 2, 3, 5])('the workers share out every cell of a group with %i parts', async (count) => {
  const { scene, mesh, colorAt } = stage();
  const above = (part) => ({ mesh, matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 3 * part, 0, 1] });
  const cells = 9;
  const group = scene.createGroup({ parts: Array.from({ length: count }, (_, part) => above(part)) });
  group.spawnMany(cells * 256, { position: inLine(cells * 256) });
  for (let cell = 0; cell < cells; cell++) expect(await colorAt([cell * 256 * 3, 3 * (count - 1), 0])).toEqual(WHITE);
});

test('a fixed step runs once for each whole step, whatever the frames', async () => {
  const { scene, frame } = stage();
  const group = scene.createGroup({ columns: { clock: 'vec3' } });
  group.spawn();
  const system = group.addSystem(job('tick'), { writes: ['clock'], step: 0.25 });
  const clocks = [];
  for (const deltaTime of [0.125, 0.125, 0.875, 0.125, 1000]) {
    await frame({ deltaTime });
    clocks.push([...(await group.read(['clock'])).clock]);
  }
  expect(clocks).toEqual([
    [0, 0, 0],
    [1, 0, 0.25],
    [4, 0.75, 0.25],
    [5, 1, 0.25],
    [4005, 1001, 0.25],
  ]);
  await expect(frame({ deltaTime: 16_385 })).rejects.toEqual(failure('LIMIT_EXCEEDED', /65536 steps of ".*tick.js"/));
  expect(scene.time).toBe(1001.25);
  system.remove();
  await frame({ deltaTime: 16_385 });
  expect((await group.read(['clock'])).clock[0]).toBe(4005);
});

test('a read holds one frame whole, while later frames are under way', async () => {
  const { scene, frame } = stage();
  const group = scene.createGroup({ columns: { clock: 'vec3' } });
  group.spawnMany(20_000);
  group.addSystem(job('tick'), { writes: ['clock'] });
  const [frames, reads] = [[], []];
  for (let count = 0; count < 4; count++) {
    frames.push(frame());
    reads.push(group.read(['clock']));
  }
  const ticks = (await Promise.all(reads)).map(({ clock }) => [...new Set(clock.filter((_, at) => at % 3 === 0))]);
  await Promise.all(frames);
  expect(ticks).toEqual([[1], [2], [3], [4]]);
});

test("a system's spawns and removals come in the order of its rows, for any number of workers", async () => {
  for (const workers of [1, 4, 2]) {
    const { engine, scene, frame } = stage();
    await engine.setWorkers(workers);
    const group = scene.createGroup({ columns: { age: 'uint' } });
    group.spawnMany(2000);
    group.addSystem(job('breed'), { reads: ['alive'], writes: ['age'], params: { life: 1, children: 2 } });
    for (let count = 0; count < 3; count++) await frame();
    const { data, alive } = await group.read(['data']);
    expect([group.count, alive.indexOf(1)]).toEqual([4000, 2000]);
    expect([...data.subarray(4000)]).toEqual(Array.from({ length: 2000 }, (_, row) => [row, 0, row, 1]).flat());
  }
});

test('a system spawns into another group, and its requests are dropped if it fails', async () => {
  const { scene, mesh, frame, colorAt } = stage();
  const [guns, shots] = [scene.createGroup({ columns: { age: 'uint' } }), scene.createGroup()];
  guns.spawn();
  const params = { life: 0, children: 2, values: { mesh: mesh.index, tint: [0, 1, 0] }, fails: true };
  const system = guns.addSystem(job('breed'), {
    reads: ['alive'],
    writes: ['age'],
    params,
    spawnsInto: shots,
    maxSpawns: 2,
  });
  await expect(frame()).rejects.toEqual(failure('JOB_FAILED', /after asking/));
  system.params = { ...params, fails: false, children: 3 };
  await expect(frame()).rejects.toEqual(failure('LIMIT_EXCEEDED', /at most 2 objects/));
  system.params = { ...params, fails: false, values: { speed: 1 } };
  await expect(frame()).rejects.toEqual(failure('BAD_ARGUMENT', /no column "speed"/));
  expect([guns.count, shots.count]).toEqual([1, 0]);
  system.params = { ...params, fails: false };
  await frame();
  expect([guns.count, shots.count, await colorAt()]).toEqual([0, 2, GREEN]);
});

test('whatever fails in a frame, the other systems take their step, and their requests are met', async () => {
  const { scene, mesh, frame, colorAt } = stage();
  const bad = scene.createGroup();
  bad.spawnMany(3000);
  const suspect = bad.addSystem(job('fail-on-request'), { params: { how: 'nothing' } });
  const movers = scene.createGroup({ columns: { velocity: 'vec3' } });
  movers.spawnMany(3000, { velocity: [2, 0, 0] });
  movers.set(0, { mesh, tint: [0, 1, 0] });
  movers.addSystem(job('drift'), { reads: ['velocity'], writes: ['position'], sees: { own: { grid: 1 } } });
  const breeders = scene.createGroup({ columns: { age: 'uint' } });
  breeders.spawn();
  breeders.addSystem(job('breed'), { reads: ['alive'], writes: ['age'], params: { life: 0, children: 2 } });

  const withParams = (params) => {
    suspect.params = params;
    return () => Object.assign(suspect, { params: { how: 'nothing' } });
  };
  const killsOnLoad = () => {
    const killers = [1, 2, 3, 4, 5].map((number) => bad.addSystem(`data:text/javascript,process.exit(${number})`));
    return () => killers.map((system) => system.remove());
  };
  const inDeclare = () => {
    const pass = scene.addPass({ name: 'bad', after: 'lighting', declare: (graph) => graph.addPass({}) });
    return () => pass.remove();
  };
  const failures = [
    ['JOB_FAILED', () => withParams({ how: 'throws' })],
    ['THREAD_DIED', () => withParams({ how: 'exits' })],
    ['THREAD_DIED', killsOnLoad],
    ['BAD_ARGUMENT', () => withParams({ callback() {} })],
    ['BAD_ARGUMENT', inDeclare],
  ];
  await frame();
  for (const [at, [code, inject]] of failures.entries()) {
    const undo = inject();
    await expect(frame({ view: 'lit' })).rejects.toEqual(failure(code));
    undo();
    const xs = (await movers.read(['position'])).position.filter((_, word) => word % 3 === 0);
    expect([new Set(xs), breeders.count, bad.count]).toEqual([new Set([2 * (at + 2)]), 2 ** (at + 2), 3000]);
  }
  for (const system of movers.systems) system.remove();
  expect(await colorAt([12, 0, 0])).toEqual(GREEN);
});

test('a scene can have as many systems as its limit says, and the next is refused', async () => {
  const { scene, frame } = stage();
  const group = scene.createGroup({ columns: { clock: 'vec3' } });
  group.spawn();
  const add = (host = group) => host.addSystem(job('tick'), { writes: ['clock'], maxSpawns: 0 });
  for (let count = 0; count < 2048; count++) add();
  expect(add).toThrow(failure('LIMIT_EXCEEDED', /at most 2048 systems/));
  await frame();
  expect((await group.read(['clock'])).clock[0]).toBe(2048);
  group.dispose();
  expect(add(scene.createGroup({ columns: { clock: 'vec3' } })).params).toBeUndefined();
});

test('stills do not age removed rows, until thousands rest', async () => {
  const { engine, scene } = stage();
  const still = () => engine.render({ scene, camera: scene.addCamera(), size: [8, 8], view: 'albedo' });
  const group = scene.createGroup();
  const churn = async (rows) => {
    const firsts = [];
    for (let round = 0; round < 10; round++) {
      const spawned = group.spawnMany(rows);
      group.removeMany(spawned);
      firsts.push(spawned.at(-1));
      await still();
    }
    return firsts;
  };
  expect(await churn(1)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  expect(Math.max(...(await churn(5000)))).toBeLessThanOrEqual(10 + 8 * 5000);
  // A frame sees none of the free rows, so stills go on reusing them.
  for (let round = 0; round < 3; round++) {
    await engine.frame({ scene, camera: scene.addCamera(), size: [8, 8], view: 'albedo' });
    await churn(5000);
  }
  expect(group.rows.end).toBeLessThanOrEqual(10 + 11 * 5000);
});

test('however many rows rest, stills age none that a frame has seen, nor its cell', async () => {
  const { engine, scene } = stage();
  const shot = { scene, camera: scene.addCamera(), size: [8, 8], view: 'albedo' };
  const [kept, disposed] = [scene.createGroup(), scene.createGroup()];
  const seen = kept.spawnMany(5000);
  const [id] = disposed.rows.idsOf(disposed.spawn());
  await engine.render(shot);
  await engine.frame(shot);
  kept.removeMany(seen);
  disposed.dispose();
  for (let round = 0; round < 8; round++) await engine.render(shot);
  const other = scene.createGroup();
  expect(other.rows.idsOf(other.spawn())).not.toEqual([id]);
  expect(kept.spawn()).toBe(5000);
  for (let round = 0; round < 6; round++) await engine.frame(shot);
  expect(kept.spawn()).toBe(0);
});

test('an object that a system makes infinite is not drawn, and its neighbours are', async () => {
  const { scene, mesh, colorAt } = stage();
  const group = scene.createGroup({ columns: { velocity: 'vec3' }, lights: [{ intensity: 1, range: 1 }] });
  group.spawnMany(2, { mesh, velocity: [1e300, 0, 0, 0, 0, 0], tint: [1, 0, 0, 0, 1, 0] });
  group.addSystem(job('drift'), { reads: ['velocity'], writes: ['position'] });
  expect(await colorAt()).toEqual(GREEN);
});

test('each batch of a system has a record of columns to itself', async () => {
  const { scene, frame } = stage();
  const group = scene.createGroup();
  group.spawnMany(2048);
  const source = 'export default ({ columns, begin }) => { (columns.data = columns.data.subarray(begin * 2))[0]++; }';
  group.addSystem(`data:text/javascript,${encodeURIComponent(source)}`, { writes: ['data'] });
  for (let number = 0; number < 3; number++) await frame();
  const { data } = await group.read(['data']);
  expect([0, 512, 1024, 1536].map((row) => data[row * 2])).toEqual([3, 3, 3, 3]);
});

test('a scene that has been disposed of is refused, after its last frame has been drawn', async () => {
  const { scene, mesh, frame, colorAt } = stage();
  const object = scene.add({ mesh });
  const last = colorAt();
  scene.dispose();
  expect(await last).toEqual(WHITE);
  await expect(frame()).rejects.toEqual(failure('DISPOSED', /scene/));
  expect(() => object.set({})).toThrow(failure('DISPOSED'));
});
