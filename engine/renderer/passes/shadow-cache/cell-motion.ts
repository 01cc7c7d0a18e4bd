// Sorts the world's cells into static and moving ones, on a worker.

import { Feature } from '../../../resources/draw-features.js';
import { RESTLESS_SHADOW } from '../../../resources/materials/materials.js';
import type { CullSource } from '../../../scene/jobs/culling.js';
import { CELL_ROWS } from '../../../scene/storage/columns.js';
import { BOUNDS_WORDS, type CellMotion } from './cache-state.js';

/** In frames. A cell that moves again after it turned static waits four times as long, so it cannot thrash the cache. */
const [MIN_PATIENCE, MAX_PATIENCE] = [2, 512];

/** How far a cell's shadows move while its objects stand still: without bound, unless only cut-outs are displaced. */
function swayOf({ world, materials, pipelineKeys }: CullSource, cell: number): number {
  const end = cell * CELL_ROWS + world.cells.count[cell];
  let sway = 0;
  for (let object = cell * CELL_ROWS; object < end; object++) {
    const material = world.objects.material[object];
    if (materials.shadowEdits[material] !== RESTLESS_SHADOW) continue;
    const isCutout = (pipelineKeys[materials.depthKey[material]]?.features ?? 0) & Feature.masked;
    sway = Math.max(sway, (isCutout && materials.maxDisplacement[material]) || Infinity);
  }
  return sway;
}

/**
 * A cell may turn static if it sways by `maxSway` at most. `invalidate` is given each cell that joins or leaves the
 * static ones, while `staticBounds` has its box.
 */
export function sortCells(
  motion: CellMotion,
  source: CullSource,
  age: number,
  maxSway: number,
  invalidate: (cell: number) => void,
): void {
  const { staticBounds, movingBounds, versions, restsAt, patience, sways } = motion;
  const { cells, cellCount } = source.world;
  for (let cell = 0; cell < cellCount; cell++) {
    const at = cell * BOUNDS_WORDS;
    if (cells.version[cell] !== versions[cell]) {
      if (restsAt[cell] === 0) {
        invalidate(cell);
        sways[cell] = 0;
        staticBounds.fill(0, at, at + BOUNDS_WORDS);
        patience[cell] = Math.min(Math.max(patience[cell] * 4, MIN_PATIENCE), MAX_PATIENCE);
      }
      versions[cell] = cells.version[cell];
      restsAt[cell] = age + patience[cell];
      for (let word = at; word < at + BOUNDS_WORDS; word++) movingBounds[word] = cells.bounds[word];
    } else if (restsAt[cell] === age) {
      const sway = swayOf(source, cell);
      if (sway > maxSway) continue;
      sways[cell] = sway > 0 ? 1 : 0;
      restsAt[cell] = 0;
      for (let word = at; word < at + BOUNDS_WORDS; word++) staticBounds[word] = movingBounds[word];
      movingBounds.fill(0, at, at + BOUNDS_WORDS);
      invalidate(cell);
    }
  }
}
