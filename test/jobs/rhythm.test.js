import { expect, test } from 'vitest';
import { Rhythm } from '../../dist/engine/jobs/rhythm.js';

/** Each frame keeps the worker busy for 2 ms. */
function lookAfterCallsAt(...calls) {
  const rhythm = new Rhythm();
  for (const [index, at] of calls.entries()) rhythm.called((calls[index - 1] ?? -100) + 2, at);
  return rhythm.nextCall(calls.at(-1) + 2);
}

test('a worker looks for a steady call shortly before and after it is due', () => {
  const { from, until } = lookAfterCallsAt(0, 10, 20.25);
  expect(from).toBeCloseTo(30.1);
  expect(until).toBeCloseTo(30.9);
});

test('a worker looks at once if its last call came soon', () => {
  expect(lookAfterCallsAt(0, 2.5)).toEqual({ from: 4.5, until: 5.5 });
});

test.each([[[0]], [[0, 10]], [[0, 10, 21]], [[0, 10, 20, 60]]])('a worker only sleeps after calls at %j', (calls) => {
  expect(lookAfterCallsAt(...calls)).toBeUndefined();
});
