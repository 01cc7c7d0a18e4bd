// Made-up timelines, since no real run can promise that a frame is not slow.
import { expect, test } from 'vitest';
import { SpikeDetector, WARM_UP_FRAMES } from '../../dist/engine/diagnostics/spike-detector.js';

function frameOf({ jobMs = 1, gpuMs = 1, waitMs = 0, overflowBytes = 0 }) {
  const instant = { start: 0, end: 0 };
  const pass = { name: 'pass', start: 0, end: gpuMs };
  return {
    freeze: instant,
    prepare: instant,
    fenceWait: { start: 0, end: waitMs, points: {} },
    dispatch: instant,
    jobs: [{ name: 'job', worker: 1, start: 0, end: jobMs }],
    batches: [{ queue: 'graphics', waits: [], run: { ...pass, ready: 0, passes: [pass] } }],
    presentCalls: [],
    overflowBytes,
  };
}

test.each([
  ['a steady slow frame', { gpuMs: 100 }, { gpuMs: 190 }, undefined],
  ['a tiny frame that triples', {}, { jobMs: 3 }, undefined],
  ['a slow job that the GPU hides', { gpuMs: 100 }, { gpuMs: 100, jobMs: 90 }, undefined],
  ['a steady overflow', { overflowBytes: 9 }, { overflowBytes: 9 }, undefined],
  ['a wait for two slots at once', { gpuMs: 100 }, { gpuMs: 100, waitMs: 220 }, undefined],
  ['a longer wait', { gpuMs: 100 }, { gpuMs: 100, waitMs: 320 }, 'CPU waiting on a fence'],
  ['a pass that more than doubles', { gpuMs: 100 }, { gpuMs: 201 }, 'GPU-bound'],
  ['the cost that grew, not the largest', { gpuMs: 100 }, { gpuMs: 210, jobMs: 150 }, 'worker imbalance'],
])('%s', (_, usual, next, category) => {
  const detector = new SpikeDetector();
  const examine = (costs) => detector.examine(frameOf(costs), () => [])?.category;
  for (let frame = 0; frame < WARM_UP_FRAMES; frame++) {
    expect(examine(frame === 2 ? { jobMs: 5000 } : usual)).toBeUndefined();
  }
  expect(examine(next)).toBe(category);
});
