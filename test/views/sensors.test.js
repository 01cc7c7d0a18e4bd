// Outputs, against boxes in closed form.
import { shapes, use } from 'frameplan';
import { expect, onTestFinished, test } from 'vitest';
import { mat4d, vec3d } from 'wgpu-matrix';
import { Random } from '../sanitizers/random.js';
import { failure } from '../support/common.js';
import { job } from '../support/engine.js';
import { createStage, paint, SIZE, shareEngine, square } from '../support/flat-stage.js';
import { matrixOf, nearestBox } from '../support/solids.js';

const shared = shareEngine();
const [WIDTH, HEIGHT] = [48, 36];
const intrinsics = { fx: 40, fy: 44, cx: 20.25, cy: 19.5 };
const GEOMETRY = ['depth', 'normal', 'id', 'motion'];
const CENTRE = (SIZE * SIZE + SIZE) / 2;
const near = (values, digits) => Array.from(values, (value) => expect.closeTo(value, digits));
const texel = (values, at, parts) => [...values.subarray(at * parts, (at + 1) * parts)];

/** Objects and rows, opaque and blended, before a calibrated camera. `draw` has anti-aliasing, and so jitter. */
function createYard(offset = 0) {
  const { engine } = shared;
  const { scene, shot } = createStage(engine, { environment: [1, 1, 1] });
  const random = new Random(11);
  const numbers = (count, size) => Array.from({ length: count }, () => (random.below(2048) / 1024 - 1) * size);
  const mesh = engine.createMesh(shapes.box());
  const materials = [{}, { alphaMode: 'blend', opacity: 0.3 }].map((each) => engine.createMaterial(each));
  const group = scene.createGroup();
  const boxes = Array.from({ length: 24 }, (_, at) => {
    const values = {
      position: numbers(3, 3).map((value) => value + offset),
      rotation: numbers(4, 1),
      scale: [1.5, 1, 0.7],
    };
    const all = { mesh, material: materials[Number(at % 3 === 0)], ...values };
    const identity = at % 2 ? { group, row: group.spawn(all) } : { object: scene.add(all) };
    return { ...identity, values, matrix: matrixOf(values), isBlended: at % 3 === 0 };
  });
  const eye = { position: [offset + 1, offset + 0.5, offset + 8], rotation: [-0.03, 0.05, 0.1, 1] };
  const camera = scene.addCamera({ ...eye, intrinsics, ev100: 0 });
  const effects = { ...shot.effects, antiAliasing: { frames: 3 } };
  return { boxes, eye, camera, options: { ...shot, camera, size: [WIDTH, HEIGHT], effects, outputs: GEOMETRY } };
}

/** Where a point of the world, or with a `w` of 0 a direction, falls in a picture from `eye`. */
function pixelOf(point, eye, w = 1) {
  const transform = w ? vec3d.transformMat4 : vec3d.transformMat4Upper3x3;
  const [x, y, z] = transform(point, mat4d.inverse(matrixOf(eye)));
  return [intrinsics.cx + (intrinsics.fx * x) / -z, intrinsics.cy + (intrinsics.fy * y) / z];
}

