import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createEngine, createImage, shapes, use } from 'frameplan';
import { expect, onTestFinished, test } from 'vitest';
import { failure } from '../support/common.js';
import { job } from '../support/engine.js';
import { createStage, near, shareEngine, square, toSrgb } from '../support/flat-stage.js';

const shared = shareEngine();

/** A pipeline that stores `expression`, which is on line 7 of its file. */
function compile(expression) {
  const folder = mkdtempSync(join(tmpdir(), 'my pass '));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'mine.glsl');
  const source = `#include <frameplan/pass.glsl>
    layout(local_size_x = 8, local_size_y = 8) in;
    uniform texture2D color;
    layout(rgba16f) uniform writeonly image2D result;
    void main() {
      ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
      imageStore(result, pixel, vec4(${expression}, 1.0));
    }`;
  writeFileSync(path, source);
  return shared.engine.createPipeline({ name: 'mine', compute: pathToFileURL(path) });
}

async function addFilter({ scene }, place, expression, queue = undefined) {
  const pipeline = await compile(expression);
  const declare = (graph) => {
    const color = use.read(graph.color);
    const uses = { ...graph.view, ...graph.gBuffer, color, result: use.write(graph.replaceColor()) };
    graph.addDispatch({ name: 'filter', pipeline, threads: graph.size, uses, queue });
  };
  return scene.addPass({ name: 'filter', ...place, declare });
}

test('passes run beside the built-in pass that they name, in order, until they are removed', async () => {
  const stage = createStage(shared.engine);
  const called = [];
  const places = ['before tone map', 'after tone map', 'before lighting', 'after anti-aliasing', 'after G-buffer'];
  const [first] = [...places, 'before G-buffer', 'after G-buffer'].map((name, index) => {
    const [, side, neighbour] = /(\w+) (.*)/.exec(name);
    return stage.scene.addPass({ name, [side]: neighbour, declare: () => called.push(index) });
  });
  await stage.frame({ view: 'lit' });
  expect(called.splice(0)).toEqual([5, 4, 6, 2, 3, 0, 1]);
  first.remove();
  await stage.frame({ view: 'lit' });
  expect(called).toEqual([5, 4, 6, 2, 3, 1]);
});

test('colour is linear before the tone map and sRGB after it, on either queue', async () => {
  const stage = createStage(shared.engine);
  stage.add(square(), { baseColor: [0.8, 0.4, 0], unlit: true });
  const halve = 'texelFetch(color, pixel, 0).rgb * 0.5';
  await addFilter(stage, { after: 'tone map' }, halve);
  await addFilter(stage, { after: 'lighting' }, halve, 'compute');
  expect((await stage.look('lit'))()).toEqual(near([0.4, 0.2, 0].map((part) => toSrgb(part) / 2)));
});

test('the accessors give the surface, its place in the world and its distance', async () => {
  const stage = createStage(shared.engine);
  Object.assign(stage.camera, { position: [5000, 0, 5], lookAt: [5000, 0, 0] });
  stage.add(square(), { roughness: 0.6 }, { position: [5001, 0, 1] });
  const values = 'vec3(loadPosition(pixel).x - 5000.0, loadDistance(pixel) / 10.0, loadSurface(pixel).roughness)';
  await addFilter(stage, { after: 'tone map' }, `isBackground(pixel) ? vec3(1.0) : ${values}`);
  const picture = await stage.look('lit');
  expect([picture(0.55), picture(-0.5)]).toEqual([near([0.5625, 0.4, 0.6].map((part) => part * 255)), [255, 255, 255]]);
});

test("a shader error gives the user's file and line", async () => {
  await expect(compile('missing')).rejects.toMatchObject({
    code: 'SHADER_FAILED',
    message: expect.stringMatching(/my pass .*mine\.glsl:7: .*missing/),
  });
});

