import { expect, test } from 'vitest';
import { ratios } from './ratios.js';

const row = (contestant, way, workers, frameMs, cpuMs, more) => ({
  bench: 'meshes',
  count: 1000,
  contestant,
  way,
  workers,
  frameMs: { p50: frameMs },
  cpuMs: { p50: cpuMs },
  ...more,
});
const OURS = [row('frameplan', undefined, 8, 2, 1), row('frameplan', undefined, 1, 5, 4)];

test("a ratio is against the peer's best way by that figure, on the same work", () => {
  const peers = [
    row('three', 'batched', 1, 12, 2),
    row('three', 'instanced', 1, 6, 4),
    row('three', 'instanced', 1, 1, 1, { count: 10 }),
  ];
  expect(ratios([...OURS, ...peers])).toEqual([
    'meshes 1,000, on 8: 3.00 times the frame rate of three instanced, and 0.50 times the CPU path of three batched',
  ]);
});

test('C++ meets frameplan on as many threads', () => {
  expect(ratios([...OURS, row('cpp', undefined, 1, 4, 2), row('cpp', undefined, 8, 1, 0.8)])).toEqual([
    'meshes 1,000, on 8: 0.50 times the frame rate of cpp, and 1.25 times the CPU path of the same',
    'meshes 1,000, on 1: 0.80 times the frame rate of cpp, and 2.00 times the CPU path of the same',
  ]);
});

test('a peer gives no ratio if one of its ways failed', () => {
  const peers = [row('three', 'batched', 1, 12, 2), row('three', 'instanced', 1, 0, 0, { failure: 'no shadows' })];
  expect(ratios([...OURS, ...peers])).toEqual(['meshes 1,000, on 8: no ratio to three, which failed']);
});

test("the app thread's part meets the scene graph's", () => {
  const ours = row('frameplan', undefined, 8, 2, 1, { sceneGraphMs: { p50: 0.9 }, setMs: { p50: 0.4 } });
  expect(ratios([ours, row('three', 'graph', 1, 6, 4, { sceneGraphMs: { p50: 1.2 } })])[1]).toBe(
    "meshes 1,000, on 8: the app thread takes 0.90 ms (0.40 in set), 0.75 times the 1.20 ms of three's scene graph",
  );
});

test('a large city meets the small one in the same shot, on as many workers', () => {
  const city = (count, shot, workers, p50, p99) =>
    row('frameplan', undefined, workers, 0, 0, { bench: 'city', count, shot, frameMs: { p50, p99 } });
  const rows = [
    city(200, 'street', 1, 8, 8),
    city(200, 'aerial', 8, 2, 2),
    city(200, 'street', 8, 4, 5),
    city(2000, 'street', 8, 6, 12),
    { ...city(2000, 'aerial', 8), failure: 'too dark' },
  ];
  expect(ratios(rows).slice(2)).toEqual([
    'city 200 street, on 8: p99 is 1.25 times p50',
    'city 2,000 street, on 8: p99 is 2.00 times p50, and a frame takes 1.50 times as long as in city 200 street',
  ]);
});