/** Checks every pixel. A box's `before` is its matrix in the previous frame. */
function expectYard({ boxes, eye }, { depth, normal, id, motion }, identify, previousEye = eye) {
  const counts = { blended: 0, opaque: 0, background: 0, edges: 0 };
  const worst = { depth: 0, blendedDepth: 0, normal: 0, motion: 0 };
  const note = (name, errors) => Object.assign(worst, { [name]: Math.max(worst[name], ...errors.map(Math.abs)) });
  for (let at = 0; at < WIDTH * HEIGHT; at++) {
    const [x, y] = [at % WIDTH, Math.floor(at / WIDTH)];
    // Its z is -1, so a distance along it is a depth.
    const sight = [(x - intrinsics.cx) / intrinsics.fx, (intrinsics.cy - y) / intrinsics.fy, -1];
    const direction = vec3d.transformMat4Upper3x3(sight, matrixOf(eye));
    const hit = nearestBox(boxes, eye.position, direction);
    const seen = identify(id[at]);
    const isSame = seen?.object === hit?.box.object && seen?.group === hit?.box.group && seen?.row === hit?.box.row;
    // The rasterizer rounds corners to 256ths of a pixel, which may change what a centre on an edge sees.
    if (!isSame || hit?.margin < 0.002) {
      counts.edges++;
      continue;
    }
    counts[!hit ? 'background' : hit.box.isBlended ? 'blended' : 'opaque']++;
    // That rounding moves a face too, so this is how far the point is from the face, in pixels.
    const kind = hit?.box.isBlended ? 'blendedDepth' : 'depth';
    if (hit) note(kind, [(depth[at] / hit.distance - 1) * vec3d.dot(direction, hit.normal) * intrinsics.fx]);
    else expect([id[at], depth[at]]).toEqual([0, Number.POSITIVE_INFINITY]);
    note('normal', [...vec3d.subtract(texel(normal, at, 3), hit?.normal ?? [0, 0, 0])]);
    const before = hit
      ? pixelOf(vec3d.transformMat4(hit.local, hit.box.before ?? hit.box.matrix), previousEye)
      : pixelOf(direction, previousEye, 0);
    note('motion', [x - before[0] - motion[at * 2], y - before[1] - motion[at * 2 + 1]]);
  }
  expect(Math.min(counts.blended, counts.opaque, counts.background)).toBeGreaterThan(80);
  expect(counts.edges).toBeLessThan(10);
  expect(worst.depth).toBeLessThan(1 / 256);
  // It comes from the triangle, with neither that rounding nor the rasterizer's bias.
  expect(worst.blendedDepth).toBeLessThan(1 / 2048);
  expect(worst.normal).toBeLessThan(2e-3);
  expect(worst.motion).toBeLessThan(0.02);
}

test.each([0, 1e6])("a still's outputs are those of boxes in closed form, %d m out", async (offset) => {
  const yard = createYard(offset);
  const still = await shared.engine.render(yard.options);
  expectYard(yard, still.outputs, (id) => still.identify(id));
  expect(still.pixels).toEqual((await shared.engine.render({ ...yard.options, outputs: undefined })).pixels);
});

test('frames that are in flight together have no jitter, and each has its own motion and ids', async () => {
  const yard = createYard();
  const frames = [];
  let { eye, boxes } = yard;
  for (let step = 0; step < 4; step++) {
    const previousEye = eye;
    if (step > 0) {
      const position = [...vec3d.add(eye.position, [0.2, -0.1, 0.1])];
      eye = { position, rotation: [-0.03, 0.05 + step / 80, 0.1, 1] };
      Object.assign(yard.camera, eye);
      const [gone, ...rest] = boxes;
      gone.object ? gone.object.remove() : gone.group.remove(gone.row);
      boxes = rest.map((box, at) => {
        const moved = {
          position: [...vec3d.add(box.values.position, [0.1, at / 100, 0])],
          scale: [1.5, 1 + step / 9, 0.7],
        };
        const values = at % 4 === 0 ? box.values : { ...box.values, ...moved };
        box.object ? box.object.set(values) : box.group.set(box.row, values);
        return { ...box, values, matrix: matrixOf(values), before: box.matrix };
      });
    }
    frames.push({ state: { boxes, eye }, previousEye, pending: shared.engine.frame(yard.options) });
    // Neither a still nor a frame with no outputs comes between a view and its motion.
    if (step === 1) frames.at(-1).other = shared.engine.render(yard.options);
    if (step === 2) frames.at(-1).other = shared.engine.frame({ ...yard.options, outputs: undefined });
  }
  yard.options.scene.dispose();
  for (const { state, previousEye, pending, other } of frames) {
    const frame = await pending;
    expectYard(state, await frame.outputs, frame.identify, previousEye);
    await other;
  }
});