test('a bad place is refused, and a pass that fails harms no later frame', async () => {
  const stage = createStage(shared.engine, { background: [0, 1, 0] });
  const refused = { code: 'BAD_ARGUMENT' };
  for (const place of [{}, { after: 'lightning' }, { after: 'lighting', before: 'tone map' }])
    expect(() => stage.scene.addPass({ name: 'lost', declare() {}, ...place })).toThrow(
      expect.objectContaining(refused),
    );

  const early = stage.scene.addPass({ name: 'early', before: 'lighting', declare: (graph) => graph.color });
  await expect(stage.frame({ view: 'lit', effects: {} })).rejects.toMatchObject(refused);
  await expect(stage.look('lit', { effects: {} })).rejects.toMatchObject(refused);
  early.remove();
  const mistake = new RangeError('mine');
  function declare() {
    throw mistake;
  }
  const throwing = stage.scene.addPass({ name: 'outline', after: 'lighting', declare });
  await expect(stage.frame({ view: 'lit' })).rejects.toBe(mistake);
  expect(mistake.stack).toMatch(/scene-passes\.test\.js.*in pass "outline"$/s);
  throwing.remove();
  expect((await stage.frame({ view: 'lit', effects: {} }))()).toEqual([0, 255, 0]);
});

test('a mistake in a pass is named, and harms no later frame', async () => {
  const { engine } = shared;
  const stage = createStage(engine, { background: [0, 1, 0] });
  const compute = new URL('../support/shaders/fill.comp.glsl', import.meta.url);
  const compiling = engine.createPipeline({ name: 'fill', compute });
  const dispatch = { name: 'fill', pipeline: await compiling, threads: [1], uses: {} };
  const buffer = engine.createBuffer('mine', new Uint32Array(4));
  const texture = stage.flat([0, 0, 0]);
  const filling = { ...dispatch, constants: { color: [0, 0, 0, 0] } };
  const mistakes = [
    [(graph) => graph.addDispatch(dispatch), /"fill" gives no value for the constant/],
    [(graph) => graph.addDispatch({ ...dispatch, pipeline: compiling }), /is a promise/],
    [(graph) => graph.addDispatch({ ...dispatch, threads: 1 }), /array of threads/],
    [(graph) => graph.addDispatch({ ...dispatch, queue: 'async' }), /queue among .* not async/],
    [(graph) => graph.addDispatch({ ...dispatch, uses: undefined }), /needs `uses`/],
    [(graph) => graph.addDispatch({ ...dispatch, uses: { buffer } }), /how it uses "buffer"/],
    [(graph) => graph.addDispatch({ ...filling, uses: { map: use.write(texture) } }), /writes a material's texture/],
    [(graph) => graph.addPass({ name: 'mine', module: './mine.js', uses: {} }), /URL of a file, not '.\/mine.js'/],
    [(graph) => graph.addPass({ name: 'mine', record() {}, uses: {} }), /no "record"; it has name, module/],
    [(graph) => graph.createTexture({ name: 'mine', format: 'rgba8' }), /one of r8unorm.* not rgba8/],
    [async () => {}, /async function/],
    [undefined, /needs a function/],
  ];
  for (const [declare, message] of mistakes)
    await expect(engine.runPasses(declare)).rejects.toEqual(failure('BAD_ARGUMENT', message));
  expect((await stage.frame({ view: 'lit' }))()).toEqual([0, 255, 0]);
});

test('a misspelt or missing option, a value out of range, a missing await and a path for a URL are refused by name', async () => {
  const { engine } = shared;
  const { scene, camera, shot } = createStage(engine);
  const group = scene.createGroup();
  const mesh = engine.createMesh(square());
  const loading = engine.createOverlay();
  const overlay = await loading;
  const mistakes = [
    [() => createEngine({ worker: 1 }), /no "worker"; it has workers/],
    [() => createEngine({ workers: '2' }), /not '2'/],
    [() => engine.frame({ ...shot, readBack: true }), /no "readBack"/],
    [() => engine.frame({ ...shot, overlay: loading }), /overlay is a promise/],
    [() => engine.render({ ...shot, bloom: false }), /no "bloom"/],
    [() => engine.render(scene, camera), /takes { scene, camera, size }/],
    [() => engine.createOverlay({ font: 'a.ttf' }), /no "font"/],
    [() => engine.createPipeline({ name: 'mine', shader: import.meta.url }), /no "shader"/],
    [
      () => engine.createPipeline({ name: 'mine', compute: 'C:\\mine.glsl' }),
      /compute shader of "mine" must be the URL/,
    ],
    [() => engine.loadSurface('mine.glsl'), /URL of a file/],
    [() => engine.createBuffer('mine', [1, 2]), /typed array/],
    [() => engine.destroy(mesh), /buffer or a pipeline/],
    [() => scene.add(mesh), /takes { mesh, material }/],
    [() => scene.addCamera({ target: [0, 0, 0] }), /no "target"; it has parent, position, lookAt/],
    [() => scene.addCamera({ position: { x: 0, y: 0, z: 1 } }), /position must be 3/],
    [() => scene.set({ sun: { direction: [0, 1, 0], intensity: 3 } }), /sun has no "intensity"/],
    [() => scene.createGroup({ mesh }), /group has no "mesh"/],
    [() => scene.createGroup(loading), /is a promise/],
    [() => group.addSystem(import.meta.url, { write: ['position'] }), /no "write"/],
    [() => group.addSystem(() => {}), /URL of a file, not a function/],
    [() => group.read('position'), /array of columns/],
    [() => createEngine(4), /takes an object, not 4/],
    [() => createImage(), /takes an object/],
    [() => createImage({ width: 1, height: 1, data: new Uint8Array(4) }), /no "data"/],
    [() => createImage({ width: 60_000, height: 60_000, pixels: new Uint8Array(4) }), /from 1 to 16384, not 60000/],
    [() => engine.frame({ ...shot, size: [1, 16_385] }), /height in size .* from 1 to 16384/],
    [() => engine.setWorkers(65), /from 1 to 64/],
    [() => engine.createAtlas(), /takes an object/],
    [() => scene.addLight(), /a light takes an object, not undefined/],
    [() => scene.addLight({ type: 'point', intensity: 0 }).set(), /a light takes an object/],
    [() => scene.add(null), /takes an object, not null/],
    [() => scene.set(), /takes an object/],
    [() => scene.addPass(), /takes an object/],
    [() => engine.frame({ ...shot, deltaTime: -1 }), /deltaTime must not be negative/],
    [() => engine.createMaterial({ baseColor: [255, 0, 0] }), /baseColor must be from 0 to 1, but is 255,0,0/],
    [() => engine.createMaterial({ roughness: 50 }), /roughness must be from 0 to 1/],
    [() => engine.createMaterial({ emissive: [9, -1, 0] }), /emissive must not be negative/],
    [() => scene.set({ background: [255, 0, 0] }), /background must be from 0 to 1/],
    [() => overlay.rect(0, 0, 1, 1, { color: [255, 0, 0] }), /color must be from 0 to 1/],
    [() => shapes.sphere(2), /takes an object, not 2/],
    [() => shapes.box({ width: 2 }), /no "width"; it has size/],
    [() => overlay.text('a', 0, 0, { fontSize: 9 }), /no "fontSize"/],
    [() => overlay.line([0, 0, 0], [1, 1, 1], [1, 0, 0]), /takes an object/],
  ];
  for (const [mistake, message] of mistakes)
    await expect((async () => mistake())()).rejects.toEqual(failure('BAD_ARGUMENT', message));

  group.spawn({ mesh });
  group.addSystem(job('drift'), { writes: ['position'] });
  await expect(engine.frame({ ...shot, view: 'albedo' })).rejects.toEqual(
    failure('UNDECLARED_ACCESS', /column "velocity"/),
  );
});
