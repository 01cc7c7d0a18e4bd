import { EventEmitter, once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createEngine, use } from 'frameplan';
import { afterAll, expect, test } from 'vitest';
import { createStage, shareEngine } from '../support/flat-stage.js';

const folder = mkdtempSync(join(tmpdir(), 'frameplan-watched-'));
const events = new EventEmitter();
const mistakes = [];
const shared = shareEngine({
  watch: {
    onReload: (file) => events.emit('saved', file),
    onError(error) {
      mistakes.push(error.message);
      events.emit('saved');
    },
  },
});
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, text) {
  writeFileSync(join(folder, name), text);
  return pathToFileURL(join(folder, name));
}

/** Resolves when the engine has taken the file, or has refused it. */
async function save(name, text) {
  write(name, text);
  return (await once(events, 'saved'))[0];
}

/** Saves a mistake, and returns what `run` then gives. The mistake must be reported once. */
async function survive(name, text, run, message) {
  await save(name, text);
  const result = await run();
  while (mistakes.length === 0) await once(events, 'saved');
  expect(mistakes.splice(0)).toEqual([expect.stringMatching(message)]);
  return result;
}

/** The red byte that a pass writes. */
async function redOf(addPass) {
  let picture;
  await shared.engine.runPasses((graph) => {
    const target = graph.createTexture({ name: 'out', format: 'rgba8unorm', width: 1, height: 1, usage: ['storage'] });
    addPass(graph, { name: 'paint', uses: { picture: use.write(target) } });
    picture = graph.readTexture(target);
  });
  return (await picture).pixels[0];
}

const painter = (head, red) => `layout(local_size_x = 1) in;
layout(rgba8) uniform writeonly image2D picture;
${head}
void main() { imageStore(picture, ivec2(0), vec4(${red} / 255.0)); }`;

test('a pipeline follows its includes, and outlives mistakes', async () => {
  write('red.glsl', 'float red() { return 10.0; }');
  const compute = write('paint.glsl', painter('#include "red.glsl"', 'red()'));
  const pipeline = await shared.engine.createPipeline({ name: 'paint', compute });
  const run = () => redOf((graph, pass) => graph.addDispatch({ ...pass, pipeline, threads: [1] }));
  expect(await run()).toBe(10);
  expect(await save('red.glsl', 'float red() { return 20.0; }')).toBe(join(folder, 'red.glsl'));
  expect(await run()).toBe(20);

  const needsTexture = 'uniform texture2D absent; float red() { return texelFetch(absent, ivec2(0), 0).r; }';
  const needsConstant = 'layout(push_constant) uniform C { float unset; }; float red() { return unset; }';
  expect(await survive('red.glsl', 'float red() { return oops; }', run, /red\.glsl:1.*oops/)).toBe(20);
  expect(await survive('red.glsl', needsTexture, run, /"absent"/)).toBe(20);
  expect(await survive('red.glsl', needsConstant, run, /"unset"/)).toBe(20);
  for (const red of [30, 40, 50]) await save('red.glsl', `float red() { return ${red}.0; }`);
  expect(await run()).toBe(50);
  shared.engine.destroy(pipeline);
  await expect(run()).rejects.toMatchObject({ code: 'STALE_HANDLE' });
});

test("a pass's module reloads, and one that throws halfway leaves no commands behind", async () => {
  const compute = write('constant.glsl', painter('layout(push_constant) uniform C { float red; };', 'red'));
  const pipeline = await shared.engine.createPipeline({ name: 'constant', compute });
  const recorder = (red, ending = '') => `export default function ({ commands, resources, params }) {
    commands.setPipeline(params.pipeline);
    commands.bind(resources);
    commands.setConstants({ red: ${red} });
    commands.dispatch(1);
    ${ending}
  }`;
  const module = write('record.mjs', recorder(10));
  const run = () => redOf((graph, pass) => graph.addPass({ ...pass, module, params: { pipeline } }));
  expect(await run()).toBe(10);
  await save('record.mjs', recorder(20));
  expect(await run()).toBe(20);
  expect(await survive('record.mjs', recorder(30, 'oops();'), run, /pass "paint".*oops is not defined/)).toBe(20);
  expect(await run()).toBe(20);
});

test('a system follows its imports, and new workers get the last good version', async () => {
  const { scene, frame } = createStage(shared.engine);
  const group = scene.createGroup({ columns: { total: 'float' } });
  group.spawn();
  write('step.mjs', 'export const step = 1;');
  const system = "import { step } from './step.mjs'; export default ({ columns }) => { columns.total[0] += step; };";
  group.addSystem(write('count.mjs', system), { writes: ['total'] });
  const run = () => frame().then(async () => (await group.read(['total'])).total[0]);
  expect(await run()).toBe(1);
  await save('step.mjs', 'export const step = 10;');
  expect(await run()).toBe(11);
  // No frame runs the first of these two mistakes.
  await save('step.mjs', 'export const stop = 100;');
  expect(await survive('step.mjs', 'export const step = ;', run, /count\.mjs.*Unexpected token/)).toBe(21);
  await shared.engine.setWorkers(1);
  expect(await run()).toBe(31);
  expect(mistakes).toEqual([]);
});

test.each([['yes'], [{ onEror() {} }], [{ onError: true }]])('watch refuses %j', async (watch) => {
  await expect(createEngine({ watch })).rejects.toMatchObject({ code: 'BAD_ARGUMENT' });
});
