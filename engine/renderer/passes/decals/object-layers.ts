// The objects' masks of layers, which only decals need on the GPU.

import { CELL_ROWS } from '../../../scene/storage/columns.js';
import type { WorldView } from '../../../scene/storage/world.js';

/** This worker's scratch. */
let words = new Uint32Array(0);

function sharesLayers({ objects, cells }: WorldView, cell: number): boolean {
  if (cells.isUniform[cell]) return true;
  const first = cell * CELL_ROWS;
  for (let at = first + 1; at < first + cells.count[cell]; at++)
    if (objects.layers[at] !== objects.layers[first]) return false;
  return true;
}

/**
 * Two words a cell, where its masks start and their stride, and then the masks. A cell whose objects agree has one, at
 * a stride of 0. It is valid until the next call.
 */
export function packObjectLayers(world: WorldView): Uint32Array {
  const { cellCount, objects } = world;
  const most = cellCount * (2 + CELL_ROWS) + 1;
  if (words.length < most) words = new Uint32Array(most);
  let end = cellCount * 2;
  for (let cell = 0; cell < cellCount; cell++) {
    const count = sharesLayers(world, cell) ? 1 : CELL_ROWS;
    words[cell * 2] = end;
    words[cell * 2 + 1] = count > 1 ? 1 : 0;
    for (let row = 0; row < count; row++) words[end++] = objects.layers[cell * CELL_ROWS + row];
  }
  return words.subarray(0, Math.max(end, 1));
}