test('motion follows replaced vertices and a leap of the camera, and only `cut` drops it', async () => {
  const { add, camera, shot } = createStage(shared.engine);
  const { mesh } = add(square());
  const motionOf = async (more) => {
    const frame = await shared.engine.frame({ ...shot, view: 'depth', outputs: ['motion'], ...more });
    return texel((await frame.outputs).motion, CENTRE, 2);
  };
  const raise = (by) => mesh.update({ positions: square().positions.map((value, at) => value + (at % 3 === 1) * by) });
  raise(0);
  expect(await motionOf()).toEqual([0, 0]);
  raise(0.25);
  expect(await motionOf()).toEqual(near([0, -2], 2));
  Object.assign(camera, { position: [0.5, 0, 5], lookAt: [0.5, 0, 0] });
  expect(await motionOf()).toEqual(near([-4, 0], 2));
  raise(0);
  expect(await motionOf({ cut: true })).toEqual([0, 0]);
});

test('a cut-out and a blended surface count only where they show', async () => {
  const { add, shot } = createStage(shared.engine);
  const half = (isSolid) => shared.engine.createTexture(paint(16, 16, (x, y) => [9, 9, 9, isSolid(x, y) ? 255 : 0]));
  const leaf = add(square(), { alphaMode: 'mask', baseColorMap: half((x) => x < 8) }, { position: [0, 0, 2] });
  const veil = add(square(), { alphaMode: 'blend', baseColorMap: half((_, y) => y < 8) }, { position: [0, 0, 1] });
  const wall = add(square());
  const still = await shared.engine.render({ ...shot, view: 'depth', outputs: ['id', 'depth'] });
  const seen = [4 * SIZE + 4, 4 * SIZE + 12, 12 * SIZE + 12];
  expect(seen.map((at) => [leaf, veil, wall].indexOf(still.identify(still.outputs.id[at]).object))).toEqual([0, 1, 2]);
  expect(seen.map((at) => still.outputs.depth[at])).toEqual(near([3, 4, 5], 4));
});

test('a blended surface has the depth of its replaced vertices, and a blended sprite of where it is turned to', async () => {
  const { add, shot } = createStage(shared.engine);
  const { mesh, material } = add(square(), { alphaMode: 'blend' });
  mesh.update({ positions: square().positions.map((value, at, all) => (at % 3 === 2 ? all[at - 2] : value)) });
  add(shared.engine.createSprite(), material, { position: [0.5, 0.5, 2], rotation: [0.5, 0.5, 0.5, 0.5] });
  const { depth } = (await shared.engine.render({ ...shot, view: 'depth', outputs: ['depth'] })).outputs;
  expect([depth[12 * SIZE + 4], depth[4 * SIZE + 12]]).toEqual(near([5 + 3.5 / 8, 3], 5));
});

test.each(['render', 'frame'])("%s gives each view its own outputs, a target's too", async (call) => {
  const { engine } = shared;
  const { scene, add, camera, shot } = createStage(engine, { background: [0.25, 0.5, 0.75] });
  const glow = { baseColor: [0, 0, 0], emissive: [6, 1.2, 0.3] };
  const front = add(square(), glow, { position: [0, 0, 1], scale: [0.5, 0.5, 0.5], layers: 1 });
  add(square(), { ...glow, emissive: [0, 12, 0] }, { layers: 2 });
  const target = engine.createRenderTarget({ width: 6, height: 4 });
  onTestFinished(() => target.dispose());
  const views = [
    { camera, viewport: [0, 0, 8, 8], layers: 1 },
    { camera, target, layers: 2, effects: { antiAliasing: { frames: 2 } } },
    { camera, viewport: [8, 0, 8, 8], view: 'albedo', outputs: [] },
  ];
  const result = await engine[call]({
    ...shot,
    scene,
    camera: undefined,
    views,
    outputs: ['depth', 'hdr'],
    hdr: false,
  });
  const [first, second, third] = await result.viewOutputs;
  expect(await result.outputs).toBe(first);
  expect([first.depth[36], first.depth[0], second.depth[15]]).toEqual([expect.closeTo(4), Infinity, expect.closeTo(5)]);
  // An ev100 of 0 makes 1.2 nits white.
  expect(texel(first.hdr, 36, 4)).toEqual(near([5, 1, 0.25, 1], 2));
  expect(texel(first.hdr, 0, 4)).toEqual([0.25, 0.5, 0.75, 1]);
  expect(texel(second.hdr, 15, 4)).toEqual(near([0, 10, 0, 1], 1));
  expect([second.width, second.height, second.depth.length, second.hdr.length]).toEqual([6, 4, 24, 96]);
  expect({ ...third }).toEqual({ width: 8, height: 8 });
  expect(() => first.normal).toThrow(/"normal" was not asked for/);
  expect(() => result.identify(1)).toThrow(/"id" was not asked for/);
  expect((await engine.pick(4, 4)).object).toBe(front);
  await expect(engine.pick(0, 0, 3)).rejects.toEqual(failure('BAD_ARGUMENT', /index of the view/));
});

