// Ray casts, and the state that a program can read.
import { shapes } from 'frameplan';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { mat4d, vec3d } from 'wgpu-matrix';
import { Bvh } from '../../dist/engine/scene/queries/bvh.js';
import { Random } from '../sanitizers/random.js';
import { job } from '../support/engine.js';
import { matrixOf, nearestBox } from '../support/solids.js';
import { shareEngine } from '../support/stage.js';

const stage = shareEngine();
const near = (values, digits = 5) => Array.from(values, (value) => expect.closeTo(value, digits));
const down = (scene, x, z = 0, options = {}) =>
  scene.raycast({ origin: [x, 10, z], direction: [0, -1, 0], ...options });
const like = (...values) => ({ ...values, length: values.length });
const triangle = () => ({ positions: Float32Array.of(-1, 0, 1, 1, 0, 1, 0, 0, -1) });

describe('ray casts', () => {
  test.each([0, 1e7])('agree with boxes in closed form through random edits, %d m out', (offset) => {
    const { scene, mesh } = stage();
    const random = new Random(7);
    const numbers = (count, size) => Array.from({ length: count }, () => (random.below(2048) / 1024 - 1) * size);
    const place = (reach, from = offset) => ({
      position: numbers(3, reach).map((value) => value + from),
      rotation: numbers(4, 1),
      scale: numbers(3, 1).map((value) => value + Math.sign(value || 1) / 2),
    });
    const part = matrixOf(place(2, 0));
    const groups = [scene.createGroup(), scene.createGroup({ parts: [{ mesh, matrix: part }] })];
    const parent = scene.add(place(2));
    let boxes = [];
    const add = (kind) => {
      const values = place(12, kind === 3 ? 0 : offset);
      const group = groups[kind];
      if (group) boxes.push({ kind, values, group, row: group.spawn({ mesh, ...values }) });
      else boxes.push({ kind, values, object: scene.add({ mesh, ...values, parent: kind === 3 ? parent : null }) });
    };
    let hits = 0;
    // Few changes are inserted, more are refitted, and most rebuild the tree.
    for (const changes of [400, 3, 3, 60, 3, 300, 10, 10]) {
      for (let change = 0; change < changes; change++) {
        const box = random.pick(boxes);
        const action = changes === 400 ? 0 : random.below(4);
        if (action === 0) add(random.below(4));
        else if (action === 1) {
          box.object ? box.object.remove() : box.group.remove(box.row);
          boxes = boxes.filter((each) => each !== box);
        } else {
          box.values = place(12, box.kind === 3 ? 0 : offset);
          box.object ? box.object.set(box.values) : box.group.set(box.row, box.values);
        }
      }
      if (changes === 10) parent.set(place(2));
      for (const box of boxes) {
        box.matrix = matrixOf(box.values);
        if (box.kind === 1) box.matrix = mat4d.multiply(box.matrix, part);
        if (box.kind === 3) box.matrix = mat4d.multiply(matrixOf(parent), box.matrix);
      }
      for (let ray = 0; ray < 60; ray++) {
        const [origin, direction] = [place(12).position, numbers(3, 3)];
        const expected = nearestBox(boxes, origin, vec3d.normalize(direction));
        const hit = scene.raycast({ origin, direction });
        expect(hit === undefined).toBe(expected === undefined);
        if (!hit) continue;
        hits++;
        const { object, group, row } = expected.box;
        expect(hit.object === object && hit.group === group && hit.row === row).toBe(true);
        const position = vec3d.addScaled(origin, vec3d.normalize(direction), expected.distance);
        expect([hit.distance, ...hit.normal, ...hit.position]).toEqual(
          near([expected.distance, ...expected.normal, ...position]),
        );
      }
    }
    expect(hits).toBeGreaterThan(120);
  });

  test('a tree stays shallow when items arrive one by one along a line', () => {
    const tree = new Bvh();
    tree.reserve(4096);
    for (let item = 0; item < 4096; item++) {
      tree.place(item, Float64Array.of(item, 0, 0, item + 1, 1, 1));
      tree.commit();
    }
    let tests = 0;
    const entryInto = (boxes, at) => {
      tests++;
      return boxes[at + 3] > 4095.5 ? 0 : Infinity;
    };
    const visited = [];
    tree.trace({ length: 1, entryInto }, { visit: (item) => visited.push(item) });
    expect(visited).toEqual([4095]);
    expect(tests).toBeLessThan(70);
  });

  test('hit only what is shown: by layers, visibility, sides, distance and disposal', () => {
    const { engine, scene } = stage();
    const [mesh, material] = [engine.createMesh(triangle()), engine.createMaterial()];
    const root = scene.add({ layers: 1 << 31 });
    const high = scene.add({ parent: root, mesh, material, position: [0, 2, 0] });
    const group = scene.createGroup();
    const row = group.spawn({ mesh, layers: 2, scale: [1, 0, 1] });
    scene.add({ mesh: engine.createMesh({ positions: Float32Array.of(0, 5, 0), topology: 'points' }) });
    expect(down(scene, 0).object).toBe(high);
    expect(down(scene, 0, 0, { layers: 3 })).toEqual({
      group,
      row,
      distance: expect.closeTo(10),
      normal: near([0, 1, 0]),
      position: near([0, 0, 0]),
    });
    expect([7.9, 8].map((maxDistance) => down(scene, 0, 0, { maxDistance })?.distance)).toEqual([undefined, 8]);

    const up = () => scene.raycast({ origin: [0, -1, 0], direction: [0, 5, 0] });
    expect(up()).toBeUndefined();
    material.set({ doubleSided: true });
    expect([up().distance, up().normal]).toEqual([3, [0, -1, 0]]);
    root.set({ visible: false });
    group.set(row, { visible: false });
    expect(down(scene, 0)).toBeUndefined();
    root.set({ visible: true });
    group.set(row, { visible: true });
    high.set({ mesh: null });
    expect(down(scene, 0).row).toBe(row);
    high.set({ mesh });
    expect(down(scene, 0).object).toBe(high);
    material.dispose();
    expect(down(scene, 0).row).toBe(row);
    mesh.dispose();
    expect(down(scene, 0)).toBeUndefined();
  });

  test('never slip between triangles', () => {
    const { engine, scene } = stage();
    const ball = shapes.sphere({ segments: 24 });
    scene.add({ mesh: engine.createMesh(ball) });
    for (let at = 0; at < ball.positions.length; at += 3) {
      const vertex = [...ball.positions.subarray(at, at + 3)];
      const hit = scene.raycast({ origin: vertex.map((part) => part * 3), direction: vertex.map((part) => -part) });
      expect(hit?.distance).toBeCloseTo(1, 5);
    }
  });

  test('see the systems of the latest resolved frame, under every later edit', async () => {
    const { scene, mesh, frame } = stage();
    const group = scene.createGroup({ columns: { velocity: 'vec3' } });
    const spawn = (x) => group.spawn({ mesh, position: [x, 0, 0], velocity: [0, 1, 0] });
    const [, second] = [spawn(0), spawn(2)];
    group.addSystem(job('drift'), { reads: ['velocity'], writes: ['position'] });
    const heights = () => [0, 2, 4].map((x) => down(scene, x) && 9.5 - down(scene, x).distance);
    await frame();
    expect(heights()).toEqual([1, 1, undefined]);

    const running = frame();
    group.set(second, { position: [2, -5, 0] });
    spawn(4);
    // The group's columns grow in a frame that waits in line.
    group.spawnMany(600);
    const waiting = frame();
    expect(heights()).toEqual([1, -5, 0]);
    await running;
    expect(heights()).toEqual([2, -5, 0]);
    group.set(second, { position: [2, -9, 0] });
    await waiting;
    expect(heights()).toEqual([3, -9, 1]);
    await frame();
    expect(heights()).toEqual([4, -8, 2]);
    expect(scene.bounds).toEqual({ min: [-0.5, -8.5, -0.5], max: [4.5, 4.5, 0.5] });
    expect((await group.read(['position'])).position.slice(0, 6)).toEqual(Float64Array.of(0, 4, 0, 2, -8, 0));
  });

  test('see a whole tick, when the first is cast in the middle of one', async () => {
    const { scene, mesh, frame } = stage();
    const group = scene.createGroup();
    const halfway = new Int32Array(new SharedArrayBuffer(4));
    group.spawn({ mesh });
    group.addSystem(job('rise-slowly'), { writes: ['position'], params: { halfway } });
    await frame();
    halfway[0] = 0;
    group.spawn({ mesh, position: [2, -3, 0] });
    const running = frame();
    await expect.poll(() => halfway[0], { interval: 1, timeout: 30_000 }).toBe(1);
    expect([0, 2].map((x) => 9.5 - down(scene, x).distance)).toEqual([2, -2]);
    await running;
  });

  test('do not wait for a worker that dies in the tick', async () => {
    const { scene, mesh, frame } = stage();
    const group = scene.createGroup();
    const halfway = new Int32Array(new SharedArrayBuffer(4));
    group.spawn({ mesh });
    group.addSystem(job('rise-slowly'), { writes: ['position'], params: { halfway, exits: true } });
    const running = frame().catch(({ code }) => code);
    await expect.poll(() => halfway[0], { interval: 1, timeout: 30_000 }).toBe(1);
    const wait = vi.spyOn(Atomics, 'wait');
    onTestFinished(() => wait.mockRestore());
    expect(down(scene, 0)).toBeDefined();
    expect(wait).not.toHaveReturnedWith('timed-out');
    expect(await running).toBe('THREAD_DIED');
  });

  test('follow updates, poses, instances and animated rows, as bounds do', () => {
    const { engine, scene } = stage();
    const lifted = (height) => triangle().positions.map((value, at) => (at % 3 === 1 ? height : value));
    const water = engine.createMesh(triangle());
    const pond = engine.createModel({ nodes: [{ mesh: water }] });
    const lift = { positions: Float32Array.of(0, 1, 0, 0, 1, 0, 0, 1, 0) };
    const pose = engine.createMesh({ ...triangle(), morphTargets: [lift] }).createPose();
    const skin = { joints: new Uint8Array(12), weights: Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0) };
    const channels = [{ node: 'bone', property: 'position', times: [0, 4], values: [0, 0, 0, 0, 4, 0] }];
    const model = engine.createModel({
      nodes: [{ name: 'bone' }, { mesh: engine.createMesh({ ...triangle(), ...skin }), joints: ['bone'] }],
      animations: [{ channels }],
    });
    const pool = pond.instantiate(scene);
    scene.createGroup({ parts: [{ mesh: pose }] }).spawn({ position: [3, 0, 0] });
    const instance = model.instantiate(scene, { position: [6, 0, 0] });
    const herd = scene.createGroup(model, { animated: true });
    const rows = herd.spawnMany(2, { position: [9, 0, 0, 12, 0, 0] });
    const heights = () => [0, 3, 6, 9, 12].map((x) => down(scene, x).position[1]);
    expect([...heights(), pond.bounds.max[1]]).toEqual(near([0, 0, 0, 0, 0, 0]));

    water.update({ positions: lifted(5) });
    pose.setPose({ morphWeights: [4] });
    instance.animate(3);
    herd.setMany(rows, { clipTime: [2, 1] });
    expect(heights()).toEqual(near([5, 4, 3, 2, 1]));
    expect([pond, pool, water, pose, instance.root].map(({ bounds }) => bounds.min[1])).toEqual(near([5, 5, 5, 4, 3]));
    expect(scene.bounds).toEqual({ min: near([-1, 1, -1]), max: near([13, 5, 1]) });
    expect(water.readGeometry().positions).toEqual(lifted(5));
  });

  test.each(['perspective', 'orthographic'])('unproject is the inverse of project: %s', (projection) => {
    const { engine, scene } = stage();
    const camera = scene.addCamera({ projection, position: [1, 2, 3], lookAt: [-2, 0, 1], up: [0.2, 1, 0] });
    const { origin, direction } = engine.unproject(7.25, 20, { camera, size: [40, 30] });
    expect(Math.hypot(...direction)).toBeCloseTo(1, 12);
    for (const distance of [1, 50])
      expect(engine.project(vec3d.addScaled(origin, direction, distance), { camera, size: [40, 30] })).toEqual(
        near([7.25, 20]),
      );
  });

  test.each([
    [{ direction: [0, 0, 0] }, /direction must not be zero/],
    [{ origin: [0, Number.NaN, 0] }, /origin must be 3 finite numbers/],
    [{ maxDistance: -1 }, /maxDistance must be a number from 0 up/],
    [{ layers: 0.5 }, /layers must be a whole number/],
    [{ far: 1 }, /raycast has no "far"/],
  ])('refuse %o', (options, message) => {
    expect(() => down(stage().scene, 0, 0, options)).toThrow(message);
  });
});

