// What culling does for objects whose material displaces vertices. An engine with no such material runs none of it.

import { Feature } from '../../resources/draw-features.js';
import type { DrawSource } from '../../resources/library.js';
import { CELL_ROWS } from '../storage/columns.js';
import type { WorldView } from '../storage/world.js';
import { DRAW_WORDS, type DrawList } from './draw-list.js';

/** A cell's bounds are the corners of its box, and then its largest and its smallest radius. */
const [HIGH, LARGEST_RADIUS, BOUNDS_WORDS] = [3, 6, 8];

/** Grows the spheres that the kernel has just placed in a cell, and its box, by their materials' `maxDisplacement`. */
export function growBounds({ objects, cells }: WorldView, { materials }: DrawSource, cell: number): void {
  const { sphere, mesh, material } = objects;
  const { maxDisplacement } = materials;
  const first = cell * CELL_ROWS;
  if (cells.isUniform[cell] && maxDisplacement[material[first]] === 0) return;
  let most = 0;
  for (let object = first, end = first + cells.count[cell]; object < end; object++) {
    const reach = maxDisplacement[material[object]];
    if (reach === 0 || mesh[object] === 0) continue;
    sphere[object * 4 + 3] += reach;
    most = Math.max(most, reach);
  }
  for (let word = 0; word <= LARGEST_RADIUS; word++)
    cells.bounds[cell * BOUNDS_WORDS + word] += word < HIGH ? -most : most;
}

/** Generated levels are measured at rest, where a flat sea needs two triangles. So displaced draws go without them. */
export function undoGeneratedLevels({ meshes, pipelineKeys }: DrawSource, list: DrawList, partition: number): void {
  const { draws } = list;
  const first = partition * list.drawsEach * DRAW_WORDS;
  for (let at = first; at < first + list.counts[partition * 2] * DRAW_WORDS; at += DRAW_WORDS)
    if (pipelineKeys[draws[at] >> 1].features & Feature.displaced) draws[at + 1] = meshes.finest[draws[at + 1]];
}
