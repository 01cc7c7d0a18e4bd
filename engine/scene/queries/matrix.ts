// Affine transforms in doubles, with no allocation.
import type { Bounds } from '../../common/bounds.js';

/** Three rows of four numbers, as a group's parts have them. */
export type Matrix = Float64Array;
export const createMatrix = (): Matrix => new Float64Array(12);

/** Of a flattened object's size. */
const FLAT_THICKNESS = 1e-7;

/** `result` is `outer` times the matrix that starts at `at`. */
export function multiply(outer: Matrix, inner: Float64Array, at: number, result: Matrix): void {
  for (let row = 0; row < 12; row += 4) {
    for (let column = 0; column < 4; column++) {
      result[row + column] =
        outer[row] * inner[at + column] +
        outer[row + 1] * inner[at + 4 + column] +
        outer[row + 2] * inner[at + 8 + column];
    }
    result[row + 3] += outer[row + 3];
  }
}

/** Writes the adjugate of the first three columns, and returns their determinant. */
function adjugate(matrix: Matrix, result: Matrix): number {
  for (let row = 0; row < 3; row++) {
    const next = (row + 1) % 3;
    const last = (row + 2) % 3;
    result[row * 4] = matrix[4 + next] * matrix[8 + last] - matrix[8 + next] * matrix[4 + last];
    result[row * 4 + 1] = matrix[8 + next] * matrix[last] - matrix[next] * matrix[8 + last];
    result[row * 4 + 2] = matrix[next] * matrix[4 + last] - matrix[4 + next] * matrix[last];
  }
  return result[0] * matrix[0] + result[1] * matrix[4] + result[2] * matrix[8];
}

/** Inverts the first three columns, if they span an area. A scale of 0 along one axis becomes a very small one. */
export function invert(matrix: Matrix, result: Matrix): boolean {
  let determinant = adjugate(matrix, result);
  for (let axis = 0; axis < 3 && determinant === 0; axis++) {
    // The adjugate's row is the cross product of the other two columns.
    const size = Math.sqrt(Math.hypot(result[axis * 4], result[axis * 4 + 1], result[axis * 4 + 2]));
    if (size === 0) continue;
    for (let row = 0; row < 3; row++) matrix[row * 4 + axis] += (result[axis * 4 + row] / size) * FLAT_THICKNESS;
    determinant = adjugate(matrix, result);
  }
  for (let at = 0; at < 11; at++) result[at] /= determinant;
  return determinant !== 0;
}

export function emptyBox(box: Float64Array): Float64Array {
  box[0] = box[1] = box[2] = Number.POSITIVE_INFINITY;
  box[3] = box[4] = box[5] = Number.NEGATIVE_INFINITY;
  return box;
}

/** Grows `box`, a lower and an upper corner, to hold the transformed bounds. */
export function addToBox(box: Float64Array, { min, max }: Bounds, matrix: Matrix): void {
  const x = (min[0] + max[0]) / 2;
  const y = (min[1] + max[1]) / 2;
  const z = (min[2] + max[2]) / 2;
  const halfX = max[0] - x;
  const halfY = max[1] - y;
  const halfZ = max[2] - z;
  for (let axis = 0, row = 0; axis < 3; axis++, row += 4) {
    const centre = matrix[row] * x + matrix[row + 1] * y + matrix[row + 2] * z + matrix[row + 3];
    const reach = Math.abs(matrix[row]) * halfX + Math.abs(matrix[row + 1]) * halfY + Math.abs(matrix[row + 2]) * halfZ;
    box[axis] = Math.min(box[axis], centre - reach);
    box[axis + 3] = Math.max(box[axis + 3], centre + reach);
  }
}
