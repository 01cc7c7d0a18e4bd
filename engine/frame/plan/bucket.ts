// A bucket is what one frame holds until its fence points complete. Frame n takes the bucket of slot n % framesInFlight:
// each worker's allocators for that slot, a block of tables and of timestamps, a constant buffer, a range of each
// ring, its overflow blocks, and the resources that were destroyed while it was the newest frame.
import { FrameplanError } from '../../common/errors.js';
import type { Handle } from '../../gpu/addon.js';
import { limits } from '../../gpu/protocol.js';

export const MAX_FRAMES_IN_FLIGHT = 4;
export const TABLES_PER_BUCKET = limits.tables / MAX_FRAMES_IN_FLIGHT;
export const TIMESTAMPS_PER_BUCKET = limits.timestamps / MAX_FRAMES_IN_FLIGHT;
export const CONSTANT_BYTES_PER_BUCKET = 256 * 1024;
export const TABLES_PER_RANGE = 8;

const MAX_OVERFLOW_BLOCKS = 4096;
const [TABLES_TAKEN, OVERFLOW_KIB, OVERFLOW_COUNT, UPLOADED_BYTES, OVERFLOW_BLOCKS] = [0, 1, 2, 3, 4];

/** What workers take from the bucket of the frame that they are recording. Only one frame records at a time. */
export class BucketClaims {
  constructor(
    readonly memory: Int32Array = new Int32Array(new SharedArrayBuffer((OVERFLOW_BLOCKS + MAX_OVERFLOW_BLOCKS) * 4)),
  ) {}

  /** App thread, before it dispatches a frame. */
  reset(): void {
    this.memory.fill(0, 0, OVERFLOW_BLOCKS);
  }

  /** Returns the first of TABLES_PER_RANGE tables that now belong to the calling worker. */
  takeTables(slot: number): number {
    const first = Atomics.add(this.memory, TABLES_TAKEN, TABLES_PER_RANGE);
    if (first >= TABLES_PER_BUCKET) {
      throw new FrameplanError('LIMIT_EXCEEDED', `a frame binds resources at most ${TABLES_PER_BUCKET} times`, {
        remedy: 'Use bindless textures and push constants for what changes between draws.',
      });
    }
    return slot * TABLES_PER_BUCKET + first;
  }

  /** Counts a block against the cap, then keeps what `create` makes until the bucket is reclaimed. */
  addOverflow<Block extends { handle: Handle<'buffer'> }>(size: number, cap: number, create: () => Block): Block {
    const kib = Math.ceil(size / 1024);
    if ((Atomics.add(this.memory, OVERFLOW_KIB, kib) + kib) * 1024 > cap) {
      Atomics.sub(this.memory, OVERFLOW_KIB, kib);
      throw new FrameplanError(
        'UPLOAD_OVERFLOW',
        `the upload ring is full, and so are the ${cap / 2 ** 20} MiB that a frame may spill`,
      );
    }
    const block = create();
    Atomics.store(this.memory, OVERFLOW_BLOCKS + Atomics.add(this.memory, OVERFLOW_COUNT, 1), block.handle);
    return block;
  }

  addUploaded(bytes: number): void {
    Atomics.add(this.memory, UPLOADED_BYTES, bytes);
  }

  get uploadedBytes(): number {
    return Atomics.load(this.memory, UPLOADED_BYTES) >>> 0;
  }

  get overflowBytes(): number {
    return Atomics.load(this.memory, OVERFLOW_KIB) * 1024;
  }

  /** After the frame's last job. */
  get overflowBlocks(): Handle<'buffer'>[] {
    const count = Atomics.load(this.memory, OVERFLOW_COUNT);
    return [...this.memory.subarray(OVERFLOW_BLOCKS, OVERFLOW_BLOCKS + count)] as Handle<'buffer'>[];
  }
}

/** No block is smaller, so the cap also bounds their number. */
export const SMALLEST_OVERFLOW_BLOCK = 2 ** 20;
export const MAX_OVERFLOW_BYTES = (MAX_OVERFLOW_BLOCKS * SMALLEST_OVERFLOW_BLOCK) / 4;
