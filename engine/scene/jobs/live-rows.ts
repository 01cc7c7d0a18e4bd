// How the transform job follows the library, whose meshes and materials come and go under the objects that name them.
import type { DrawSource } from '../../resources/library.js';
import { CELL_ROWS } from '../storage/shared-table.js';
import type { WorldView } from '../storage/world.js';

/** The most that has happened to meshes and materials since a scene's last frame. */
export type Disturbance = 'none' | 'posed' | 'disposed';

/** Whether a mesh or material in these cells has been posed or disposed of since they were last transformed. */
export function isDisturbed(
  { source, world, disturbance }: { source: DrawSource; world: WorldView; disturbance: Disturbance },
  firstCell: number,
  cells: number,
): boolean {
  if (disturbance === 'none') return false;
  const { mesh, material } = world.objects;
  const [meshStamps, materialStamps] = [source.meshes.disturbedAt, source.materials.disturbedAt];
  for (let cell = firstCell; cell < firstCell + cells; cell++) {
    if (disturbance === 'posed' && world.cells.hasPoses[cell] === 0) continue;
    const stamp = world.cells.stamp[cell];
    for (let object = cell * CELL_ROWS; object < cell * CELL_ROWS + world.cells.count[cell]; object++) {
      if (meshStamps[mesh[object]] > stamp || materialStamps[material[object]] > stamp) return true;
    }
  }
  return false;
}
