import { FrameplanError } from '../common/errors.js';
import { checkNumbers } from '../common/values.js';
import { sceneLayout } from '../gpu/protocol.js';
import type { Library } from '../resources/library.js';
import type { Material } from '../resources/materials/materials.js';
import type { Mesh } from '../resources/meshes/mesh.js';
import { indexIn } from './group-columns.js';
import type { Column } from './storage/columns.js';

/** One of the meshes that every object of a group is made of. */
export interface Part {
  readonly mesh: Mesh;
  readonly material?: Material;
  /** Places it in the object's frame: 16 numbers, column by column. */
  readonly matrix?: ArrayLike<number>;
}

/** The most that a character needs on the GPU: rows of the pose table, and vertices of the skin cache. */
export interface CharacterCost {
  rows: number;
  vertices: number;
}

/** What animates the rows of a group. */
export interface GroupAnimation {
  readonly rig: unknown;
  readonly clips: readonly string[];
  readonly cost: CharacterCost;
}

/** Gives the palette of an animated group's row, which is valid until the next call. App thread. */
export type RowPalettes = (columns: Readonly<Record<string, Column>>, row: number) => Float32Array;

export interface AnimatedParts {
  parts: readonly Part[];
  animation: GroupAnimation;
  paletteOf: RowPalettes;
}

/** Three rows of the matrix, then the mesh and the material. */
export const PART_WORDS = sceneLayout.partWords;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function packParts(library: Library, parts: readonly Part[]): Float64Array {
  if (!Array.isArray(parts)) throw new FrameplanError('BAD_ARGUMENT', "a group's parts must be an array");
  const packed = new Float64Array(parts.length * PART_WORDS);
  parts.forEach(({ mesh, material, matrix = IDENTITY }: Part, index) => {
    checkNumbers("a part's matrix", matrix, 16);
    const rows = [0, 1, 2].flatMap((row) => [0, 4, 8, 12].map((column) => matrix[column + row]));
    const indices = [indexIn(library, 'mesh', mesh), indexIn(library, 'material', material ?? null)];
    packed.set([...rows, ...indices], index * PART_WORDS);
  });
  return packed;
}
