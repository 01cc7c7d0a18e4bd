// Submit thread: takes back what frames held, by completed fence value and by nothing else.
import type { Handle } from '../../gpu/addon.js';
import type { Doorbell } from '../../gpu/doorbell.js';
import { Fence } from '../../gpu/fence.js';
import { type QueueType, queueTypes } from '../../gpu/protocol.js';
import type { Queues } from '../../gpu/queues.js';
import { destroyStandaloneBuffer } from '../../gpu/resources.js';
import { BucketClaims } from '../plan/bucket.js';
import type { FramePlan } from '../plan/frame-plan.js';
import type { SubmitState } from '../plan/instruments.js';
import { UploadRing } from '../upload/upload-ring.js';

interface HeldBucket {
  plan: FramePlan;
  unsent: readonly number[];
  /** Absent once the copy fence has retired it. */
  stagingMark: bigint | undefined;
  scratchMark: bigint;
  overflowBlocks: Handle<'buffer'>[];
}

export interface CompletedFrame {
  number: number;
  /** Two for each task: when the GPU started and ended it, or NaN. */
  gpuTimes: Float64Array;
}

export class Reclaimer {
  /** A bucket is free when the fences of all of these have passed it. */
  protected readonly awaitedQueues: readonly QueueType[] = queueTypes;
  protected readonly rings: Record<'staging' | 'scratch', UploadRing>;
  private readonly held: HeldBucket[] = [];
  private readonly claims: BucketClaims;

  constructor(
    private readonly shared: SubmitState,
    private readonly queues: Queues,
    private readonly doorbell: Doorbell,
  ) {
    const [staging, scratch] = [shared.staging, shared.scratch].map(
      ({ buffer, counters }) => new UploadRing(buffer.size, counters),
    );
    this.rings = { staging, scratch };
    this.claims = new BucketClaims(shared.claims);
  }

  get isIdle(): boolean {
    return this.held.length === 0;
  }

  /** After the frame's last job, and before the next frame is dispatched. */
  hold(plan: FramePlan, unsent: readonly number[]): void {
    const { staging, scratch } = this.rings;
    this.held.push({
      plan,
      unsent,
      stagingMark: staging.mark,
      scratchMark: scratch.mark,
      overflowBlocks: this.claims.overflowBlocks,
    });
  }

  /** Returns the frames that have completed, and has the doorbell rung when there is more to do. */
  reclaim(): CompletedFrame[] {
    if (this.isIdle) return [];
    const completedOn = (queue: QueueType) => new Fence(this.shared.fences[queue]).completedValue;
    const completed = { graphics: completedOn('graphics'), compute: completedOn('compute'), copy: completedOn('copy') };
    const waitsOn = (queue: QueueType) => (bucket: HeldBucket) => bucket.plan.fencePoints[queue] > completed[queue];

    for (const bucket of this.held) {
      if (bucket.stagingMark === undefined || waitsOn('copy')(bucket)) continue;
      this.shared.monitor?.fencesSeen({ copy: bucket.plan.fencePoints.copy });
      this.retire('staging', bucket.stagingMark);
      bucket.stagingMark = undefined;
    }

    const frames: CompletedFrame[] = [];
    while (this.held.length > 0 && !this.awaitedQueues.some((queue) => waitsOn(queue)(this.held[0]))) {
      frames.push(this.release(this.held[0]));
      this.held.shift();
    }
    if (frames.length > 0) this.queues.releaseFinished();

    for (const queue of queueTypes) {
      const next = this.held.find(waitsOn(queue));
      if (next) this.doorbell.ringAt({ fence: this.shared.fences[queue], value: next.plan.fencePoints[queue] });
    }
    return frames;
  }

  protected retire(ring: 'staging' | 'scratch', mark: bigint): void {
    const { buffer } = this.shared[ring];
    this.shared.monitor?.retiring(this.rings[ring].runsUpTo(mark).map((run) => ({ buffer, ...run })));
    this.rings[ring].retire(mark);
  }

  private release({ plan, unsent, scratchMark, overflowBlocks }: HeldBucket): CompletedFrame {
    this.shared.monitor?.releasing(
      plan,
      Object.fromEntries(this.awaitedQueues.map((queue) => [queue, plan.fencePoints[queue]])),
    );
    this.retire('scratch', scratchMark);
    for (const block of overflowBlocks) destroyStandaloneBuffer(block);
    const gpuTimes = new Float64Array(plan.tasks.length * 2).fill(Number.NaN);
    plan.tasks.forEach(({ pass }, task) => {
      if (!pass || unsent.includes(task)) return;
      for (const end of [0, 1]) gpuTimes[task * 2 + end] = this.queues.readTimestamp(pass.queue, pass.timestamp + end);
    });
    return { number: plan.number, gpuTimes };
  }
}
