import { type BoundsBuilder, boundsOfPoints } from '../../common/bounds.js';
import { CharacterMesh } from '../../resources/meshes/character-mesh.js';
import type { Meshes } from '../../resources/meshes/meshes.js';
import { ALL_LAYERS } from '../layers.js';
import { addToBox, emptyBox } from './matrix.js';
import { forEachPiece, type PieceVisitor, type Placements } from './placements.js';

/** Adds the boxes of what the items show, by default of all. An item whose transform is not finite shows nothing. */
export function addShownBounds(builder: BoundsBuilder, from: Placements, meshes: Meshes, items?: number[]): void {
  const box = new Float64Array(6);
  const add: PieceVisitor = (mesh, _, matrix, item) => {
    const bounds =
      mesh instanceof CharacterMesh ? boundsOfPoints(mesh.positionsPosedBy(from.paletteOf(item))) : mesh.bounds;
    addToBox(emptyBox(box), bounds, matrix);
    if (!box.every(Number.isFinite)) return;
    builder.addPoint(box, 0);
    builder.addPoint(box, 3);
  };
  for (let at = 0; at < (items?.length ?? from.end); at++)
    forEachPiece(from, items?.[at] ?? at, ALL_LAYERS, meshes, add);
}
