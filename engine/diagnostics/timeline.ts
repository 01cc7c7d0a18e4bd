// What one frame did, as plain data. Every time is in milliseconds on the CPU's clock.

import type { Recording } from '../frame/app/frame-listener.js';
import type { Sample } from '../frame/plan/submit-messages.js';
import { type QueueType, queueTypes } from '../gpu/protocol.js';
import type { FencePoints } from '../graph/state-history.js';

export interface Span {
  start: number;
  end: number;
}

export interface NamedSpan extends Span {
  name: string;
}

export interface JobSpan extends NamedSpan {
  worker: number;
  chunk: number;
  /** The queue that it recorded a list for. */
  queue: QueueType | undefined;
  draws: number;
}

export interface FenceWait {
  fence: QueueType;
  value: number;
}

/** A batch's time on its queue. */
export interface BatchRun extends Span {
  /** When the batch was submitted and its queue was free. From then until `start`, it waited on fences. */
  ready: number;
  /** How long the queue had stood idle by `start`. */
  gapMs: number;
  passes: NamedSpan[];
  /** When the submit thread saw its signal complete. */
  seenAt: number;
}

export interface TimedSubmit extends Span {
  /** The completed fence values just before the submit. */
  completed: FencePoints;
}

export interface TimedBatch {
  queue: QueueType;
  waits: FenceWait[];
  signal: number;
  passes: { name: string; task: number }[];
  /** Absent if the engine stopped before the batch was submitted. */
  submit?: TimedSubmit;
  /** Absent until the frame has completed. */
  run?: BatchRun;
}

export interface FrameTimeline {
  number: number;
  slot: number;
  freeze: Span;
  prepare: Span;
  /** From the freeze until the last frame of the same slot was reclaimed, if that came later. */
  fenceWait: Span & { frame: number; points: FencePoints; reclaimMs: number };
  dispatch: Span;
  jobs: JobSpan[];
  batches: TimedBatch[];
  /** Acquiring the back buffer, copying to it and presenting it. None in a headless frame. */
  presentCalls: Span[];
  fencePoints: FencePoints;
  /** When the submit thread released its bucket. Frames that it released together share this. */
  reclaim?: Span;
  overflowBytes: number;
  /** The samples taken since the previous frame completed. */
  samples: Sample[];
}

export const lengthOf = ({ start, end }: Span): number => end - start;
export const totalOf = (spans: readonly Span[]): number => spans.reduce((sum, span) => sum + lengthOf(span), 0);
export const workerName = (worker: number): string => `worker ${worker}`;

export function largestBy<Item>(items: readonly Item[], sizeOf: (item: Item) => number): Item | undefined {
  return items.reduce<Item | undefined>(
    (best, item) => (best === undefined || sizeOf(item) > sizeOf(best) ? item : best),
    undefined,
  );
}

export const describePoints = (points: FencePoints): string =>
  queueTypes.flatMap((queue) => (points[queue] > 0 ? `${queue} fence ${points[queue]}` : [])).join(', ');

function jobsOf({ plan, table }: Recording): JobSpan[] {
  return plan.tasks.flatMap(({ name, firstJob, chunks, pass }) =>
    Array.from({ length: chunks }, (_, chunk) => {
      const { thread: worker, draws, start, end } = table.resultOf(firstJob + chunk);
      return { name, chunk, worker, queue: pass?.queue, draws, start, end };
    }).filter(({ worker }) => worker !== 0),
  );
}

/** The CPU's half of a frame. `predecessor` is the frame that had its slot before it. */
export function startTimeline(
  recording: Recording,
  submits: readonly TimedSubmit[],
  predecessor: FrameTimeline | undefined,
): FrameTimeline {
  const { plan, freeze, prepare, dispatch } = recording;
  const { number, slot, tasks } = plan;
  const fencePoints = plan.fencePoints();
  return {
    number,
    slot,
    freeze,
    prepare,
    fenceWait: {
      start: freeze.end,
      end: Math.max(freeze.end, predecessor?.reclaim?.end ?? 0),
      frame: predecessor?.number ?? number,
      points: predecessor?.fencePoints ?? fencePoints,
      reclaimMs: predecessor?.reclaim ? lengthOf(predecessor.reclaim) : 0,
    },
    dispatch,
    jobs: jobsOf(recording),
    batches: plan.batches().map((batch, index) => ({
      queue: batch.queue,
      waits: batch.waits.map(({ queue, value }) => ({ fence: queue, value })),
      signal: batch.signal,
      passes: batch.tasks.map((task) => ({ name: tasks[task].name, task })),
      submit: submits.at(index),
    })),
    presentCalls: [],
    fencePoints,
    overflowBytes: 0,
    samples: [],
  };
}