test("a still's `hdr` option and its `hdr` output are the same thing", async () => {
  const { add, shot } = createStage(shared.engine, { environment: [1, 2, 3] });
  add(square());
  const byOption = await shared.engine.render({ ...shot, hdr: true });
  const byOutput = await shared.engine.render({ ...shot, hdr: false, outputs: ['hdr'] });
  expect(byOption.outputs.hdr[CENTRE * 4 + 2]).toBeGreaterThan(1);
  expect(byOutput.outputs.hdr).toEqual(byOption.outputs.hdr);
  expect(await byOutput.encode('exr')).toEqual(await byOption.encode('exr'));
});

test('passes read the ids: of what is opaque, and after the lighting of what is blended too', async () => {
  const { scene, add, shot } = createStage(shared.engine);
  const parent = scene.add();
  const glass = add(square(), { alphaMode: 'blend', opacity: 0.5 }, { parent, position: [0, 0, 1] });
  const group = scene.createGroup({
    parts: [4, 0].map((x) => ({ mesh: glass.mesh, matrix: mat4d.translation([x, 0, 0]) })),
  });
  const row = group.spawn({});
  const reads = [];
  const watch = (after, identity) => {
    const declare = (graph) => reads.push({ ids: graph.idsOf(identity), picture: graph.readTexture(graph.ids) });
    scene.addPass({ name: after, after, declare });
  };
  watch('G-buffer', { group, row });
  watch('tone map', { object: parent });
  const frame = await shared.engine.frame({ ...shot, outputs: ['id'] });
  const [opaque, all] = await Promise.all(
    reads.map(async ({ picture }) => new Uint32Array((await picture).pixels.buffer)),
  );
  expect(reads.map(({ ids }) => ids)).toEqual([[expect.any(Number), opaque[CENTRE]], [all[CENTRE]]]);
  expect(all).toEqual((await frame.outputs).id);
  expect(frame.identify(opaque[CENTRE]).group).toBe(group);
  expect(frame.identify(all[CENTRE]).object).toBe(glass);

  scene.addPass({ name: 'early', before: 'G-buffer', declare: (graph) => use.read(graph.ids) });
  await expect(shared.engine.frame(shot)).rejects.toEqual(failure('BAD_ARGUMENT', /asks for ids before/));
});

test('bad outputs are refused, and those of a failed frame harm no other', async () => {
  const { scene, add, shot } = createStage(shared.engine);
  const { mesh } = add(square());
  const frame = (more) => shared.engine.frame({ ...shot, view: 'depth', outputs: ['depth', 'motion'], ...more });
  await expect(frame({ outputs: 'depth' })).rejects.toEqual(failure('BAD_ARGUMENT', /must be an array/));
  await expect(frame({ outputs: ['normals'] })).rejects.toEqual(failure('BAD_ARGUMENT', /normals/));
  await expect(frame({ outputs: ['hdr'] })).rejects.toEqual(failure('BAD_ARGUMENT', /only a lit view/));

  const group = scene.createGroup({ columns: { velocity: 'vec3' } });
  group.spawn({ mesh, position: [0, 0, 1], velocity: [0, 0, 0] });
  group.addSystem(job('drift'), { reads: ['velocity'], writes: ['position'], params: { throwsAt: 1 } });
  const [before, failed, after] = await Promise.allSettled([frame(), frame(), frame()]);
  expect(failed.reason.message).toMatch(/a mistake in a system/);
  for (const { value } of [before, after]) expect((await value.outputs).depth[CENTRE]).toBeCloseTo(4);
});
