// How the jobs that transform share out the cells of groups, and hand them to the kernels.

import { Change, SPAN_WORDS } from '../../gpu/kernels.js';
import type { GroupView } from '../group-rows.js';
import { CELL_ROWS, cellsFor } from '../storage/columns.js';

/** Reading a native call's arguments takes as long as moving a dozen cells. This many records still fit in the cache. */
export const CELLS_PER_CALL = 64;
/** Chunks take every nth block, since changed cells tend to be adjacent. */
export const CELLS_PER_BLOCK = 16;

/** The number of world cells for each cell of a group: one for each part, or one for each light. */
export type ItemsOf = (group: GroupView) => number;

const blockSizeOf = (items: number) => Math.max(Math.floor(CELLS_PER_BLOCK / items), 1);
const blocksOf = (group: GroupView, items: number) => Math.ceil(cellsFor(group.count) / blockSizeOf(items));

export const blocksIn = (groups: readonly GroupView[], itemsOf: ItemsOf): number =>
  groups.reduce((sum, group) => sum + blocksOf(group, itemsOf(group)), 0);

export const cellOfSpan = (spans: Uint32Array, span: number): number => spans[span * SPAN_WORDS + 2];

/** The groups that may have changed in a frame. */
export interface ChangedGroups {
  groups: readonly GroupView[];
  /** For each, what its systems have changed in all its cells. Edits show in the cells' versions. */
  moves: readonly (Change | undefined)[];
}

export interface Transformer {
  /** The world's cells' versions. A cell that has this frame's `version` is done. */
  versions: Float64Array;
  version: number;
  itemsOf: ItemsOf;
  /** The first world cell for the group's cell `own`. */
  firstCellOf(group: GroupView, own: number): number;
  /** Whether those world cells must be made anew, however the group has moved. */
  isStale(group: GroupView, own: number, firstCell: number, items: number): boolean;
  run(group: GroupView, spans: Uint32Array): void;
}

/** This worker's scratch. */
const words = new Uint32Array(CELLS_PER_CALL * SPAN_WORDS);

/** The group's cells from `first` to before `end`, in blocks that start every `stride` cells. */
export interface CellBlocks {
  first: number;
  end: number;
  size: number;
  stride: number;
}

/** Batches spans, so that one call into C++ handles several. */
export function transformBlocks(
  group: GroupView,
  move: Change | undefined,
  { first, end, size, stride }: CellBlocks,
  transformer: Transformer,
): void {
  const items = transformer.itemsOf(group);
  let length = 0;
  for (let start = first; start < end; start += stride) {
    for (let own = start; own < Math.min(start + size, end); own++) {
      const firstCell = transformer.firstCellOf(group, own);
      if (transformer.versions[firstCell] === transformer.version) continue;
      const change = transformer.isStale(group, own, firstCell, items) ? Change.everything : move;
      for (let item = 0; change !== undefined && item < items; item++) {
        words[length++] = own * CELL_ROWS;
        words[length++] = Math.min(CELL_ROWS, group.count - own * CELL_ROWS);
        words[length++] = firstCell + item;
        words[length++] = item;
        words[length++] = change;
        if (length < words.length) continue;
        transformer.run(group, words);
        length = 0;
      }
    }
  }
  if (length > 0) transformer.run(group, words.subarray(0, length));
}

/** Blocks are counted through all the groups. */
export function transformChunk(
  { groups, moves }: ChangedGroups,
  chunk: number,
  chunks: number,
  transformer: Transformer,
): void {
  let block = chunk;
  for (let at = 0; at < groups.length; at++) {
    const group = groups[at];
    const items = transformer.itemsOf(group);
    const [size, blocks] = [blockSizeOf(items), blocksOf(group, items)];
    const own = { first: block * size, end: cellsFor(group.count), size, stride: chunks * size };
    if (block < blocks) transformBlocks(group, moves[at], own, transformer);
    block = (((block - blocks) % chunks) + chunks) % chunks;
  }
}
