import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { GpuBuffer } from '../gpu/resources.js';
import { isGoodFit, withHeadroom } from '../gpu/resources.js';

/** A spare copy that no frame has needed for this many frames is freed, if there are more than a steady frame needs. */
const MAX_SPARE_FRAMES = 16;

export interface BufferCopy {
  readonly buffer: GpuBuffer;
  /** The version of the table that the copy holds, or 0 if it is empty. */
  version: number;
  /** The last frame that used it. */
  lastFrame: number;
  /** How many views keep it as their previous frame's. */
  holders: number;
}

/** Copies of one table on the GPU. A frame writes one that nothing else reads, so the copy queue never waits. */
export class BufferCopies {
  private copies: BufferCopy[] = [];

  constructor(
    private readonly loop: FrameLoop,
    private readonly name: string,
    /** The copies that steady frames need. The first frames fill them all, so later edits upload only their changes. */
    private readonly steadyCount: number,
  ) {}

  /** Returns a copy that is up to date with `changedAt`, or else the newest writable copy that is not in `taken`. */
  take(frame: number, size: number, changedAt: number, taken: readonly BufferCopy[] = []): BufferCopy {
    const { loop, copies } = this;
    let best: BufferCopy | undefined;
    for (let at = 0; at < copies.length; at++) {
      const copy = copies[at];
      const fits = isGoodFit(copy.buffer, size);
      const isSpare = copy.holders === 0 && !taken.includes(copy);
      const isSurplus = this.copies.length > this.steadyCount && frame - copy.lastFrame > MAX_SPARE_FRAMES;
      const isUsable =
        fits && (copy.version >= changedAt || (isSpare && copy.lastFrame <= frame - loop.framesInFlight));
      // Free unusable copies before creating one, which may need their memory.
      if (isSpare && (!fits || (isSurplus && copy.version < changedAt))) this.remove(copy);
      else if (isUsable && copy.version >= (best?.version ?? 0)) best = copy;
    }
    if (best && this.copies.length >= this.steadyCount) return best;
    const buffer = loop.device.createBuffer({
      name: `${this.name} ${this.copies.length}`,
      size: withHeadroom(size, loop.device.info),
    });
    const copy = { buffer, version: 0, lastFrame: frame - loop.framesInFlight, holders: 0 };
    this.copies.push(copy);
    return copy;
  }

  destroy(): void {
    for (const copy of this.copies) this.remove(copy);
  }

  private remove(copy: BufferCopy): void {
    this.copies = this.copies.filter((each) => each !== copy);
    this.loop.retire(copy.buffer);
  }
}