describe('state', () => {
  test('reads back as it was set, from any array-like, and is never shared with the caller', () => {
    const { engine, scene, mesh } = stage();
    const object = scene.add({ mesh, position: like(1, 2, 3), tint: like(0.5, 0.25, 1), data: like(3, 4) });
    const emission = { color: like(1, 0.5, 0), cone: like(10, 20), direction: Float32Array.of(0, 0, -2) };
    const light = scene.addLight({ type: 'spot', parent: object, intensity: 5, range: 9, ...emission });
    emission.direction[2] = 7;
    light.color[0] = 0;
    expect([object.tint, object.data]).toEqual([
      [0.5, 0.25, 1, 1],
      [3, 4],
    ]);
    expect([light.color, light.cone, light.direction, light.range]).toEqual([[1, 0.5, 0], [10, 20], [0, 0, -2], 9]);

    const material = engine.createMaterial({ baseColor: like(1, 0, 0), sheenColor: like(0, 1, 0), roughness: 0.5 });
    material.values.baseColor[0] = 0;
    material.values.emissive[0] = 9;
    const expected = { baseColor: [1, 0, 0], sheenColor: [0, 1, 0], emissive: [0, 0, 0], roughness: 0.5, ior: 1.5 };
    expect(engine.createMaterial(material.values).values).toMatchObject(expected);

    const camera = scene.addCamera({ position: like(0, 0, 5), rotation: like(0, 0, 0, 1) });
    expect(engine.project(like(0, 0, 0), { camera, size: [8, 8] })).toEqual([4, 4]);
    expect(engine.createMesh(shapes.box({ size: like(2, 4, 6) })).bounds.max).toEqual([1, 2, 3]);
  });

  test('a scene lists its roots and its groups, and bounds leave out what is hidden', () => {
    const { scene, mesh } = stage();
    const [body, gone] = [scene.add({ mesh, position: [5, 0, 0], scale: [2, 2, 2] }), scene.add()];
    const arm = scene.add({ parent: body, mesh, position: [0, 1, 0] });
    const [kept, disposed] = [scene.createGroup(), scene.createGroup()];
    disposed.spawn({ mesh });
    gone.remove();
    disposed.dispose();
    expect([...scene.children, ...scene.groups].map((each) => [body, kept].indexOf(each))).toEqual([0, 1]);
    expect(body.bounds).toEqual({ min: [4, -1, -1], max: [6, 3, 1] });
    arm.set({ visible: false });
    expect(scene.bounds).toEqual({ min: [4, -1, -1], max: [6, 1, 1] });
  });

  test("a model's geometry is in its own frame, and faces out where a node mirrors it", () => {
    const { engine } = stage();
    const mesh = engine.createMesh(triangle());
    const model = engine.createModel({ nodes: [{ mesh }, { mesh, position: [0, 2, 0], scale: [-1, 1, 1] }] });
    expect(model.readGeometry()).toEqual({
      positions: Float32Array.of(...triangle().positions, 1, 2, 1, -1, 2, 1, 0, 2, -1),
      indices: Uint32Array.of(0, 1, 2, 3, 5, 4),
      topology: 'triangles',
    });
  });
});
