// What the workers remember of a view's cached shadows, in shared memory. One frame's jobs run at a time.

import { sharedArray } from '../../../common/shared-array.js';
import { pin } from '../../../gpu/pin.js';
import { PLANE_COUNT } from '../../../scene/jobs/frustum.js';

export const SHADOW_TABLES = ['sun', 'lamps', 'sky', 'ground'] as const;
export type ShadowTable = (typeof SHADOW_TABLES)[number];

/** Of the world's `bounds` column. */
export const BOUNDS_WORDS = 8;
/** A matrix and a range. */
export const KEY_WORDS = 17;
/** A LodView. */
export const LOD_WORDS = 5;
export const NONE = -1;

/** Which cells are static. Each cell has its bounds in one of the two arrays, and is empty in the other. */
export interface CellMotion {
  readonly staticBounds: Float32Array;
  readonly movingBounds: Float32Array;
  /** Each cell's version when it was last looked at. */
  readonly versions: Float64Array;
  /** The view's age at which the cell turns static, or 0 if it is. */
  readonly restsAt: Float64Array;
  /** For how many frames it must be still. */
  readonly patience: Uint16Array;
  /** 1 if it counts as static although it sways. */
  readonly sways: Uint8Array;
}

/** The entries of one cache buffer. Each holds the static casters of one cascade or tile. */
export interface CacheEntries {
  /** Of the buffer, in words. */
  readonly capacity: number;
  /** Each entry's first word, and its number of words, or 0 if it is free. */
  readonly starts: Uint32Array;
  readonly lengths: Uint32Array;
  readonly keys: Float64Array;
  readonly planes: Float32Array;
  /** What chose its casters' levels of detail. */
  readonly lods: Float64Array;
  /** The view's age when the entry was drawn, or 0 if it holds nothing. */
  readonly drawnAt: Float64Array;
  /** For each viewport in this frame, the entry that it starts from, or NONE. */
  readonly restored: Int8Array;
  /** The viewport whose static casters this frame draws, and their entry, or NONE. */
  readonly redrawn: Int8Array;
}

export interface ShadowCacheState extends Readonly<Record<ShadowTable, CacheEntries | undefined>> {
  readonly cells: CellMotion;
  /** The sky's maps also keep foliage that sways. */
  readonly skyCells: CellMotion;
}

export const cellsOf = (state: ShadowCacheState, table: ShadowTable): CellMotion =>
  table === 'sky' ? state.skyCells : state.cells;

export const createEntries = (count: number, capacity: number): CacheEntries => ({
  capacity,
  starts: sharedArray(Uint32Array, count),
  lengths: sharedArray(Uint32Array, count),
  keys: sharedArray(Float64Array, count * KEY_WORDS),
  planes: sharedArray(Float32Array, count * PLANE_COUNT * 4),
  lods: sharedArray(Float64Array, count * LOD_WORDS),
  drawnAt: sharedArray(Float64Array, count),
  restored: sharedArray(Int8Array, count).fill(NONE),
  redrawn: sharedArray(Int8Array, 2).fill(NONE),
});

const createMotion = (cells: number): CellMotion => ({
  staticBounds: sharedArray(Float32Array, cells * BOUNDS_WORDS),
  movingBounds: sharedArray(Float32Array, cells * BOUNDS_WORDS),
  versions: sharedArray(Float64Array, cells),
  restsAt: sharedArray(Float64Array, cells),
  patience: sharedArray(Uint16Array, cells),
  sways: sharedArray(Uint8Array, cells),
});

/** A table with no entries is not cached. */
export const createCacheState = (cells: number, tables: Pick<ShadowCacheState, ShadowTable>): ShadowCacheState =>
  pin({ cells: createMotion(cells), skyCells: createMotion(tables.sky ? cells : 0), ...tables });
