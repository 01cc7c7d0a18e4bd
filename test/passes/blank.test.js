import { expect, test } from 'vitest';
import { failure } from '../support/common.js';
import { cubeScene, startEngine } from '../support/engine.js';

test('the stand-in for what is switched off is cleared once, by the first frame that does not fail', async () => {
  const { scene, frame } = cubeScene(await startEngine());
  const lit = { view: 'lit', effects: { shadows: false } };
  const clears = async () => 'blank' in (await (await frame(lit)).done).passMs;
  const broken = scene.addPass({ name: 'broken', after: 'lighting', declare: (graph) => graph.addPass({}) });
  await expect(frame(lit)).rejects.toEqual(failure('BAD_ARGUMENT'));
  broken.remove();
  expect([await clears(), await clears()]).toEqual([true, false]);
});
