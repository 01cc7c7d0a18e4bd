import { limits } from '../../gpu/protocol.js';
import { alignUp } from '../../gpu/range-allocator.js';
import { type BufferRange, type GpuBuffer, rangeOf } from '../../gpu/resources.js';
import { MIN_OVERFLOW_BLOCK } from '../plan/bucket.js';
import type { RingMemory } from '../plan/shared-state.js';
import { SEGMENT_BYTES, UploadRing } from './upload-ring.js';

/** One worker's allocator in a ring. It takes whole segments, so most allocations touch no shared memory. */
export class UploadCursor {
  private readonly ring: UploadRing;
  private buffer: GpuBuffer;
  private offset = 0;
  private end = 0;

  constructor(
    private readonly memory: RingMemory,
    /** Gives an overflow block, for when the ring is full. */
    private readonly spill: (size: number) => GpuBuffer,
  ) {
    this.ring = new UploadRing(memory.buffer.size, memory.counters);
    this.buffer = memory.buffer;
  }

  /** What is left of the last segment retires with the frame that took it. */
  beginFrame(): void {
    this.offset = this.end = 0;
  }

  /** Aligned for any use. */
  allocate(size: number): BufferRange {
    const padded = alignUp(size, limits.texturePlacementAlignment);
    if (this.offset + padded > this.end) this.refill(alignUp(padded, SEGMENT_BYTES));
    this.offset += padded;
    return rangeOf(this.buffer, this.offset - padded, size);
  }

  private refill(size: number): void {
    const offset = this.ring.take(size / SEGMENT_BYTES);
    if (offset !== undefined) {
      this.moveTo(this.memory.buffer, offset, size);
      return;
    }
    const block = this.spill(Math.max(size, MIN_OVERFLOW_BLOCK));
    this.moveTo(block, 0, block.size);
  }

  private moveTo(buffer: GpuBuffer, offset: number, size: number): void {
    this.buffer = buffer;
    this.offset = offset;
    this.end = offset + size;
  }
}
