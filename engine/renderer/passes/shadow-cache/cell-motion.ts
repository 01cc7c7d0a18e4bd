// Sorts the world's cells into static and moving ones, on a worker. Only speed depends on the result.

import { RESTLESS_SHADOW } from '../../../resources/materials/materials.js';
import type { CullSource } from '../../../scene/jobs/culling.js';
import { CELL_ROWS } from '../../../scene/storage/columns.js';
import { BOUNDS_WORDS, type CellMotion } from './cache-state.js';

/** In frames. A cell that moves again after it turned static waits four times as long, so it cannot thrash the cache. */
const [MIN_PATIENCE, MAX_PATIENCE] = [2, 512];

function hasRestlessMaterial({ world, materials }: CullSource, cell: number): boolean {
  const { material } = world.objects;
  const end = cell * CELL_ROWS + world.cells.count[cell];
  for (let object = cell * CELL_ROWS; object < end; object++)
    if (materials.shadowEdits[material[object]] === RESTLESS_SHADOW) return true;
  return false;
}

/** `invalidate` is given each cell that joins or leaves the static ones, while `staticBounds` has its box. */
export function sortCells(
  motion: CellMotion,
  source: CullSource,
  age: number,
  invalidate: (cell: number) => void,
): void {
  const { staticBounds, movingBounds, versions, restsAt, patience } = motion;
  const { cells, cellCount } = source.world;
  for (let cell = 0; cell < cellCount; cell++) {
    const at = cell * BOUNDS_WORDS;
    if (cells.version[cell] !== versions[cell]) {
      if (restsAt[cell] === 0) {
        invalidate(cell);
        staticBounds.fill(0, at, at + BOUNDS_WORDS);
        patience[cell] = Math.min(Math.max(patience[cell] * 4, MIN_PATIENCE), MAX_PATIENCE);
      }
      versions[cell] = cells.version[cell];
      restsAt[cell] = age + patience[cell];
      for (let word = at; word < at + BOUNDS_WORDS; word++) movingBounds[word] = cells.bounds[word];
    } else if (restsAt[cell] === age && !hasRestlessMaterial(source, cell)) {
      restsAt[cell] = 0;
      for (let word = at; word < at + BOUNDS_WORDS; word++) staticBounds[word] = movingBounds[word];
      movingBounds.fill(0, at, at + BOUNDS_WORDS);
      invalidate(cell);
    }
  }
}
