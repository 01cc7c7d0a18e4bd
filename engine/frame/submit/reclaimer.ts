// Submit thread: frees what frames held, based only on completed fence values.

import type { Doorbell } from '../../gpu/doorbell.js';
import { Fence } from '../../gpu/fence.js';
import type { QueueType } from '../../gpu/protocol.js';
import { queueTypes } from '../../gpu/protocol.js';
import type { Queues } from '../../gpu/queues.js';
import type { Bucket } from '../plan/bucket.js';
import type { SubmitMonitor } from '../plan/monitors.js';
import type { JobFigures } from '../plan/report-encoding.js';
import type { SharedState } from '../plan/shared-state.js';
import { UploadRing } from '../upload/upload-ring.js';
import type { SubmittedFrame } from './submitter.js';

interface FrameInFlight extends SubmittedFrame {
  bucket: Bucket;
  figures?: JobFigures;
}

export interface ReclaimedFrame extends FrameInFlight {
  /** Two for each task: when the GPU started and ended it, or NaN. */
  gpuTimes: Float64Array;
  figures: JobFigures;
}

export class Reclaimer {
  /** A bucket is free when the fences of all of these have passed it. */
  protected readonly awaitedQueues: readonly QueueType[] = queueTypes;
  private readonly rings: Record<'staging' | 'scratch', UploadRing>;
  /** Oldest first. */
  private readonly held: FrameInFlight[] = [];

  constructor(
    private readonly shared: SharedState & { monitor?: SubmitMonitor },
    protected readonly buckets: readonly Bucket[],
    private readonly queues: Queues,
    private readonly doorbell: Doorbell,
  ) {
    const [staging, scratch] = [shared.staging, shared.scratch].map(
      ({ buffer, counters }) => new UploadRing(buffer.size, counters),
    );
    this.rings = { staging, scratch };
  }

  get isIdle(): boolean {
    return this.held.length === 0;
  }

  /** After the frame's last job, and before the next frame is started. */
  hold(frame: SubmittedFrame): void {
    const { plan } = frame;
    const bucket = this.buckets[plan.slot];
    bucket.fencePoints = plan.fencePoints();
    bucket.ringMarks = { staging: this.rings.staging.mark, scratch: this.rings.scratch.mark };
    this.held.push({ ...frame, bucket });
  }

  /** Returns the frames that have completed, and sets the doorbell to ring at the next awaited fence values. */
  reclaim(): ReclaimedFrame[] {
    if (this.isIdle) return [];
    const completedOn = (queue: QueueType) => new Fence(this.shared.fences[queue]).completedValue;
    const completed = { graphics: completedOn('graphics'), compute: completedOn('compute'), copy: completedOn('copy') };
    const waitsOn = (queue: QueueType, { bucket }: FrameInFlight) => bucket.fencePoints[queue] > completed[queue];

    for (const frame of this.held) {
      // While the GPU works. At the fence it would hold up the frame that waits for this bucket.
      frame.figures ??= frame.sumUp();
      if (frame.bucket.ringMarks.staging === undefined || waitsOn('copy', frame)) continue;
      this.shared.monitor?.fencesSeen({ copy: frame.bucket.fencePoints.copy });
      this.retire('staging', frame.bucket);
    }

    const frames: ReclaimedFrame[] = [];
    while (this.held.length > 0 && !this.awaitedQueues.some((queue) => waitsOn(queue, this.held[0]))) {
      frames.push(this.release(this.held[0]));
      this.held.shift();
    }
    if (frames.length > 0) this.queues.releaseFinished();

    for (const queue of queueTypes) {
      const next = this.held.find((frame) => waitsOn(queue, frame));
      if (next) this.doorbell.ringAt({ fence: this.shared.fences[queue], value: next.bucket.fencePoints[queue] });
    }
    return frames;
  }

  protected retire(ring: 'staging' | 'scratch', { ringMarks }: Bucket): void {
    const { buffer } = this.shared[ring];
    const mark = ringMarks[ring] as bigint;
    this.shared.monitor?.retiring(this.rings[ring].runsUpTo(mark).map((run) => ({ buffer, ...run })));
    this.rings[ring].retire(mark);
    ringMarks[ring] = undefined;
  }

  private release(frame: FrameInFlight): ReclaimedFrame {
    const { plan, bucket, unsent } = frame;
    this.shared.monitor?.releasing(
      plan,
      Object.fromEntries(this.awaitedQueues.map((queue) => [queue, bucket.fencePoints[queue]])),
    );
    this.retire('scratch', bucket);
    bucket.releaseClaims();
    const gpuTimes = new Float64Array(plan.tasks.length * 2).fill(Number.NaN);
    plan.tasks.forEach(({ pass }, task) => {
      if (pass?.timestamp === undefined || unsent.includes(task)) return;
      for (const end of [0, 1]) gpuTimes[task * 2 + end] = this.queues.readTimestamp(pass.queue, pass.timestamp + end);
    });
    return { ...frame, gpuTimes, figures: frame.figures as JobFigures };
  }
}
