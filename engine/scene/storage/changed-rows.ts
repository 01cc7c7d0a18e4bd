/** With more ranges than one for this many rows, it is cheaper to find them again from the flags. */
const ROWS_PER_RANGE = 8;

/** Hears which rows the app edits. */
export interface RowWatcher {
  noteChange(row: number): void;
  noteAll(): void;
}

/** A set of rows, as ranges. Adding a row allocates nothing. */
export class ChangedRows {
  count = 0;
  private flags = new Uint8Array(0);
  /** Pairs of first row and count. Those that do not fit are left out. */
  private ranges = new Uint32Array(0);
  private length = 0;
  private isScattered = false;

  grow(rows: number): void {
    const { flags, ranges } = this;
    this.flags = new Uint8Array(rows);
    this.flags.set(flags);
    this.ranges = new Uint32Array(2 * Math.ceil(rows / ROWS_PER_RANGE));
    this.ranges.set(ranges);
  }

  add(row: number): void {
    const { flags, ranges, length } = this;
    if (flags[row]) return;
    flags[row] = 1;
    this.count++;
    if (length > 0 && ranges[length - 2] + ranges[length - 1] === row) ranges[length - 1]++;
    else if (length === ranges.length) this.isScattered = true;
    else {
      ranges[length] = row;
      ranges[length + 1] = 1;
      this.length += 2;
    }
  }

  /** Pairs of first row and count. */
  list(): Uint32Array {
    return this.isScattered ? this.rangesOfFlags() : this.ranges.slice(0, this.length);
  }

  /** Empties the set, and returns its list. */
  take(): Uint32Array {
    const { flags } = this;
    const ranges = this.list();
    if (this.isScattered) flags.fill(0);
    else for (let at = 0; at < ranges.length; at += 2) flags.fill(0, ranges[at], ranges[at] + ranges[at + 1]);
    this.count = this.length = 0;
    this.isScattered = false;
    return ranges;
  }

  private rangesOfFlags(): Uint32Array {
    const { flags } = this;
    const ranges = new Uint32Array(2 * this.count);
    let length = 0;
    for (let row = 0; row < flags.length; row++) {
      if (flags[row] === 0) continue;
      if (row === 0 || flags[row - 1] === 0) {
        ranges[length] = row;
        length += 2;
      }
      ranges[length - 1]++;
    }
    return ranges.subarray(0, length);
  }
}
