import { pin } from '../../gpu/pin.js';
import type { ColumnLayout, Columns } from './columns.js';
import { allocateColumns } from './columns.js';
import type { EditList } from './edit-list.js';

/** Struct-of-arrays in shared memory: the render copy. Only jobs read and write it. */
export class SharedTable<Of extends ColumnLayout> {
  /** Replaced when the table grows. Frames that are already frozen keep the arrays that they were given. */
  columns: Columns<Of>;
  protected rows = 0;
  private capacity = 0;

  constructor(readonly layout: Of) {
    this.columns = pin(allocateColumns(layout, 0, SharedArrayBuffer));
  }

  reserve(rows: number): void {
    this.rows = Math.max(this.rows, rows);
  }

  /** Has the frame's first job fill those rows with zeros. After `seal`. */
  clear(edits: EditList, first: number, count: number): void {
    for (const name in this.layout) {
      const width = this.layout[name][1];
      edits.clear(this.columns[name], first * width, (first + count) * width);
    }
  }

  /** The old rows are moved by the frame's first job, since the previous frame's jobs may still be writing them. */
  seal(edits: EditList): void {
    if (this.rows <= this.capacity) return;
    const previous = this.columns;
    this.capacity = Math.max(this.rows, this.capacity * 2);
    this.columns = pin(allocateColumns(this.layout, this.capacity, SharedArrayBuffer));
    for (const name in this.layout) edits.move(previous[name], this.columns[name]);
  }
}
