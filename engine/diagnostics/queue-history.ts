import type { Sample } from '../frame/plan/submit-messages.js';
import type { QueueType } from '../gpu/protocol.js';
import { GpuClock } from './gpu-clock.js';
import type { BatchRun, FenceWait, TimedBatch } from './timeline.js';

/** A wait refers to a signal of a frame in flight, and the frames in flight have fewer batches than this. */
const SIGNALS_KEPT = 8192;

class QueueState {
  readonly clock = new GpuClock();
  /** By fence value, oldest first. */
  readonly signalledAt = new Map<number, number>();
  freeAt: number | undefined;
}

/** Places completed batches on the CPU's clock, so that none starts before its submit or before what it waits for. */
export class QueueHistory {
  private readonly queues: Record<QueueType, QueueState> = {
    graphics: new QueueState(),
    compute: new QueueState(),
    copy: new QueueState(),
  };

  /** Call in submission order. `samples` must cover the time from the submit until the batch was seen complete. */
  place(batch: TimedBatch, gpuTimes: Float64Array, samples: readonly Sample[]): BatchRun | undefined {
    const { submit, signal } = batch;
    const seenAt = samples.find(({ completed }) => completed[batch.queue] >= signal)?.at;
    if (!submit || seenAt === undefined) return undefined;

    const queue = this.queues[batch.queue];
    const ready = Math.max(submit.start, queue.freeAt ?? 0);
    const notBefore = Math.max(ready, ...batch.waits.map((wait) => this.signalledAt(wait)));
    // An abandoned pass has no timestamps, and nor has a queue with no clock.
    const timed = batch.passes
      .map(({ name, task }) => ({ name, start: gpuTimes[task * 2], end: gpuTimes[task * 2 + 1] }))
      .filter(({ start, end }) => end >= start);
    const [gpuStart, gpuEnd] = [Math.min(...timed.map(({ start }) => start)), Math.max(...timed.map(({ end }) => end))];
    const offset = timed.length > 0 ? queue.clock.calibrate({ gpuStart, gpuEnd, notBefore, notAfter: seenAt }) : 0;
    const [start, end] = timed.length > 0 ? [gpuStart + offset, gpuEnd + offset] : [notBefore, notBefore];
    const gapMs = start - (queue.freeAt ?? start);

    queue.freeAt = end;
    queue.signalledAt.set(signal, end).delete(signal - SIGNALS_KEPT);
    const passes = timed.map((pass) => ({ name: pass.name, start: pass.start + offset, end: pass.end + offset }));
    return { ready, start, end, gapMs, passes, seenAt };
  }

  private signalledAt({ fence, value }: FenceWait): number {
    return this.queues[fence].signalledAt.get(value) ?? 0;
  }
}
