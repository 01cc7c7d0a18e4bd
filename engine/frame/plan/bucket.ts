import { FrameplanError } from '../../common/errors.js';
import type { Handle } from '../../gpu/addon.js';
import { CommandAllocator } from '../../gpu/command-allocator.js';
import type { Device } from '../../gpu/device.js';
import { limits, type QueueType } from '../../gpu/protocol.js';
import type { GpuBuffer } from '../../gpu/resources.js';
import { createStandaloneBuffer, destroyStandaloneBuffer } from '../../gpu/resources.js';
import { noFencePoints } from '../../graph/state-history.js';
import { MAX_FIGURES } from './report-encoding.js';

export const MAX_FRAMES_IN_FLIGHT = 4;
export const TABLES_PER_BUCKET = limits.tables / MAX_FRAMES_IN_FLIGHT;
/** The share of them that making textures' mips again may take. */
export const TRANSFER_TABLES = 2048;
export const TABLES_PER_RANGE = 8;
export const TIMESTAMPS_PER_BUCKET = limits.timestamps / MAX_FRAMES_IN_FLIGHT;
export const CONSTANT_BYTES_PER_BUCKET = 512 * 1024;

const MAX_OVERFLOW_BLOCKS = 4096;
/** No block is smaller, so the cap also bounds their number. */
export const MIN_OVERFLOW_BLOCK = 2 ** 20;
export const MAX_OVERFLOW_BYTES = (MAX_OVERFLOW_BLOCKS * MIN_OVERFLOW_BLOCK) / 4;

const [TABLES_TAKEN, OVERFLOW_KIB, OVERFLOW_COUNT, UPLOADED_BYTES, OVERFLOW_BLOCKS] = [0, 1, 2, 3, 4];

/** How far the bucket's frame has come. The app thread sets the first, and the submit thread the others. */
export const Stage = { started: 0, submitted: 1, completed: 2 } as const;
export type Stage = (typeof Stage)[keyof typeof Stage];

/** The part of a bucket that all threads see. */
export interface BucketMemory {
  readonly device: Handle<'device'>;
  readonly slot: number;
  readonly constants: GpuBuffer;
  /** Atomic counters of what workers have allocated. */
  readonly claims: Int32Array;
  readonly stage: Int32Array;
  readonly figures: Float64Array;
}

export const createBucketMemory = (device: Device, slot: number): BucketMemory => ({
  device: device.handle,
  slot,
  constants: device.createBuffer({ name: `constants ${slot}`, size: CONSTANT_BYTES_PER_BUCKET, memory: 'upload' }),
  claims: new Int32Array(new SharedArrayBuffer((OVERFLOW_BLOCKS + MAX_OVERFLOW_BLOCKS) * 4)),
  stage: new Int32Array(new SharedArrayBuffer(4)),
  figures: new Float64Array(new SharedArrayBuffer(MAX_FIGURES * 8)),
});

/**
 * Everything that a frame holds until its fence points complete. Frame n uses the bucket of slot n % framesInFlight.
 * Each thread has its own Bucket over the same memory, and uses only the members marked for that thread.
 */
export class Bucket {
  readonly slot: number;
  /** The frame's uniform blocks. */
  readonly constants: GpuBuffer;
  /** What the frame cost, as report-encoding.ts lays it out. The submit thread writes it before `completed`. */
  readonly figures: Float64Array;
  /** App and submit threads. When these have completed, so have the frame and every earlier one. */
  fencePoints = noFencePoints();
  /** Submit thread. Where the frame's share of each ring ends. The copy fence alone retires `staging`. */
  ringMarks: { staging?: bigint; scratch?: bigint } = {};
  /** App thread. Deferred destruction of what this frame was the last to use. */
  retired: (() => void)[] = [];
  protected readonly device: Handle<'device'>;
  private readonly claims: Int32Array;
  private readonly stageWord: Int32Array;
  private readonly allocators: Partial<Record<QueueType, { allocator: CommandAllocator; frame: number }>> = {};

  constructor(
    { device, slot, constants, claims, stage, figures }: BucketMemory,
    private readonly threadName: string,
  ) {
    this.device = device;
    this.slot = slot;
    this.constants = constants;
    this.claims = claims;
    this.stageWord = stage;
    this.figures = figures;
  }

  get stage(): Stage {
    return Atomics.load(this.stageWord, 0) as Stage;
  }

  set stage(stage: Stage) {
    Atomics.store(this.stageWord, 0, stage);
  }

  /** Any thread that records. The bucket was reclaimed before the frame took it, so the first use resets it. */
  allocatorFor(frame: number, queue: QueueType): CommandAllocator {
    this.allocators[queue] ??= {
      allocator: this.createAllocator(queue, `${this.threadName} ${queue} slot ${this.slot}`),
      frame,
    };
    const entry = this.allocators[queue];
    if (entry.frame !== frame) {
      entry.allocator.reset();
      entry.frame = frame;
    }
    return entry.allocator;
  }

  /** Worker. Allocates TABLES_PER_RANGE descriptor tables, and returns the index of the first. */
  takeTables(): number {
    const first = Atomics.add(this.claims, TABLES_TAKEN, TABLES_PER_RANGE);
    if (first >= TABLES_PER_BUCKET) {
      throw new FrameplanError('LIMIT_EXCEEDED', `a frame binds resources at most ${TABLES_PER_BUCKET} times`, {
        remedy: 'Use bindless textures and push constants for what changes between draws.',
      });
    }
    return this.slot * TABLES_PER_BUCKET + first;
  }

  /** Worker. Upload memory for what does not fit in a ring. */
  addOverflowBlock(size: number, cap: number): GpuBuffer {
    const kib = Math.ceil(size / 1024);
    if ((Atomics.add(this.claims, OVERFLOW_KIB, kib) + kib) * 1024 > cap) {
      Atomics.sub(this.claims, OVERFLOW_KIB, kib);
      throw new FrameplanError(
        'UPLOAD_OVERFLOW',
        `the upload ring is full, and so are the ${cap / 2 ** 20} MiB that a frame may spill`,
      );
    }
    const block = createStandaloneBuffer(this.device, 'upload overflow', size);
    Atomics.store(this.claims, OVERFLOW_BLOCKS + Atomics.add(this.claims, OVERFLOW_COUNT, 1), block.handle);
    return block;
  }

  /** Worker. */
  addUploaded(bytes: number): void {
    Atomics.add(this.claims, UPLOADED_BYTES, bytes);
  }

  get uploadedBytes(): number {
    return Atomics.load(this.claims, UPLOADED_BYTES) >>> 0;
  }

  get overflowBytes(): number {
    return Atomics.load(this.claims, OVERFLOW_KIB) * 1024;
  }

  /** Submit thread, after the fence points. Frees the tables and the overflow blocks. */
  releaseClaims(): void {
    const count = Atomics.load(this.claims, OVERFLOW_COUNT);
    for (const block of this.claims.subarray(OVERFLOW_BLOCKS, OVERFLOW_BLOCKS + count))
      destroyStandaloneBuffer(block as Handle<'buffer'>);
    this.claims.fill(0, 0, OVERFLOW_BLOCKS);
  }

  protected createAllocator(queue: QueueType, name: string): CommandAllocator {
    return new CommandAllocator(this.device, queue, name);
  }
}
