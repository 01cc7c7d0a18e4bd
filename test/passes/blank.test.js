import { expect, test } from 'vitest';
import { failure } from '../support/common.js';
import { cubeScene, startEngine } from '../support/engine.js';
import { watchPlans } from '../support/passes.js';

test('the stand-in for what is switched off is cleared once, by the first frame, even if that fails', async () => {
  const engine = await startEngine();
  const { scene, frame } = cubeScene(engine);
  const lit = { view: 'lit', effects: { shadows: false } };
  const clears = async () => 'clear' in (await (await frame(lit)).done).passMs;
  const broken = scene.addPass({ name: 'broken', after: 'lighting', declare: (graph) => graph.addPass({}) });
  const plans = watchPlans(engine);
  await expect(frame(lit)).rejects.toEqual(failure('BAD_ARGUMENT'));
  broken.remove();
  expect(plans[0].tasks.map(({ name }) => name)).toContain('clear');
  expect(await clears()).toBe(false);
});
