import type { FrameLoop } from '../../frame/app/frame-loop.js';
import { alignUp } from '../../gpu/range-allocator.js';
import type { GpuBuffer } from '../../gpu/resources.js';

const HEADROOM = 1.25;
/** A copy is made smaller when it is this many times too large, unless it is small anyway. */
const [MOST_EXCESS, SMALL_BYTES] = [4, 2 ** 20];

export interface BufferCopy {
  buffer: GpuBuffer;
  /** The version of the frame that it holds. 0 if it holds nothing. */
  version: number;
}

/** Copies of one table on the GPU, used in turn, so that the copy queue never writes what a frame in flight reads. */
export class BufferRotation {
  private readonly copies: (BufferCopy | undefined)[];
  private turn = 0;

  /** `extra` copies let frames read that many earlier frames' too. */
  constructor(
    private readonly loop: FrameLoop,
    private readonly name: string,
    extra = 0,
  ) {
    this.copies = Array.from({ length: loop.framesInFlight + extra }, () => undefined);
  }

  next(size: number): BufferCopy {
    this.turn = (this.turn + 1) % this.copies.length;
    const copy = this.copies[this.turn];
    if (copy && copy.buffer.size >= size && copy.buffer.size <= size * MOST_EXCESS + SMALL_BYTES) return copy;
    // Even if the next cannot be made: the memory that this one gives up may be what a later try needs.
    if (copy) this.loop.destroy(copy.buffer);
    this.copies[this.turn] = undefined;
    const desc = { name: `${this.name} ${this.turn}`, size: alignUp(size * HEADROOM + 1, 256) };
    const fitting = { buffer: this.loop.device.createBuffer(desc), version: 0 };
    this.copies[this.turn] = fitting;
    return fitting;
  }

  destroy(): void {
    for (const copy of this.copies) if (copy) this.loop.destroy(copy.buffer);
    this.copies.fill(undefined);
  }
}
