import { SortedList } from '../common/sorted-list.js';

export const alignUp = (value: number, alignment: number): number => Math.ceil(value / alignment) * alignment;

interface Gap {
  readonly start: number;
  readonly end: number;
}

const roomOf = ({ start, end }: Gap) => end - start;

/** A best-fit allocator of aligned ranges in `[0, capacity)`. It coalesces adjacent free ranges. */
export class RangeAllocator {
  /** The free ranges, sorted by size and then by offset. No two are adjacent. */
  private readonly gaps = new SortedList<Gap>((a, b) => roomOf(a) - roomOf(b) || a.start - b.start);
  /** Each gap, by its start and by its end. */
  private readonly gapAt = new Map<number, Gap>();
  private readonly sizes = new Map<number, number>();

  constructor(public capacity: number) {
    this.addGap(0, capacity);
  }

  get isEmpty(): boolean {
    return this.sizes.size === 0;
  }

  /** Where the last range that is in use ends. */
  get end(): number {
    return this.gapAt.get(this.capacity)?.start ?? this.capacity;
  }

  /** Returns the offset, or `undefined` when no gap is large enough. */
  allocate(size: number, alignment = 1): number | undefined {
    const gap = this.gaps.find(
      (each) => roomOf(each) < size,
      ({ start, end }) => alignUp(start, alignment) + size <= end,
    );
    if (!gap) return undefined;
    const offset = alignUp(gap.start, alignment);
    this.removeGap(gap);
    this.addGap(gap.start, offset);
    this.addGap(offset + size, gap.end);
    this.sizes.set(offset, size);
    return offset;
  }

  /** Adds room at the end. */
  grow(capacity: number): void {
    this.addGap(this.capacity, capacity);
    this.capacity = capacity;
  }

  free(offset: number): void {
    const size = this.sizes.get(offset);
    if (size === undefined) throw new RangeError(`no range starts at ${offset}`);
    this.sizes.delete(offset);
    this.addGap(offset, offset + size);
  }

  /** Coalesces the new gap with adjacent ones. */
  private addGap(start: number, end: number): void {
    if (start === end) return;
    const [before, after] = [this.gapAt.get(start), this.gapAt.get(end)];
    if (before) this.removeGap(before);
    if (after) this.removeGap(after);
    const gap = { start: before?.start ?? start, end: after?.end ?? end };
    this.gaps.add(gap);
    this.gapAt.set(gap.start, gap).set(gap.end, gap);
  }

  private removeGap(gap: Gap): void {
    this.gaps.delete(gap);
    this.gapAt.delete(gap.start);
    this.gapAt.delete(gap.end);
  }
}

/** For rows of a table that grows by itself. */
export class GrowingRanges extends RangeAllocator {
  take(count: number): number {
    const first = this.allocate(count);
    if (first !== undefined) return first;
    this.grow(this.capacity * 2 + count);
    return this.take(count);
  }
}
