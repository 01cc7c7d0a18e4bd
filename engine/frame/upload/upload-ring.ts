export const SEGMENT_BYTES = 64 * 1024;

/** On separate cache lines. They count segments and only rise, so full and empty cannot be confused. */
const [HEAD, TAIL] = [0, 8];

/**
 * Tracks the used segments of an upload buffer. Workers allocate at the head, and the submit thread moves the tail when
 * a fence completes. Allocation never blocks: it fails if the ring is full.
 */
export class UploadRing {
  private readonly segments: bigint;

  constructor(
    size: number,
    readonly counters: BigInt64Array = new BigInt64Array(new SharedArrayBuffer(128)),
  ) {
    this.segments = BigInt(Math.floor(size / SEGMENT_BYTES));
  }

  /** Returns the byte offset of `count` consecutive segments, or `undefined` if there is no room. */
  take(count: number): number | undefined {
    const wanted = BigInt(count);
    for (;;) {
      const head = Atomics.load(this.counters, HEAD);
      const roomToEnd = this.segments - (head % this.segments);
      const start = wanted > roomToEnd ? head + roomToEnd : head;
      const tail = Atomics.load(this.counters, TAIL);
      // In an empty ring the gap that is skipped is free too.
      if (start + wanted - (tail === head ? start : tail) > this.segments) return undefined;
      if (Atomics.compareExchange(this.counters, HEAD, head, start + wanted) === head) {
        return Number(start % this.segments) * SEGMENT_BYTES;
      }
    }
  }

  /** The current head. Retiring this mark frees everything allocated so far. */
  get mark(): bigint {
    return Atomics.load(this.counters, HEAD);
  }

  /** The bytes that retiring the mark would free: two runs if they wrap. */
  runsUpTo(mark: bigint): { offset: number; size: number }[] {
    const segments = Number(this.segments);
    const count = Math.min(Number(mark - Atomics.load(this.counters, TAIL)), segments);
    const first = Number((mark - BigInt(count)) % this.segments);
    const toEnd = Math.min(count, segments - first);
    return [
      { offset: first * SEGMENT_BYTES, size: toEnd * SEGMENT_BYTES },
      { offset: 0, size: (count - toEnd) * SEGMENT_BYTES },
    ].filter(({ size }) => size > 0);
  }

  /** The GPU has read everything up to the mark. */
  retire(mark: bigint): void {
    Atomics.store(this.counters, TAIL, mark);
  }

  get usedBytes(): number {
    return Math.min(Number(this.mark - Atomics.load(this.counters, TAIL)), Number(this.segments)) * SEGMENT_BYTES;
  }
}
