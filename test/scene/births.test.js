import { expect, test } from 'vitest';
import { Births } from '../../dist/engine/scene/effects/births.js';

const AXES = [1, 0, 0, 0, 1, 0, 0, 0, 1];
const at = (x) => ({ position: [x, 0, 0], axes: AXES });

/** Each living particle's id, age and place of birth. */
const particlesOf = ({ runs, time }) =>
  runs.flatMap(({ count, id, bornAt, interval, position, step }) =>
    Array.from({ length: count }, (_, n) => [id + n, time - bornAt - n * interval, position[0] + n * step[0]]),
  );

test.each([1, 7, 60, 240])('%i steps give the same particles, spread along the way that the emitter went', (steps) => {
  const [births, style, seconds] = [new Births(), { lifetime: 0.5 }, 2.03 / steps];
  for (let step = 0; step < steps; step++)
    births.advance(style, 10, at(3 * step * seconds), at(3 * (step + 1) * seconds), seconds);
  const expected = [16, 17, 18, 19, 20].map((n) => [n - 1, expect.closeTo(2.03 - n / 10), expect.closeTo(0.3 * n)]);
  expect(particlesOf(births)).toEqual(expected);
});

test('an emitter at rest keeps one run, and forgets a burst once it has died', () => {
  const [births, style] = [new Births(), { lifetime: 1 }];
  births.burst(style, at(5), 3);
  for (let step = 0; step < 63; step++) births.advance(style, 128, at(0), at(0), 1 / 64);
  expect([births.runs.length, births.burstCount]).toEqual([2, 3]);
  for (let step = 0; step < 1000; step++) births.advance(style, 128, at(0), at(0), 1 / 64);
  expect([births.runs.map(({ count }) => count), births.burstCount]).toEqual([[128], 0]);
});

test('a pause in the rate leaves a gap', () => {
  const [births, style] = [new Births(), { lifetime: 10 }];
  for (const rate of [2, 0, 2]) births.advance(style, rate, at(0), at(0), 1);
  expect(particlesOf(births).map(([, age]) => age)).toEqual([2.5, 2, 0.5, 0]);
});
