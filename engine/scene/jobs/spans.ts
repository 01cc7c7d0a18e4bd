// How the jobs that transform share out the cells of groups, and hand them to the kernels.

import { SPAN_WORDS } from '../../gpu/kernels.js';
import type { GroupView } from '../group-rows.js';
import { CELL_ROWS, cellsFor } from '../storage/columns.js';

/** This many cells' records fit in the L2 cache, and take longer to transform than a worker's first native call. */
export const CELLS_PER_CALL = 16;

/** The number of world cells for each cell of a group: one for each part, or one for each light. */
export type ItemsOf = (group: GroupView) => number;

/** A block is about one native call's cells. Chunks take every nth block, since changed cells tend to be adjacent. */
const blockSizeOf = (items: number) => Math.max(Math.floor(CELLS_PER_CALL / items), 1);
const blocksOf = (group: GroupView, items: number) => Math.ceil(cellsFor(group.count) / blockSizeOf(items));

export const blocksIn = (groups: readonly GroupView[], itemsOf: ItemsOf): number =>
  groups.reduce((sum, group) => sum + blocksOf(group, itemsOf(group)), 0);

export const cellOfSpan = (spans: Uint32Array, span: number): number => spans[span * SPAN_WORDS + 2];

interface Transformer {
  itemsOf: ItemsOf;
  /** The first world cell for the group's cell `own`, or undefined if its world cells are up to date. */
  staleCellOf(group: GroupView, own: number, items: number): number | undefined;
  run(group: GroupView, spans: Uint32Array): void;
}

/** This worker's scratch. */
const words = new Uint32Array(CELLS_PER_CALL * SPAN_WORDS);

/** Batches spans, so that one call into C++ handles several. */
function transformBlocks(group: GroupView, firstBlock: number, stride: number, transformer: Transformer): void {
  const items = transformer.itemsOf(group);
  const cells = cellsFor(group.count);
  const blockSize = blockSizeOf(items);
  let length = 0;
  for (let block = firstBlock; block * blockSize < cells; block += stride) {
    for (let own = block * blockSize; own < Math.min((block + 1) * blockSize, cells); own++) {
      const firstCell = transformer.staleCellOf(group, own, items);
      for (let item = 0; firstCell !== undefined && item < items; item++) {
        words[length++] = own * CELL_ROWS;
        words[length++] = Math.min(CELL_ROWS, group.count - own * CELL_ROWS);
        words[length++] = firstCell + item;
        words[length++] = item;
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
  groups: readonly GroupView[],
  chunk: number,
  chunks: number,
  transformer: Transformer,
): void {
  let block = chunk;
  for (const group of groups) {
    const blocks = blocksOf(group, transformer.itemsOf(group));
    if (block < blocks) transformBlocks(group, block, chunks, transformer);
    block = (((block - blocks) % chunks) + chunks) % chunks;
  }
}
