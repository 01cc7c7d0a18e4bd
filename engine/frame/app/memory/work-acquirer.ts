import { asError, FrameplanError } from '../../../common/errors.js';
import type { Bucket } from '../../plan/bucket.js';
import type { Transfers } from '../../upload/transfers.js';
import type { AcquiredWork, Dispatcher } from '../dispatcher.js';
import type { PendingFrame } from '../pending-frame.js';
import type { ResourcePool } from './resource-pool.js';

/** Steady frames trim the pools this often. Every other frame trims them. */
const FRAMES_BETWEEN_TRIMS = 64;

/** Gets a frame its transfers and its GPU memory. Without memory it waits for other frames', or else fails. App thread. */
export class WorkAcquirer {
  /** Those of the frame that is being prepared, which may have to wait for memory and try again. */
  private dueTransfers: ReturnType<Transfers['take']>;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly transfers: Transfers,
    private readonly pools: readonly ResourcePool[],
  ) {}

  /** Undefined if the frame must wait for memory. Call again as each of the frames in flight completes. */
  acquire(frame: PendingFrame, bucket: Bucket, workers: number, hasFramesInFlight: boolean): AcquiredWork | undefined {
    this.dueTransfers ??= this.transfers.take(frame.number);
    if (this.dueTransfers?.isBehind)
      frame.error ??= new FrameplanError('LOST_WORK', 'failed frames have left more to upload than one frame can send');
    let work: AcquiredWork | undefined;
    try {
      if (!frame.error) work = this.takeMemory(frame, bucket, workers);
    } catch (error) {
      if (hasFramesInFlight && error instanceof FrameplanError && error.code === 'OUT_OF_MEMORY') return undefined;
      frame.error = asError(error);
    }
    work ??= this.abandon(frame, bucket, workers);
    if (this.dueTransfers) frame.hooks.unshift(this.dueTransfers);
    this.dueTransfers = undefined;
    return work;
  }

  private takeMemory(frame: PendingFrame, bucket: Bucket, workers: number): AcquiredWork {
    const work = this.dispatcher.acquire(frame, bucket, workers);
    if (!work.binding.tracked || frame.number % FRAMES_BETWEEN_TRIMS === 0) for (const pool of this.pools) pool.trim();
    return work;
  }

  private abandon(frame: PendingFrame, bucket: Bucket, workers: number): AcquiredWork {
    frame.work = frame.fallback?.();
    return this.dispatcher.acquire(frame, bucket, workers);
  }
}
