import { expect, test } from 'vitest';
import { shareEngine } from '../support/flat-stage.js';
import { filledYard } from './shadow-yard.js';

const shared = shareEngine();

test('a still scene draws no caster, and a moving object is the only one that is drawn, over the same shadows', async () => {
  const yard = await filledYard(shared);
  expect(yard.casters()).toEqual([0, 0]);
  for (let frame = 0; frame < 8; frame++) {
    yard.ball.set(yard.ball.row, { position: [0, 1 + frame / 100, 0] });
    await yard.draw();
  }
  const [sun, spots] = yard.casters();
  expect([sun === 1 || sun === 2, spots]).toEqual([true, 2]);
  expect(await yard.draw()).toBe(await yard.draw({ cut: true }));
});
