import { FrameplanError } from '../common/errors.js';
import { addon, type Handle, type HeapDesc, type MemoryRequirements } from './addon.js';
import { alignUp, RangeAllocator } from './range-allocator.js';

const SHARED_HEAP_BYTES = 64 * 2 ** 20;
/** Enough for a 4K picture in each of four frames in flight. */
const MAX_SPARE_READBACK_BYTES = 128 * 2 ** 20;
/** So that a view's few bytes of counters, which last, do not hold on to a large picture's heap. */
const MAX_READBACK_SLACK = 16;
/** D3D12 sizes heaps in these steps. */
export const HEAP_GRANULARITY = 64 * 1024;

type HeapKind = Pick<HeapDesc, 'memory' | 'contents'>;

interface Heap extends HeapKind {
  handle: Handle<'heap'>;
  ranges: RangeAllocator;
}

/** Memory that one or more resources may be placed in. */
export interface Placement {
  readonly heap: Heap;
  readonly offset: number;
}

/** Places resources in a few large heaps, since drivers limit the number of allocations and make each one slow. */
export class Heaps {
  private readonly heaps = new Set<Heap>();

  /** `budget` bounds the heaps in device memory. */
  constructor(
    private readonly device: Handle<'device'>,
    private readonly budget: number,
  ) {}

  get reservedBytes(): number {
    return [...this.heaps].reduce((sum, heap) => sum + heap.ranges.capacity, 0);
  }

  get deviceBytes(): number {
    return [...this.heaps].reduce((sum, heap) => sum + (heap.memory === 'device' ? heap.ranges.capacity : 0), 0);
  }

  allocate({ memory, contents }: HeapKind, { size, alignment }: MemoryRequirements): Placement {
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
    return this.allocate({ memory, contents }, { size, alignment });
  }

  /** The fence that follows the last use must have completed. */
  free({ heap, offset }: Placement): void {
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
    addon.destroy(heap.handle);
  }

  /** Heaps shrink as the budget runs out, so that little of it is reserved and unused. */
  private sharedCapacityFor(needed: number): number {
    const left = this.budget - this.deviceBytes;
    if (needed <= left) return Math.max(needed, alignUp(Math.min(SHARED_HEAP_BYTES, left / 8), HEAP_GRANULARITY));
    const [wanted, free, budget] = [needed, left, this.budget].map((bytes) => +(bytes / 2 ** 20).toFixed(1));
    throw new FrameplanError(
      'OUT_OF_MEMORY',
      `${wanted} MiB are needed, and memoryBudgetMiB leaves ${free} of ${budget}`,
    );
  }
}
