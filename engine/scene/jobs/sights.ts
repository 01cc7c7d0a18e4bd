// What a system sees of a group: a copy of its columns from before the tick's systems, and a spatial hash grid of it.

import { FrameplanError } from '../../common/errors.js';
import { checkAmounts } from '../../common/values.js';
import type { Column } from '../storage/columns.js';

export const MAX_SIGHT_JOBS = 16;
/** For each job, the lowest and the highest cell along each axis that its rows are in. */
export const EXTENT_WORDS = 6;
/** Past every bucket. */
export const NO_BUCKET = 2 ** 30 - 1;

/** The rows sorted by bucket, and by row within one. A bucket holds every cell that hashes to it. */
export interface Grid {
  cellSize: number;
  /** By row. */
  buckets: Uint32Array;
  /** Where each bucket starts in `rows`. Their number is a power of two, and one more entry ends the last. */
  starts: Uint32Array;
  rows: Uint32Array;
  /** The first is that of all the rows, once they are sorted. */
  extents: Float64Array;
}

export interface Sight {
  count: number;
  from: Readonly<Record<string, Column>>;
  to: Readonly<Record<string, Column>>;
  widths: Readonly<Record<string, number>>;
  grid: Grid | undefined;
}

/** A group as the previous tick left it, with the app's edits since. No system changes it during the tick. */
export interface SeenGroup {
  /** One past its last row. */
  count: number;
  /** Those that the system asked for, with `alive`, and with `position` if it has a grid. */
  columns: Readonly<Record<string, Column>>;

  /**
   * Fills `found` with the live rows within `radius` of a point, nearest first, as many as fit. Returns their number.
   * It is fastest for a radius of up to half of the grid's cell.
   *
   * @example
   * const found = new Uint32Array(8);
   * const count = batch.seen.cars.near(0, 0, 0, 2, found);
   */
  near(x: number, y: number, z: number, radius: number, found: Uint32Array): number;
}

/** Cells that are neighbours along x get neighbouring buckets. */
export const bucketOf = (x: number, y: number, z: number, mask: number) =>
  ((x | 0) + Math.imul(y, 0x9e3779b1) + Math.imul(z, 0x85ebca77)) & mask;

/** This worker's scratch: the squared distances of the rows that have been found. */
let squares = new Float64Array(16);

/** Keeps `found` in order of distance, and then of row. Returns its new count. */
function insert(found: Uint32Array, count: number, row: number, square: number): number {
  let at = count;
  for (; at > 0 && (squares[at - 1] > square || (squares[at - 1] === square && found[at - 1] > row)); at--) {
    if (at === found.length) continue;
    found[at] = found[at - 1];
    squares[at] = squares[at - 1];
  }
  if (at === found.length) return count;
  found[at] = row;
  squares[at] = square;
  return Math.min(count + 1, found.length);
}

export class GroupSight implements SeenGroup {
  readonly count: number;
  private readonly grid: Grid | undefined;
  private readonly position: Float64Array;

  constructor(
    sight: Sight,
    readonly columns: SeenGroup['columns'],
  ) {
    this.count = sight.count;
    this.grid = sight.grid;
    this.position = sight.to.position as Float64Array;
  }

  near(x: number, y: number, z: number, radius: number, found: Uint32Array): number {
    const { grid, position } = this;
    if (!grid) throw new FrameplanError('UNDECLARED_ACCESS', 'it calls `near` on a group that it sees with no `grid`');
    if (!(radius >= 0)) checkAmounts('the radius of near', radius, 1);
    if (!(found instanceof Uint32Array)) throw new FrameplanError('BAD_ARGUMENT', 'near fills a Uint32Array');
    if (squares.length < found.length) squares = new Float64Array(found.length);
    const { starts, rows, extents } = grid;
    const scale = 1 / grid.cellSize;
    const mask = starts.length - 2;
    const firstX = Math.max(Math.floor((x - radius) * scale), extents[0]);
    const firstY = Math.max(Math.floor((y - radius) * scale), extents[1]);
    const firstZ = Math.max(Math.floor((z - radius) * scale), extents[2]);
    const lastX = Math.min(Math.floor((x + radius) * scale), extents[3]);
    const lastY = Math.min(Math.floor((y + radius) * scale), extents[4]);
    const lastZ = Math.min(Math.floor((z + radius) * scale), extents[5]);
    if (!(firstX <= lastX && firstY <= lastY && firstZ <= lastZ)) return 0;
    const isCountable = Math.max(-firstX, -firstY, -firstZ, lastX, lastY, lastZ) < Number.MAX_SAFE_INTEGER;
    if (!isCountable || (lastX - firstX + 1) * (lastY - firstY + 1) * (lastZ - firstZ + 1) > this.count)
      return this.searchAll(grid, x, y, z, radius, found);

    let count = 0;
    for (let cellY = firstY; cellY <= lastY; cellY++) {
      for (let cellZ = firstZ; cellZ <= lastZ; cellZ++) {
        for (let cellX = firstX; cellX <= lastX; cellX++) {
          const bucket = bucketOf(cellX, cellY, cellZ, mask);
          for (let at = starts[bucket], end = starts[bucket + 1]; at < end; at++) {
            const row = rows[at];
            const rowX = position[row * 3];
            const rowY = position[row * 3 + 1];
            const rowZ = position[row * 3 + 2];
            const square = (rowX - x) * (rowX - x) + (rowY - y) * (rowY - y) + (rowZ - z) * (rowZ - z);
            if (square > radius * radius) continue;
            // Another of the cells may share the bucket.
            if (
              Math.floor(rowX * scale) === cellX &&
              Math.floor(rowY * scale) === cellY &&
              Math.floor(rowZ * scale) === cellZ
            )
              count = insert(found, count, row, square);
          }
        }
      }
    }
    return count;
  }

  private searchAll(
    { starts, rows }: Grid,
    x: number,
    y: number,
    z: number,
    radius: number,
    found: Uint32Array,
  ): number {
    const { position } = this;
    let count = 0;
    for (const row of rows.subarray(0, starts[starts.length - 1])) {
      const square = (position[row * 3] - x) ** 2 + (position[row * 3 + 1] - y) ** 2 + (position[row * 3 + 2] - z) ** 2;
      if (square <= radius * radius) count = insert(found, count, row, square);
    }
    return count;
  }
}
