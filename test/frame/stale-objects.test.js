// A pass that is given a destroyed object, or another engine's, costs its own frame and no more.
import { use } from 'frameplan';
import { expect, test } from 'vitest';
import { failure } from '../support/common.js';
import { cubeScene, job, startEngine } from '../support/engine.js';
import { quadDesc } from '../support/shapes.js';

const module = new URL(job('stripes'));
const compute = new URL('../../dist/engine/renderer/passes/custom/copy.comp.glsl', import.meta.url);

const makeObjects = async (engine) => ({
  corners: engine.createBuffer('corners', Float32Array.of(-1, -1, 3, -1, -1, 3)),
  quad: await engine.createPipeline({ ...quadDesc, name: 'quad' }),
  copy: await engine.createPipeline({ name: 'copy', compute, defines: { FORMAT: 'rgba8' } }),
});

/** Each way to hand an object to a pass, with the name of that object. */
const passesOf = ({ corners, quad, copy }) => [
  ['corners', (graph) => graph.addPass({ name: 'mine', module, keep: true, uses: { it: use.geometry(corners) } })],
  ['quad', (graph) => graph.addPass({ name: 'mine', module, keep: true, uses: {}, params: { all: [{ quad }] } })],
  ['copy', (graph) => graph.addDispatch({ name: 'mine', pipeline: copy, threads: [1], keep: true, uses: {} })],
];

test("a pass is refused by name for an object that is destroyed or another engine's, and later frames are right", async () => {
  const [engine, stranger] = await Promise.all([startEngine({ workers: 1 }), startEngine({ workers: 1 })]);
  const [own, foreign] = await Promise.all([makeObjects(engine), makeObjects(stranger)]);
  const { scene, frame, centre } = cubeScene(engine);
  const refusal = (name, why) => failure('STALE_HANDLE', new RegExp(`pass "mine" uses "${name}", which ${why}`));

  // This frame has not completed when the passes are declared, so the objects' handles are still good.
  const earlier = centre();
  for (const object of Object.values(own)) engine.destroy(object);
  await Promise.all(
    passesOf(own).map(([name, pass]) => expect(engine.runPasses(pass)).rejects.toEqual(refusal(name, 'has been'))),
  );
  expect(await earlier).toEqual([255, 255, 255]);

  for (const [objects, why] of [
    [own, 'has been destroyed'],
    [foreign, 'was not made by this engine'],
  ]) {
    for (const [name, declare] of passesOf(objects)) {
      await expect(engine.runPasses(declare)).rejects.toEqual(refusal(name, why));
      const pass = scene.addPass({ name: 'mine', before: 'G-buffer', declare });
      await expect(frame({ view: 'lit' })).rejects.toEqual(refusal(name, why));
      pass.remove();
    }
  }
  expect(await centre()).toEqual([255, 255, 255]);
});
