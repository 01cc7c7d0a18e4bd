// Each cause is real, and dwarfs both the usual frame and whatever a busy machine adds to it.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { formatDiagnosis } from '../../dist/engine/diagnostics/diagnosis-text.js';
import { DIAGNOSES_KEPT, FRAMES_KEPT } from '../../dist/engine/diagnostics/flight-recorder.js';
import { Fence } from '../../dist/engine/gpu/fence.js';
import { job } from '../support/engine.js';
import { overflow, recordedLoop } from './recorded-loop.js';

const CAUSE_MS = 800;

/** Doubles the work until it is a large enough cause on this GPU. */
async function slowFrameOf(run) {
  for (let groups = 16; ; groups *= 2) {
    const frame = await run(undefined, groups);
    if (frame.report.passMs.churn > CAUSE_MS / 2) return frame;
  }
}

test('one slow chunk is worker imbalance', async () => {
  const { run, diagnosisOf } = await recordedLoop();
  const slow = { name: 'straggler', module: job('dawdle'), chunks: 4, params: { ms: CAUSE_MS } };
  expect(diagnosisOf(await run((frame) => frame.addJob(slow)))).toMatchObject({
    category: 'worker imbalance',
    cpu: { slowestJob: { name: 'straggler', thread: expect.stringMatching(/^worker \d+$/) } },
    hypothesis: expect.stringContaining('One job, "straggler"'),
  });
});

test('a held queue makes graphics wait, and then the CPU, in the frame that needs the same slot', async () => {
  const { loop, start, diagnosisOf } = await recordedLoop({ framesInFlight: 2, queue: 'compute' });
  const gate = Fence.create(loop.device.handle, 'gate');
  const gated = await start((frame) => frame.gate('churn', gate.at(1)));
  await start();
  const blocked = start();
  await sleep(CAUSE_MS);
  gate.signal(1);
  await (await blocked).done;

  expect(diagnosisOf(gated)).toMatchObject({
    category: 'a queue waiting on a queue',
    gpu: { graphicsWaitedFor: { fence: 'compute', value: gated.number + 1 } },
  });
  expect(diagnosisOf(await blocked)).toMatchObject({
    category: 'CPU waiting on a fence',
    hypothesis: expect.stringContaining(`by frame ${gated.number}, until graphics fence ${gated.number + 1},`),
  });
});

test('a slow compute pass makes graphics wait, and the record names what it waited to read', async () => {
  const { run, diagnosisOf } = await recordedLoop({ queue: 'compute' });
  const slow = await slowFrameOf(run);
  expect(diagnosisOf(slow)).toMatchObject({
    category: 'a queue waiting on a queue',
    gpu: { graphicsWaitedFor: { fence: 'compute', value: slow.number + 1 } },
    resource: {
      name: 'result',
      lastWriter: '"churn" on the compute queue',
      firstReader: '"read" on the graphics queue',
    },
  });
});

test('the same pass on the graphics queue is GPU-bound', async () => {
  const { run, diagnosisOf } = await recordedLoop();
  expect(diagnosisOf(await slowFrameOf(run))).toMatchObject({
    category: 'GPU-bound',
    gpu: { graphicsWaitedFor: null },
    hypothesis: expect.stringContaining('The pass "churn"'),
  });
});

test('an upload that the ring cannot hold is an overflow, and one that it can hold is not', async () => {
  const small = await recordedLoop({ uploadRingMiB: 1 });
  expect(small.diagnosisOf(await small.run(overflow))).toMatchObject({
    category: 'upload ring overflow',
    hypothesis: expect.stringContaining('3.0 MiB'),
  });
  const large = await recordedLoop({ uploadRingMiB: 4 });
  expect(large.diagnosisOf(await large.run(overflow))?.category).not.toBe('upload ring overflow');
});

test('a long run keeps its last frames, and its last diagnoses with their frames', async () => {
  const { loop, recorder, start } = await recordedLoop({ uploadRingMiB: 1 });
  for (let count = 0; count < 4 * DIAGNOSES_KEPT + FRAMES_KEPT; count++) {
    await start((frame) => count < 4 * DIAGNOSES_KEPT && count % 3 === 0 && overflow(frame));
  }
  await loop.flush();

  expect(recorder.diagnosisCount).toBeGreaterThan(DIAGNOSES_KEPT);
  expect(recorder.diagnoses).toHaveLength(DIAGNOSES_KEPT);
  const last = Array.from({ length: FRAMES_KEPT }, (_, age) => loop.frameNumber - 1 - age);
  const expected = new Set([...last, ...recorder.diagnoses.map(({ frame }) => frame)]);
  expect(new Set(recorder.frames.map(({ number }) => number))).toEqual(expected);
  const oldestSample = Math.min(...recorder.samples.map(({ at }) => at));
  expect(oldestSample).toBeGreaterThan(recorder.frames.at(-FRAMES_KEPT).freeze.start);
});

test("a finding keeps what it says, and gains the rest from its frame's timeline", async () => {
  const { recorder } = await recordedLoop({ queue: 'compute' });
  const finding = { frame: 3, code: 'WRONG_THREAD', symptom: 's', hypothesis: 'h', nextCheck: 'n' };
  expect(recorder.addFinding(finding).gpu.graphicsWaitedFor).toEqual({ fence: 'compute', value: 4 });
  expect(recorder.addFinding({ ...finding, gpu: { graphicsWaitedFor: null } })).toMatchObject({
    cpu: { slowestJob: { name: expect.stringMatching(/churn|read/) } },
    gpu: { graphicsWaitedFor: null, copyFenceDone: 0 },
  });
});

test('the text form leaves out what is not known, and gives a terminal no control characters', () => {
  const text = formatDiagnosis({
    frame: 7,
    category: 'GPU-bound',
    symptom: 'slow',
    gpu: { copyFenceDone: 0, graphicsWaitedFor: null },
    resource: { name: 'a\u001b[2J\nb' },
    hypothesis: 'why',
    nextCheck: 'look',
  });
  expect(text.split('\n')).toEqual([
    'Frame 7: GPU-bound',
    '  symptom     slow',
    '  GPU         copy fence done 0; graphics waited for nothing',
    '  resource    "a [2J b"',
    '  hypothesis  why',
    '  next check  look',
  ]);
});
