import { EventEmitter, once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { failure, shader } from '../support/common.js';
import { grid } from '../support/dense-meshes.js';
import { createStage, near, paint, shareEngine, square, toSrgb } from '../support/flat-stage.js';
import { motionIn } from '../support/passes.js';
import { createYard, FILLING_FRAMES } from './shadow-yard.js';

const folder = mkdtempSync(join(tmpdir(), 'frameplan-surfaces-'));
const events = new EventEmitter();
const report = (outcome) => events.emit('saved', outcome);
const shared = shareEngine({ watch: { onReload: report, onError: (error) => report(error.message) } });
afterAll(() => rmSync(folder, { recursive: true }));

const [BLACK, WHITE, RED, GREEN] = [
  [0, 0, 0],
  [255, 255, 255],
  [255, 0, 0],
  [0, 255, 0],
];
const shade = (body) => `void shadeSurface(SurfacePoint point, inout Surface surface) { ${body} }`;
const displace = (body) => `void displaceVertex(VertexPoint point, inout Displacement vertex) { ${body} }`;
const SLIDING = [
  'uniform float by = 1.0, red;',
  displace('vertex.offset.x = by;'),
  shade('surface.baseColor = vec3(0, red, 0);'),
];

function write(name, ...lines) {
  writeFileSync(join(folder, name), lines.join('\n'));
  return pathToFileURL(join(folder, name));
}
const load = (...file) => shared.engine.loadSurface(write(...file));

describe('uniforms and textures', () => {
  let surface;
  beforeAll(async () => {
    // The engine has names `color` and `albedo` too, and calls `step`. The array fills more than one row.
    write('uniform parts.glsl', 'uniform sampler2D albedo; // uniform float no;', 'struct Layer { vec3 color; };');
    surface = await load(
      'paint.glsl',
      '#include "uniform parts.glsl"',
      'uniform vec3 color = vec3(1, 0.5, 0), extra;',
      'uniform float step = 1.0; uniform int which; uniform bool isOn = true;',
      'uniform mat3 turn = mat3(1.0); uniform vec4 table[15];',
      'vec3 read(sampler2D map, vec2 uv) { return texture(map, uv * step).rgb; }',
      shade(
        'if (isOn) surface.baseColor = turn * Layer(color).color * read(albedo, point.uv) + extra + table[which].rgb;',
      ),
    );
  });

  test('each material has its own, which change by name', async () => {
    const { add, look, flat } = createStage(shared.engine);
    const [left, right] = [-1, 1].map((x) => add(square(), { surface }, { position: [x, 0, 0] }).material);
    const both = async () => look().then((at) => [at(-0.5), at(0.5)]);
    const ORANGE = near([255, toSrgb(0.5), 0]);
    left.set({ uniforms: { color: Float32Array.of(0, 1, 1) }, textures: { albedo: flat([9, 100, 200]) } });
    expect(await both()).toEqual([near([0, 100, 200]), ORANGE]);
    left.set({ uniforms: { turn: [0, 0, 0, 1, 0, 0, 0, 0, 1] } });
    right.set({ uniforms: { which: 14, table: Array.from({ length: 60 }, (_, at) => Number(at === 58)) } });
    expect(await both()).toEqual([near([9, 0, 200]), near([255, toSrgb(0.5), 255])]);
    left.values.textures.albedo.dispose();
    right.set({ uniforms: { isOn: false } });
    expect(await both()).toEqual([[255, 0, 255], WHITE]);
  });

  test('values has them all, as copies that createMaterial takes', () => {
    const albedo = createStage(shared.engine).flat(RED);
    const material = shared.engine.createMaterial({ surface, uniforms: { step: 2 }, textures: { albedo } });
    material.values.uniforms.color[0] = 9;
    expect(material.values.uniforms).toMatchObject({ color: [1, 0.5, 0], extra: [0, 0, 0], step: 2, isOn: true });
    expect(shared.engine.createMaterial(material.values).values).toEqual(material.values);
    material.set({ textures: { albedo: null } });
    expect(material.values.textures).toEqual({ albedo: null });
    material.set({ surface: null });
    expect(material.values).toMatchObject({ uniforms: {}, textures: {} });
  });

  test.each([
    ['opaque', 'albedo'],
    ['blend', 'lit'],
  ])('texture() chooses its mip by the pixel (%s)', async (alphaMode, view) => {
    const { add, look } = createStage(shared.engine);
    const albedo = shared.engine.createTexture(paint(16, 16, (x) => (x % 2 ? WHITE : BLACK)));
    const { material } = add(square(), {
      surface,
      alphaMode,
      unlit: view === 'lit',
      uniforms: { color: [1, 1, 1] },
      textures: { albedo },
    });
    const reds = async () => look(view).then((at) => [at(0.01)[0], at(0.13)[0]]);
    expect(await reds()).toEqual(near([0, 255], 3));
    material.set({ uniforms: { step: 5 } });
    expect(await reds()).toEqual(near([toSrgb(0.5), toSrgb(0.5)], 3));
    material.dispose();
  });

  test('a wrong one is refused by name, and changes nothing', () => {
    const material = shared.engine.createMaterial({ surface });
    const { values } = material;
    for (const [options, message] of [
      [{ uniforms: { step: 3, colour: [1, 1, 1] } }, /no uniform "colour"; it has color, extra/],
      [{ uniforms: { no: 1 } }, /no uniform "no"/],
      [{ uniforms: { albedo: 1 } }, /no uniform "albedo".*`textures`/s],
      [{ uniforms: { color: [1, 1] } }, /"color" \(vec3\) takes 3 finite numbers/],
      [{ uniforms: { step: 1e40 } }, /"step" \(float\) takes a finite number/],
      [{ uniforms: { which: 0.5 } }, /"which" \(int\) takes a whole number/],
      [{ uniforms: { isOn: 1 } }, /"isOn" \(bool\) takes true or false/],
      [{ uniforms: [1] }, /uniforms takes an object/],
      [{ textures: { splat: null } }, /no texture "splat"; it has albedo/],
      [{ textures: { albedo: 'a.png' } }, /"albedo" takes a texture/],
      [{ surface: null, uniforms: { step: 1 } }, /no surface, and so no uniform "step"/],
      [{ maxDisplacement: -1 }, /maxDisplacement must be from 0/],
    ])
      expect(() => material.set({ roughness: 0.5, ...options })).toThrow(failure('BAD_ARGUMENT', message));
    expect(material.values).toEqual(values);
  });
});

test.each([
  ['a compile error', ['', shade('oops();')], /bad\.glsl:2:.*oops/],
  ['what only a compute shader has', [shade('surface.opacity = gl_LocalInvocationID.x;')], /bad\.glsl:1:.*gl_Local/],
  ['a derivative at a vertex', [displace('vertex.offset.x = dFdx(point.uv.x);')], /notInDisplaceVertex/],
  ['the wrong parameters', ['void displaceVertex(inout vec3 position) {}'], /displaceVertex.*no matching/],
  ['neither function', ['void shade() {}'], /neither shadeSurface nor displaceVertex/],
  ['a missing include', ['#include "absent.glsl"'], /bad\.glsl:1: cannot read .*absent/],
  ['an unknown type', ['', 'uniform samplerCube sky;'], /bad\.glsl:2: "sky" is a samplerCube/],
  ['a block', ['uniform Wind { float speed; };'], /bad\.glsl:1: a surface has no blocks/],
  ['a computed default', ['uniform float a = sin(1.0);'], /default of "a" must be a literal/],
  ['a uniform in a global', ['uniform float a;', 'float b = a;'], /bad\.glsl:2: the uniform "a" can be read only/],
  ['too many numbers', ['uniform vec4 a[20]; uniform float b;'], /"b" is past the limit of 80/],
])('loadSurface refuses %s', async (_, lines, message) => {
  await expect(load('bad.glsl', ...lines)).rejects.toEqual(failure('SHADER_FAILED', message));
});

test('a surface reloads with its values, and no frame reads its files', async () => {
  const { add, frame } = createStage(shared.engine);
  const save = async (...lines) => write('live.glsl', ...lines) && (await once(events, 'saved'))[0];
  const surface = await load('live.glsl', 'uniform float red, old;', shade('surface.baseColor = vec3(red, 0, 0);'));
  const { material } = add(square(), { surface, uniforms: { red: 1, old: 1 } });
  expect((await frame())()).toEqual(RED);

  expect(await save(shade('oops();'))).toMatch(/live\.glsl:1:.*oops/);
  // These pipelines are compiled now, while the file is broken.
  material.set({ unlit: true });
  expect((await frame())()).toEqual(RED);

  expect(await save(...SLIDING)).toBe(join(folder, 'live.glsl'));
  material.set({ uniforms: { old: 2 } });
  expect(material.values.uniforms).toEqual({ by: 1, red: 1 });
  const at = await frame();
  expect([at(-0.5), at(0.5)]).toEqual([BLACK, GREEN]);
  material.dispose();
  surface.dispose();
});

describe('displacement', () => {
  let surface;
  beforeAll(async () => {
    surface = await shared.engine.loadSurface(shader('bend'));
  });
  const SUN = { direction: [1, 0, 1], illuminance: 2, shadowDistance: 10 };

  test.each([
    ['large triangles', square(), {}],
    ['small triangles', { ...grid(16), lod: false }, {}],
    ['blended surfaces', square(), { alphaMode: 'blend', opacity: 0.5 }],
    ['coated cut-outs', square(), { alphaMode: 'mask', clearcoat: 1, clearcoatRoughness: 0.6 }],
  ])('lights and shadows %s as if the mesh had that shape', async (_, mesh, options) => {
    const [moved, made] = [0, 1].map(() => createStage(shared.engine, { sun: SUN }));
    const place = { position: [0, 0, 1], scale: [-0.25, 0.5, 1] };
    const uniforms = { shift: [0.5, 0.25, 0], slope: 0.5 };
    const objects = [moved.add(mesh, { ...options, surface, uniforms }, place)];
    const positions = mesh.positions.map((value, at) => [value - 2, value + 0.5, -mesh.positions[at - 2] / 8][at % 3]);
    const normals = mesh.normals.map((value, at) => (at % 3 === 0 ? 0.125 : value));
    objects.push(made.add({ ...mesh, positions, normals }, options, place));
    for (const { add } of [moved, made]) add(square());
    const [seen, right] = [await moved.look('lit'), await made.look('lit')];
    expect([...seen.pixels]).toEqual(near([...right.pixels], 2));
    expect(seen(-0.5, 0.25)[0]).toBeLessThan(seen(-0.5, -0.75)[0] - 30);
    for (const { material } of objects) material.dispose();
  });

  test('reads a texture and vertex colours, keeps every triangle, and is picked', async () => {
    const { add, frame, flat, scene } = createStage(shared.engine);
    const sheet = grid(24);
    const colors = sheet.positions.map((_, at) => Number(at % 3 !== 1 || Math.abs(sheet.positions[at]) < 0.5));
    const textures = { heights: flat([128, 0, 0], 'linear') };
    const uniforms = { shift: [0.75, 0, 0], height: 1 };
    const object = add({ ...sheet, colors }, { surface, uniforms, textures });
    await frame();
    await frame();
    const hits = await Promise.all([1, 8].flatMap((y) => [2, 12].map((x) => shared.engine.pick(x, y))));
    expect(hits.map((hit) => hit?.object)).toEqual([object, object, undefined, object]);
    expect(hits[3].position[2]).toBeCloseTo(0.5, 2);
    expect(scene.raycast({ origin: [-0.7, 0, 5], direction: [0, 0, -1] }).distance).toBe(5);
    object.material.dispose();
  });

  test('goes as far as maxDisplacement, which frustum and occlusion culling allow for', async () => {
    const { add, frame } = createStage(shared.engine);
    add(square(), { baseColor: [0, 1, 0] }, { scale: [9, 9, 1] });
    const red = (shift, position) =>
      add(square(), { surface, baseColor: [1, 0, 0], uniforms: { shift } }, { position, scale: [0.25, 0.25, 0.25] });
    const objects = [red([-100, 0, 0], [4.5, 0, 1]), red([0, 0, 100], [-0.5, 0, -3])];
    const colors = async () => frame().then((at) => [at(0.5), at(-0.5)]);
    for (let count = 0; count < 2; count++) expect(await colors()).toEqual([GREEN, GREEN]);
    for (const { material } of objects) material.set({ maxDisplacement: 4 });
    for (let count = 0; count < 2; count++) expect(await colors()).toEqual([RED, RED]);
  });

  test('has motion vectors, from time, uniforms and the object', async () => {
    const { add, shot } = createStage(shared.engine);
    const options = { ...shot, deltaTime: 0.5, effects: { ...shot.effects, antiAliasing: true } };
    const motion = async () => (await motionIn(shared.engine, options))[0];
    const object = add(
      square(),
      { surface, uniforms: { velocity: [0.25, 0, 0] }, maxDisplacement: 2 },
      { scale: [2, 2, 2] },
    );
    expect(await motion()).toEqual(near([0, 0], 0.01));
    expect(await motion()).toEqual(near([-1, 0], 0.01));
    object.material.set({ uniforms: { shift: [0, 9, 0] } });
    object.material.set({ uniforms: { shift: [0, 0.25, 0] } });
    object.set({ position: [0, 0.125, 0] });
    expect(await motion()).toEqual(near([-1, 3], 0.01));
    expect(await motion()).toEqual(near([-1, 0], 0.01));
  });

  test('gives a cut-out the depth of its moved triangles, with no bias', async () => {
    const { add, shot } = createStage(shared.engine);
    const slanted = square({
      positions: square().positions.map((value, at, all) => (at % 3 === 2 ? 2 * all[at - 2] : value)),
    });
    const { material } = add(slanted, { surface, alphaMode: 'mask', uniforms: { shift: [0, 0, 0.25] } });
    const { depth } = (await shared.engine.render({ ...shot, view: 'depth', outputs: ['depth'] })).outputs;
    expect(depth[8 * 16 + 4]).toBeCloseTo(4.75 + 7 / 8, 5);
    material.dispose();
  });

  test("moves a sprite along the world's axes once it is turned, in every output", async () => {
    const { add, shot } = createStage(shared.engine);
    const place = { scale: [0.5, 0.5, 0.5], rotation: [0.5, 0.5, 0.5, 0.5] };
    const { material } = add(shared.engine.createSprite(), { surface }, place);
    const sense = async () =>
      (await shared.engine.frame({ ...shot, view: 'depth', outputs: ['depth', 'motion'] })).outputs;
    await sense();
    material.set({ uniforms: { shift: [0.5, 0, 0.25] } });
    const { depth, motion } = await sense();
    const [before, now] = [8 * 16 + 8, 8 * 16 + 12];
    expect(depth[before]).toBe(Number.POSITIVE_INFINITY);
    expect([depth[now], motion[now * 2], motion[now * 2 + 1]]).toEqual(near([4.75, 4, 0], 0.01));
    material.dispose();
  });

  test('cached shadows follow it, and hold it while it rests', async () => {
    const still = await load('still.glsl', ...SLIDING);
    const [cached, fresh] = [createYard(shared), createYard(shared)];
    for (const { solid } of [cached, fresh]) solid.set({ surface: still });
    for (let frame = 0; frame < FILLING_FRAMES; frame++) await cached.draw();
    expect(cached.casters()).toEqual([0, 0]);
    const before = await fresh.draw();
    for (const { solid } of [cached, fresh]) solid.set({ uniforms: { by: -1 } });
    const after = await fresh.draw();
    expect(after).not.toBe(before);
    for (let frame = 0; frame < FILLING_FRAMES; frame++) expect(await cached.draw()).toBe(after);

    cached.solid.set({ surface, uniforms: { velocity: [0.01, 0, 0] } });
    for (let frame = 0; frame < FILLING_FRAMES; frame++) await cached.draw();
    expect(cached.casters().every((count) => count > 0)).toBe(true);
  });
});
