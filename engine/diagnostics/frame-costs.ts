// Where a frame's time went.
import type { Diagnosis, SpikeCategory } from '../common/diagnosis.js';
import { type QueueType, queueTypes } from '../gpu/protocol.js';
import { type FrameTimeline, largestBy, lengthOf, type TimedBatch, totalOf, workerName } from './timeline.js';

export type TimedCategory = Exclude<SpikeCategory, 'upload ring overflow'>;

/** Milliseconds. `frame` is the longer of the CPU's part and the GPU's, since the two overlap. */
export type FrameCosts = Record<TimedCategory | 'frame', number>;

export const slowestJobOf = ({ jobs }: FrameTimeline) => largestBy(jobs, lengthOf);
export const jobsEndOf = ({ jobs, dispatch }: FrameTimeline): number =>
  jobs.reduce((end, job) => Math.max(end, job.end), dispatch.end);

/** The time that a graphics batch waited for another queue. Compute and copy waits count only through that. */
export function stallOf({ queue, waits, run }: TimedBatch): number {
  const counts = queue === 'graphics' && waits.length > 0;
  return run && counts ? run.start - run.ready : 0;
}

export function costsOf(frame: FrameTimeline): FrameCosts {
  const sumOn = (queue: QueueType, msOf: (batch: TimedBatch) => number) =>
    frame.batches.reduce((sum, batch) => sum + (batch.queue === queue ? msOf(batch) : 0), 0);
  const busyOn = (queue: QueueType) => sumOn(queue, ({ run }) => (run ? lengthOf(run) : 0));
  const stall = Math.max(...queueTypes.map((queue) => sumOn(queue, stallOf)));
  // What another queue did while graphics waited for it is counted once, as the wait.
  const busy = Math.max(busyOn('graphics'), busyOn('compute') - stall, busyOn('copy') - stall);
  const jobs = lengthOf(frame.freeze) + lengthOf(frame.prepare) + jobsEndOf(frame) - frame.dispatch.start;
  const fenceWait = lengthOf(frame.fenceWait);
  // Some drivers block in Present until the GPU finishes the frame. That part of the call counts as GPU time.
  const drawnAt = frame.batches.reduce((end, { run }) => Math.max(end, run?.end ?? 0), 0);
  const present = totalOf(
    frame.presentCalls.map(({ start, end }) => ({ start: Math.min(Math.max(start, drawnAt), end), end })),
  );
  return {
    'worker imbalance': jobs,
    'CPU waiting on a fence': fenceWait,
    'a queue waiting on a queue': stall,
    'GPU-bound': busy,
    'present pacing': present,
    frame: Math.max(jobs + fenceWait + present, stall + busy),
  };
}

function submitWaitOf({ dispatch, batches }: FrameTimeline): number | undefined {
  const submits = batches.flatMap(({ submit }) => submit ?? []);
  const last = submits.at(-1);
  return last && last.end - dispatch.start - totalOf(submits);
}

/** The CPU and GPU parts of a diagnosis. The frame may be incomplete. */
export function evidenceOf(frame: FrameTimeline): Required<Pick<Diagnosis, 'cpu' | 'gpu'>> {
  const job = slowestJobOf(frame);
  const graphics = frame.batches.filter(({ queue, submit }) => queue === 'graphics' && submit);
  const waiting = graphics.filter(({ waits }) => waits.length > 0);
  const telling = largestBy(waiting.toReversed(), stallOf) ?? graphics.at(-1);
  return {
    cpu: {
      slowestJob: job && { name: job.name, thread: workerName(job.worker), ms: lengthOf(job) },
      submitWaitMs: submitWaitOf(frame),
      fenceWaitMs: lengthOf(frame.fenceWait),
    },
    gpu: {
      queueGapMs: largestBy(graphics, ({ run }) => run?.gapMs ?? 0)?.run?.gapMs,
      copyFenceDone: telling?.submit?.completed.copy,
      graphicsWaitedFor: telling && (telling.waits.at(-1) ?? null),
    },
  };
}
