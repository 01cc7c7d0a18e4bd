import { ChangedRows } from './changed-rows.js';
import type { Column, ColumnLayout, Columns } from './columns.js';
import { allocateColumns, cellsFor } from './columns.js';
import type { EditList, SealedEdits } from './edit-list.js';
import { SharedTable } from './shared-table.js';

export const versionLayout = { version: [Float64Array, 1] } as const;

/** A table that the app edits: in a staging copy, whose changes reach the render copy when a frame seals them. */
export class StagedTable<Of extends ColumnLayout> extends SharedTable<Of> {
  /** For each cell, the version of the last frame that changed it. */
  readonly cells = new SharedTable(versionLayout);
  /** Replaced when the table grows. After writing to it directly, call `markChanged`. */
  staging: Columns<Of>;
  private stagingRows = 0;
  /** The exact rows of each column. Copying their neighbours too could overwrite what a job wrote. */
  private readonly changed: Record<string, ChangedRows> = {};
  private isEdited = false;

  constructor(layout: Of) {
    super(layout);
    this.staging = allocateColumns(layout, 0, ArrayBuffer);
    for (const name in layout) this.changed[name] = new ChangedRows();
  }

  override reserve(rows: number): void {
    super.reserve(rows);
    if (rows <= this.stagingRows) return;
    const previous = this.staging;
    this.stagingRows = Math.max(rows * 2, 16);
    this.staging = allocateColumns(this.layout, this.stagingRows, ArrayBuffer);
    for (const name in this.layout) {
      (this.staging[name] as Column).set(previous[name]);
      this.changed[name].grow(this.stagingRows);
    }
  }

  write(name: keyof Of & string, row: number, value: number | ArrayLike<number>): void {
    const column: Column = this.staging[name];
    if (typeof value === 'number') column[row] = value;
    else for (let index = 0; index < value.length; index++) column[row * value.length + index] = value[index];
    this.markChanged(name, row);
  }

  markChanged(name: keyof Of & string, row: number): void {
    this.changed[name].add(row);
    this.isEdited = true;
  }

  markRange(name: keyof Of & string, first: number, count: number): void {
    const changed = this.changed[name];
    for (let row = first; row < first + count; row++) changed.add(row);
    this.isEdited = true;
  }

  /** `values` holds one row for them all, or one for each. */
  writeRows(name: keyof Of & string, rows: ArrayLike<number>, values: ArrayLike<number>): void {
    const [column, changed, width]: [Column, ChangedRows, number] = [
      this.staging[name],
      this.changed[name],
      this.layout[name][1],
    ];
    const stride = values.length === width ? 0 : width;
    for (let index = 0; index < rows.length; index++) {
      for (let part = 0; part < width; part++) column[rows[index] * width + part] = values[index * stride + part];
      changed.add(rows[index]);
    }
    this.isEdited = true;
  }

  /** What the app last wrote to a column of single numbers. */
  read(name: keyof Of & string, row: number): number {
    return this.staging[name][row];
  }

  /** The next row for which `read` gives that value, or -1. */
  indexOf(name: keyof Of & string, value: number, from: number): number {
    return this.staging[name].indexOf(value, from);
  }

  /** Copies what jobs wrote to the staging copy, apart from rows whose later edits the render copy has yet to get. */
  copyBack(name: keyof Of & string, unapplied: readonly SealedEdits[]): void {
    const [staging, width]: [Column, number] = [this.staging[name], this.layout[name][1]];
    const edited = [this.changed[name].list()];
    let source: Column = this.columns[name];
    for (const { writes, moves } of unapplied.toReversed()) {
      for (const { target, ranges } of writes) if (target === source) edited.push(ranges);
      source = moves.find(({ to }) => to === source)?.from ?? source;
    }
    const kept: number[] = [];
    const forEachEdited = (visit: (at: number) => void) => {
      for (const ranges of edited)
        for (let range = 0; range < ranges.length; range += 2)
          for (let at = ranges[range] * width; at < (ranges[range] + ranges[range + 1]) * width; at++) visit(at);
    };
    forEachEdited((at) => kept.push(staging[at]));
    staging.set(source.subarray(0, this.rows * width));
    let next = 0;
    forEachEdited((at) => {
      staging[at] = kept[next++];
    });
  }

  /** Returns whether anything changed. */
  override seal(edits: EditList): boolean {
    if (!this.isEdited) return false;
    this.isEdited = false;
    super.seal(edits);
    this.cells.reserve(cellsFor(this.rows));
    this.cells.seal(edits);
    for (const name in this.layout) {
      if (this.changed[name].count === 0) continue;
      const ranges = this.changed[name].take();
      edits.write(this.staging[name], this.columns[name], this.layout[name][1], ranges, this.cells.columns.version);
    }
    return true;
  }
}
