// What the hierarchy and the groups show, and where, read from their staging copies. App thread.

import { type Mesh, meshWithId } from '../../resources/meshes/mesh.js';
import type { Meshes } from '../../resources/meshes/meshes.js';
import type { Group } from '../group.js';
import { PART_WORDS } from '../group-parts.js';
import { SHOWN, WORLD_LAYERS } from '../hierarchy/world-transforms.js';
import type { Hierarchy, SceneObject } from '../scene-object.js';
import { createMatrix, type Matrix, multiply } from './matrix.js';

/** An object of the hierarchy, or a row of a group. */
export type Identity =
  { object: SceneObject; group?: undefined; row?: undefined } | { object?: undefined; group: Group; row: number };

/** An item is a node, or a row. */
export interface Placements {
  /** One past the last item. */
  readonly end: number;
  /** If there are any, every item draws these and not its own mesh. */
  readonly parts: Float64Array;
  /** 0 for an item that is hidden or gone. Only others have a matrix. */
  layersOf(item: number): number;
  writeMatrix(item: number, matrix: Matrix): void;
  meshOf(item: number): number;
  materialOf(item: number): number;
  /** Undefined unless the item is a character. */
  paletteOf(item: number): Float32Array | undefined;
  identify(item: number): Identity;
}

export class TreePlacements implements Placements {
  readonly parts = new Float64Array(0);

  constructor(private readonly tree: Hierarchy) {}

  get end(): number {
    return this.tree.nodes.end;
  }

  layersOf(node: number): number {
    if (!this.tree.objectOf(node)?.mesh) return 0;
    const { cache } = this.tree.nodes;
    const at = cache.resolve(node);
    return cache.world[at + SHOWN] * cache.world[at + WORLD_LAYERS];
  }

  writeMatrix(node: number, matrix: Matrix): void {
    const { cache } = this.tree.nodes;
    const at = cache.resolve(node);
    for (let row = 0; row < 3; row++)
      for (let column = 0; column < 4; column++) matrix[row * 4 + column] = cache.world[at + column * 3 + row];
  }

  meshOf(node: number): number {
    return this.tree.objectOf(node)?.mesh?.index ?? 0;
  }

  materialOf(node: number): number {
    return this.tree.objectOf(node)?.material?.index ?? 0;
  }

  paletteOf(node: number): Float32Array | undefined {
    return this.tree.characters.get(this.tree.meshes.characterOf(node))?.palette;
  }

  identify(node: number): Identity {
    return { object: this.tree.objectOf(node) as SceneObject };
  }
}

export class GroupPlacements implements Placements {
  readonly parts: Float64Array;

  constructor(private readonly group: Group) {
    this.parts = group.rows.prefab.parts;
  }

  get end(): number {
    return this.group.rows.end;
  }

  layersOf(row: number): number {
    const { alive, visible, layers } = this.group.rows.staging;
    return alive[row] && visible[row] ? layers[row] : 0;
  }

  writeMatrix(row: number, matrix: Matrix): void {
    const { position, rotation, scale } = this.group.rows.staging;
    const x = rotation[row * 4];
    const y = rotation[row * 4 + 1];
    const z = rotation[row * 4 + 2];
    const w = rotation[row * 4 + 3];
    const twice = 2 / (x * x + y * y + z * z + w * w);
    const scaleX = scale[row * 3];
    const scaleY = scale[row * 3 + 1];
    const scaleZ = scale[row * 3 + 2];
    matrix[0] = (1 - twice * (y * y + z * z)) * scaleX;
    matrix[1] = twice * (x * y - z * w) * scaleY;
    matrix[2] = twice * (x * z + y * w) * scaleZ;
    matrix[3] = position[row * 3];
    matrix[4] = twice * (x * y + z * w) * scaleX;
    matrix[5] = (1 - twice * (x * x + z * z)) * scaleY;
    matrix[6] = twice * (y * z - x * w) * scaleZ;
    matrix[7] = position[row * 3 + 1];
    matrix[8] = twice * (x * z - y * w) * scaleX;
    matrix[9] = twice * (y * z + x * w) * scaleY;
    matrix[10] = (1 - twice * (x * x + y * y)) * scaleZ;
    matrix[11] = position[row * 3 + 2];
  }

  meshOf(row: number): number {
    return this.group.rows.staging.mesh[row];
  }

  materialOf(row: number): number {
    return this.group.rows.staging.material[row];
  }

  paletteOf(row: number): Float32Array | undefined {
    return this.group.paletteOf?.(this.group.rows.staging, row);
  }

  identify(row: number): Identity {
    return { group: this.group, row };
  }
}

/** `matrix` places the mesh in the world. It is scratch. */
export type PieceVisitor = (mesh: Mesh, material: number, matrix: Matrix, item: number) => void;

const [itemMatrix, partMatrix] = [createMatrix(), createMatrix()];

/** Visits the live meshes that an item draws, if it is shown in one of `layers`. */
export function forEachPiece(from: Placements, item: number, layers: number, meshes: Meshes, visit: PieceVisitor) {
  if ((from.layersOf(item) & layers) === 0) return;
  const { parts } = from;
  from.writeMatrix(item, itemMatrix);
  const own = parts.length === 0 ? meshWithId(meshes, from.meshOf(item)) : undefined;
  if (own) visit(own, from.materialOf(item), itemMatrix, item);
  for (let end = PART_WORDS; end <= parts.length; end += PART_WORDS) {
    const mesh = meshWithId(meshes, parts[end - 2]);
    if (!mesh) continue;
    multiply(itemMatrix, parts, end - PART_WORDS, partMatrix);
    visit(mesh, parts[end - 1], partMatrix, item);
  }
}
