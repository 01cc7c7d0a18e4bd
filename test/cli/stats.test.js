import { expect, test } from 'vitest';
import { FRAMES_KEPT, frameTimes, StatsCollector, withUpdate } from '../../dist/engine/cli/stats.js';
import { scalingTable, summaryTable } from '../../dist/engine/cli/tables.js';

const REPORT = {
  cpuMs: 2,
  slotWaitMs: 0,
  appThreadMs: 1,
  gpuMs: 4,
  drawCalls: 7,
  uploadedBytes: 0,
  overflowBytes: 0,
  perWorker: [],
  phaseMs: { cull: 0.5 },
  passMs: {},
  visibleLights: 0,
  transientBytes: 0,
  transientSavedBytes: 0,
};

const repeated = (cycle, length) => Array.from({ length }, (_, at) => cycle[at % cycle.length]);

/** Each frame uses three times its wall time of the processor. */
function summarize(frameMs, { workers = 1, report = REPORT } = {}) {
  let processorMs = 500;
  const collector = new StatsCollector(() => processorMs);
  for (const ms of frameMs) {
    processorMs += 3 * ms;
    collector.add(report, ms);
  }
  const engine = { info: { adapter: 'card', backend: 'vulkan' }, workers, loop: { framesInFlight: 2 } };
  return collector.summarize(engine, { objectCount: 1, lightCount: 0 }, [4, 4]);
}

test.each([[[1, 9]], [[1, 1, 13]], [[1, 1, 1, 17]]])(
  'frames in bursts of %j have a p50 of their throughput',
  (cycle) => {
    expect(frameTimes(repeated(cycle, 120))).toEqual({ p50: 5, p99: cycle.at(-1), mean: 5 });
  },
);

test('a hitch shows in full in p99, and leaves p50 alone', () => {
  expect(frameTimes(repeated([4], 50).with(20, 54))).toEqual({ p50: 4, p99: 54, mean: 5 });
});

test('a run that is shorter than a stretch has its mean as p50', () => {
  expect(frameTimes([1, 2, 9])).toEqual({ p50: 4, p99: 9, mean: 4 });
  expect(frameTimes([])).toEqual({ p50: 0, p99: 0, mean: 0 });
});

test('the warm-up is in neither the wall time nor the processor time', () => {
  expect(summarize([...repeated([100], 12), ...repeated([2, 8], 24)])).toMatchObject({
    frameMs: { p50: 5, p99: 8, mean: 5 },
    processorMs: 15,
  });
});

test('a long run keeps its last frames', () => {
  const stats = summarize([...repeated([100], 7), ...repeated([2, 8], FRAMES_KEPT)]);
  expect(stats).toMatchObject({ frames: FRAMES_KEPT + 7, frameMs: { p50: 5, p99: 8, mean: 5 }, processorMs: 15 });
});

test('the summary leads with the frame time', () => {
  expect(
    summaryTable(summarize([5]))
      .split('\n')
      .slice(3, 7),
  ).toEqual([
    'frame      5.00 ms (p99 5.00), 200.0 fps',
    'CPU path   2.00 ms (p99 2.00)',
    'GPU        4.00 ms (p99 4.00)',
    'processor  15.00 ms on all threads',
  ]);
});

test("a sweep's speed-up is that of the frame rate, and the app's update counts towards the limit", () => {
  const runs = [summarize([10], { report: withUpdate(REPORT, 8) }), summarize([4], { workers: 8 })];
  const lines = scalingTable(runs).split('\n').slice(3, 6);
  expect(lines.map((line) => line.trim().replace(/ {2,}/g, '|'))).toEqual([
    'workers|frame p50|frame p99|fps|speed-up|CPU path|GPU|processor|app|cull|draws|limit',
    '1|10.00|10.00|100.0|1.00x|10.00|4.00|30.00|9.00|0.50|7|CPU',
    '8|4.00|4.00|250.0|2.50x|2.00|4.00|12.00|1.00|0.50|7|GPU',
  ]);
});
