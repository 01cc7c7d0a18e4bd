import { shapes } from 'frameplan';
import { expect, test } from 'vitest';
import { shareEngine } from '../support/flat-stage.js';
import { createYard, FILLING_FRAMES, filledYard } from './shadow-yard.js';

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

test("a point light's faces and the sky's maps are kept too, and what moves under a roof is left out unseen", async () => {
  const yard = createYard(shared);
  yard.scene.addLight({ type: 'point', position: [0.5, 3.5, 0.5], intensity: 20, range: 9 });
  const mesh = shared.engine.createMesh(shapes.box({ size: [3, 0.1, 3] }));
  yard.spawn({ mesh, position: [0, 2, 0] });
  const effects = { ...yard.effects, pointShadows: { count: 2, size: 64 }, skyOcclusion: { distance: 12, size: 64 } };
  for (let frame = 0; frame < 3 * FILLING_FRAMES; frame++) await yard.draw({ effects });
  expect(yard.casters('lamps', 'sky')).toEqual([0, 0]);
  // It comes out from under the roof.
  for (const x of [0, 1.5, 2]) {
    yard.ball.set(yard.ball.row, { position: [x, 1, 0] });
    const kept = await yard.draw({ effects });
    expect(kept).toBe(await yard.still({ effects }));
  }
}, 180_000);
