import { sceneLayout } from '../../gpu/protocol.js';

/** Changes are tracked, and objects are culled, in cells of this many consecutive rows. */
export const CELL_ROWS = sceneLayout.cellRows;
export const cellsFor = (rows: number): number => Math.ceil(rows / CELL_ROWS);

/** Batches do not follow the worker count, so a system sees the same ones on every machine. */
export const MAX_BATCHES = 128;
/** A group has this many batches until they reach the larger size, whose columns still fit in a core's cache. */
const [USUAL_BATCHES, MIN_BATCH_ROWS, LARGE_BATCH_ROWS] = [32, 2 * CELL_ROWS, 32 * CELL_ROWS];

export function batchesFor(rows: number): number {
  const most = Math.min(Math.max(Math.ceil(rows / LARGE_BATCH_ROWS), USUAL_BATCHES), MAX_BATCHES);
  return Math.min(Math.ceil(rows / MIN_BATCH_ROWS), most);
}

export type Column = Float64Array | Float32Array | Uint32Array;
type ColumnType = Float64ArrayConstructor | Float32ArrayConstructor | Uint32ArrayConstructor;
/** For each column, its type and its elements a row. */
export type ColumnLayout = Readonly<Record<string, readonly [ColumnType, number]>>;
export type Columns<Of extends ColumnLayout> = { readonly [Name in keyof Of]: Of[Name][0]['prototype'] };

type MemoryType = ArrayBufferConstructor | SharedArrayBufferConstructor;

/** Every scene starts with a hundred empty columns, and one buffer serves them all. */
const NO_BYTES = { own: new ArrayBuffer(0), shared: new SharedArrayBuffer(0) };

const allocate = (Memory: MemoryType, bytes: number) =>
  bytes > 0 ? new Memory(bytes) : NO_BYTES[Memory === ArrayBuffer ? 'own' : 'shared'];

export function allocateColumns<Of extends ColumnLayout>(layout: Of, rows: number, Memory: MemoryType): Columns<Of> {
  const columns: Record<string, Column> = {};
  for (const name in layout) {
    const [Type, width] = layout[name];
    columns[name] = new Type(allocate(Memory, rows * width * Type.BYTES_PER_ELEMENT) as ArrayBuffer);
  }
  return columns as Columns<Of>;
}

/** A longer copy of a column that only this thread uses. */
export function grown<Of extends Column | Int32Array>(column: Of, length: number): Of {
  const longer = new (column.constructor as new (length: number) => Of)(length);
  longer.set(column);
  return longer;
}
