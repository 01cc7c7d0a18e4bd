/** One batch's GPU timestamps, and the CPU times that bound them, in milliseconds. */
export interface BatchBounds {
  /** On the queue's clock. */
  gpuStart: number;
  gpuEnd: number;
  /** On the CPU's clock: it cannot have started before it was submitted and its waits were met. */
  notBefore: number;
  /** On the CPU's clock: it had ended when its fence was seen complete. */
  notAfter: number;
}

/**
 * Maps one queue's timestamps to the CPU's clock. It uses the smallest offset at which no batch starts before
 * `notBefore`, so times are early by the shortest submit latency seen so far. Each batch adjusts the offset, which
 * tracks clock drift.
 */
export class GpuClock {
  private offset = Number.NEGATIVE_INFINITY;

  /** Batches come in the order that the queue ran them. Returns what to add to this one's timestamps. */
  calibrate({ gpuStart, gpuEnd, notBefore, notAfter }: BatchBounds): number {
    this.offset = Math.max(Math.min(this.offset, notAfter - gpuEnd), notBefore - gpuStart);
    return this.offset;
  }
}
