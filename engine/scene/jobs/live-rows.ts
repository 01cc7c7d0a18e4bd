// Finds the cells to transform again because their meshes or materials have changed in the library.

import type { DrawSource, Invalidation } from '../../resources/library.js';
import { CELL_ROWS } from '../storage/columns.js';
import type { WorldView } from '../storage/world.js';

/** Whether a mesh or material in these cells has been posed or disposed of since they were last transformed. */
export function isInvalidated(
  { source, world, invalidation }: { source: DrawSource; world: WorldView; invalidation: Invalidation },
  firstCell: number,
  cells: number,
): boolean {
  if (invalidation === 'none') return false;
  const { mesh, material } = world.objects;
  const [meshVersions, materialVersions] = [source.meshes.invalidatedAt, source.materials.invalidatedAt];
  for (let cell = firstCell; cell < firstCell + cells; cell++) {
    if (invalidation === 'posed' && world.cells.hasPoses[cell] === 0) continue;
    const version = world.cells.version[cell];
    for (let object = cell * CELL_ROWS; object < cell * CELL_ROWS + world.cells.count[cell]; object++) {
      if (meshVersions[mesh[object]] > version || materialVersions[material[object]] > version) return true;
    }
  }
  return false;
}
