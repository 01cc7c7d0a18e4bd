import { shapes } from 'frameplan';
import { expect, test } from 'vitest';
import { createStage, shareEngine, square, toSrgb } from '../support/flat-stage.js';
import { measure, WHITE_NITS, within } from '../support/photometer.js';

const shared = shareEngine();
const glowing = (nits) => ({ baseColor: [0, 0, 0], metallic: 1, emissive: [nits, nits, nits] });
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const reds = ({ pixels }) => [...pixels.filter((_, at) => at % 4 === 0)];

test('a moving object leaves no trail, even on a ground whose colours include its own', async () => {
  const stage = createStage(shared.engine);
  Object.assign(stage.shot, { size: [32, 32], effects: { ...stage.shot.effects, antiAliasing: true } });
  // Stripes one pixel high, so that clamping to a pixel's neighbours cannot hide a trail.
  const [stripe, bright] = [shared.engine.createMesh(square()), shared.engine.createMaterial(glowing(0.5))];
  for (let row = 0; row < 32; row += 2)
    stage.add(stripe, bright, { position: [0, (row + 0.5) / 16 - 1, 0], scale: [1, 1 / 32, 1] });
  const car = stage.add(stripe, bright, { scale: [0.25, 0.25, 1] });

  let nits;
  for (let frame = 0; frame < 14; frame++) {
    car.set({ position: [-0.75 + Math.max(frame - 5, 0) / 8, 0, 1] });
    nits = await measure(shared.engine, stage);
  }
  // It ends on columns 16 to 23 of rows 12 to 19. Half of the ground is lit, whatever the jitter.
  const column = (x) => mean([14, 15, 16, 17].map((y) => nits(x, y)));
  expect([6, 10, 12, 13, 20].map(column)).toEqual([0.25, 0.25, 0.25, 0.25, 0.5].map((nits) => within(nits, 0.1)));
});

test('a cut shows nothing of the frames before it', async () => {
  const stage = createStage(shared.engine, { environment: [0.5, 0.5, 0.5] });
  const ball = stage.add(shapes.sphere({ segments: 8 }), glowing(1));
  const lit = async (cut) => (await stage.frame({ view: 'lit', effects: {}, cut })).pixels;
  const first = await lit(false);
  ball.set({ position: [0.3, 0, 0] });
  await lit(false);
  ball.set({ position: [0, 0, 0] });
  expect(await lit(false)).not.toEqual(first);
  expect(await lit(true)).toEqual(first);
});

test('bloom spreads light and adds none', async () => {
  const stage = createStage(shared.engine);
  stage.add(square(), glowing(WHITE_NITS), { scale: [0.25, 0.25, 1] });
  const effects = { ...stage.shot.effects, bloom: { strength: 0.5 } };
  const bytes = reds(await shared.engine.render({ ...stage.shot, size: [64, 64], effects }));
  const linear = bytes.map((byte) => (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4));
  expect(mean(linear)).toEqual(within(1 / 16, 0.02));
  expect(bytes[32 * 64 + 43]).toBeGreaterThan(30);
});

test('dither shows a shade that lies between two bytes', async () => {
  const stage = createStage(shared.engine, { environment: [0.0105, 0.0105, 0.0105] });
  const effects = { ...stage.shot.effects, dither: true };
  const bytes = reds(await shared.engine.render({ ...stage.shot, size: [48, 48], effects }));
  expect(mean(bytes)).toBeCloseTo(toSrgb(0.0105 / WHITE_NITS), 1);
  expect(Math.max(...bytes) - Math.min(...bytes)).toBeLessThanOrEqual(3);
});

test('a misspelt or impossible effect is refused', async () => {
  const stage = createStage(shared.engine);
  for (const effects of [{ blom: true }, { bloom: { strenght: 1 } }, { shadows: { cascades: 5 } }, { rain: 3 }])
    await expect(stage.frame({ effects })).rejects.toMatchObject({ code: 'BAD_ARGUMENT' });
});
