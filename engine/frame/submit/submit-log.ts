// Submit thread: the times that only this thread can know, kept for a FrameListener.
import { Fence } from '../../gpu/fence.js';
import type { QueueType } from '../../gpu/protocol.js';
import type { FencePoints } from '../../graph/state-history.js';
import { now } from '../../jobs/clock.js';
import type { RingMemory, SharedState } from '../plan/shared-state.js';
import { UploadRing } from '../upload/upload-ring.js';

/** A frame's submits come in the order of its batches. */
export interface QueueCall {
  type: 'submit' | 'present';
  frame: number;
  start: number;
  end: number;
}

export interface Sample {
  type: 'sample';
  /** Read after the fences, so they had these values by then. */
  at: number;
  completed: FencePoints;
  uploadRingBytes: number;
  scratchRingBytes: number;
}

/** The release of the buckets of every frame up to this one. */
export interface Reclaim extends Omit<QueueCall, 'type'> {
  type: 'reclaim';
}

export type LogEntry = QueueCall | Reclaim | Sample;

const usedBytes = ({ buffer, counters }: RingMemory) => new UploadRing(buffer.size, counters).usedBytes;

export class SubmitLog {
  private readonly entries: LogEntry[] = [];
  private lastSample = '';

  constructor(private readonly shared: SharedState) {}

  /** Starts to time a call, which stays in the log even if it throws. Returns the function that ends it. */
  begin(type: QueueCall['type'], frame: number): () => void {
    this.sample();
    const start = now();
    const call = { type, frame, start, end: start };
    this.entries.push(call);
    return () => {
      call.end = now();
    };
  }

  /** Returns the function to call with the frames that were reclaimed. */
  beginReclaim(): (frames: readonly { number: number }[]) => void {
    this.sample();
    const start = now();
    return (frames) => {
      this.sample();
      const last = frames.at(-1);
      if (last) this.entries.push({ type: 'reclaim', frame: last.number, start, end: now() });
    };
  }

  /** Notes the fences and the rings, if any has changed. */
  private sample(): void {
    const { fences, staging, scratch } = this.shared;
    const completedOn = (queue: QueueType) => new Fence(fences[queue]).completedValue;
    const values = {
      completed: { graphics: completedOn('graphics'), compute: completedOn('compute'), copy: completedOn('copy') },
      uploadRingBytes: usedBytes(staging),
      scratchRingBytes: usedBytes(scratch),
    };
    const text = JSON.stringify(values);
    if (text !== this.lastSample) this.entries.push({ type: 'sample', at: now(), ...values });
    this.lastSample = text;
  }

  take(): LogEntry[] {
    return this.entries.splice(0);
  }
}
