// Submit thread: the times that only this thread can know, kept for a FrameListener.

import { Fence } from '../../gpu/fence.js';
import type { QueueType } from '../../gpu/protocol.js';
import { now } from '../../jobs/clock.js';
import type { RingMemory, SharedState } from '../plan/shared-state.js';
import type { LogEntry, QueueCall } from '../plan/submit-messages.js';
import { UploadRing } from '../upload/upload-ring.js';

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

  noteOverflow(bytes: number): void {
    this.entries.push({ type: 'overflow', bytes });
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
