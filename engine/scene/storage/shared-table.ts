import { pin } from '../../gpu/pin.js';
import { sceneLayout } from '../../gpu/protocol.js';
import type { EditList } from './edit-list.js';

/** Changes are tracked, and objects are culled, in cells of this many consecutive rows. */
export const CELL_ROWS = sceneLayout.cellRows;
export const cellsFor = (rows: number): number => Math.ceil(rows / CELL_ROWS);

/** Batches do not follow the worker count, so a system sees the same ones on every machine. */
const MOST_CHUNKS = 32;
const ROWS_A_CHUNK = 2 * CELL_ROWS;
export const chunksFor = (rows: number): number => Math.min(Math.ceil(rows / ROWS_A_CHUNK), MOST_CHUNKS);

export type Column = Float64Array | Float32Array | Uint32Array;
type ColumnType = Float64ArrayConstructor | Float32ArrayConstructor | Uint32ArrayConstructor;
/** For each column, its type and its elements a row. */
export type Layout = Readonly<Record<string, readonly [ColumnType, number]>>;
export type Columns<Of extends Layout> = { readonly [Name in keyof Of]: Of[Name][0]['prototype'] };

export function allocateColumns<Of extends Layout>(
  layout: Of,
  rows: number,
  Memory: ArrayBufferConstructor | SharedArrayBufferConstructor,
): Columns<Of> {
  const entries = Object.entries(layout).map(([name, [Type, width]]) => [
    name,
    new Type(new Memory(rows * width * Type.BYTES_PER_ELEMENT) as ArrayBuffer),
  ]);
  return Object.fromEntries(entries);
}

/** Struct-of-arrays in shared memory: the render copy. Only jobs read and write it. */
export class SharedTable<Of extends Layout> {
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

  /** The old rows are moved by the frame's first job, since the previous frame's jobs may still be writing them. */
  seal(edits: EditList): void {
    if (this.rows <= this.capacity) return;
    const previous = this.columns;
    this.capacity = Math.max(this.rows, this.capacity * 2);
    this.columns = pin(allocateColumns(this.layout, this.capacity, SharedArrayBuffer));
    for (const name in this.layout) edits.move(previous[name], this.columns[name]);
  }
}
