import { FrameplanError } from '../common/errors.js';
import { addon, type Handle, type HeapDesc, type MemoryRequirements } from './addon.js';
import { alignUp, RangeAllocator } from './range-allocator.js';

const SHARED_HEAP_BYTES = 64 * 2 ** 20;
/** Enough for a 4K picture in each of four frames in flight. */
const MAX_SPARE_READBACK_BYTES = 128 * 2 ** 20;
/** So that a view's few bytes of counters, which last, do not hold on to a large picture's heap. */
const MAX_READBACK_SLACK = 16;
/** D3D12 sizes heaps in these steps. */
const HEAP_GRANULARITY = 64 * 1024;

export type HeapKind = Pick<HeapDesc, 'memory' | 'contents'>;

interface Heap extends HeapKind {
  handle: Handle<'heap'>;
  ranges: RangeAllocator;
}

/** Memory that one or more resources may be placed in. */
export interface Placement {
  readonly heap: Heap;
  readonly offset: number;
}

/** Memory that the driver allocates with its resource. It is only counted here. */
export interface DedicatedMemory extends HeapKind {
  readonly size: number;
}

const inMiB = (bytes: number) => +(bytes / 2 ** 20).toFixed(1);

/** Places resources in a few large heaps, since drivers limit the number of allocations and make each one slow. */
export class Heaps {
  private readonly heaps = new Set<Heap>();
  private readonly bytes = { device: 0, upload: 0, readback: 0 };

  /** `budget` bounds device memory. Without it, the system's budget does. */
  constructor(
    private readonly device: Handle<'device'>,
    private readonly budget: number | undefined,
  ) {}

  get reservedBytes(): number {
    return this.bytes.device + this.bytes.upload + this.bytes.readback;
  }

  get deviceBytes(): number {
    return this.bytes.device;
  }

  allocate({ memory, contents }: HeapKind, requirements: MemoryRequirements): Placement {
    const { alignment } = requirements;
    // Otherwise each small resource would leave a sliver, which every later allocation would try in vain.
    const size = alignUp(requirements.size, alignment);
    const needed = alignUp(size, HEAP_GRANULARITY);
    for (const heap of this.heaps) {
      if (heap.memory !== memory || heap.contents !== contents) continue;
      if (memory === 'readback' && heap.ranges.capacity > needed * MAX_READBACK_SLACK) continue;
      const offset = heap.ranges.allocate(size, alignment);
      if (offset !== undefined) return { heap, offset };
    }
    if (memory === 'readback') for (const spare of this.spares) if (spare.ranges.capacity < needed) this.destroy(spare);
    // Mapped memory is scarce and mapped buffers are few, so each gets a heap sized to fit it.
    const capacity = memory === 'device' ? this.sharedCapacityFor(needed) : needed;
    const handle = addon.createHeap(this.device, { name: `${memory} ${contents}`, size: capacity, memory, contents });
    this.heaps.add({ handle, memory, contents, ranges: new RangeAllocator(capacity) });
    this.bytes[memory] += capacity;
    return this.allocate({ memory, contents }, requirements);
  }

  reserve(kind: HeapKind, requirements: MemoryRequirements): DedicatedMemory {
    const size = alignUp(requirements.size, HEAP_GRANULARITY);
    if (kind.memory === 'device') this.roomFor(size);
    this.bytes[kind.memory] += size;
    return { ...kind, size };
  }

  /** The fence that follows the last use must have completed. */
  free(memory: Placement | DedicatedMemory): void {
    if (!('heap' in memory)) {
      this.bytes[memory.memory] -= memory.size;
      return;
    }
    const { heap, offset } = memory;
    heap.ranges.free(offset);
    if (!heap.ranges.isEmpty) return;
    const spareBytes = this.spares.reduce((sum, { ranges }) => sum + ranges.capacity, 0);
    if (heap.memory !== 'readback' || spareBytes > MAX_SPARE_READBACK_BYTES) this.destroy(heap);
  }

  /** Empty readback heaps, kept because readbacks tend to repeat and the driver must pin every new page. */
  private get spares(): Heap[] {
    return [...this.heaps].filter(({ memory, ranges }) => memory === 'readback' && ranges.isEmpty);
  }

  private destroy(heap: Heap): void {
    this.heaps.delete(heap);
    this.bytes[heap.memory] -= heap.ranges.capacity;
    addon.destroy(heap.handle);
  }

  /** Heaps shrink as the budget runs out, so that little of it is reserved and unused. */
  private sharedCapacityFor(needed: number): number {
    return Math.max(needed, alignUp(Math.min(SHARED_HEAP_BYTES, this.roomFor(needed) / 8), HEAP_GRANULARITY));
  }

  /** Returns what is left of the budget. The system's changes as other programs come and go, so it is asked each time. */
  private roomFor(needed: number): number {
    const { budget, usage } = this.budget ? { budget: this.budget, usage: 0 } : addon.memoryBudget(this.device);
    const left = budget > 0 ? Math.max(budget - Math.max(usage, this.deviceBytes), 0) : Number.POSITIVE_INFINITY;
    if (needed <= left) return left;
    const limit = this.budget ? 'memoryBudgetMiB' : "the system's budget for this process";
    throw new FrameplanError(
      'OUT_OF_MEMORY',
      `${inMiB(needed)} MiB are needed, and ${limit} leaves ${inMiB(left)} of ${inMiB(budget)}`,
    );
  }
}
