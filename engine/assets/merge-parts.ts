import { mat4d } from 'wgpu-matrix';
import type { MeshGeometry } from '../resources/meshes/mesh-geometry.js';
import type { Part } from '../scene/group-parts.js';

/** Joins the parts' triangles. They stay counter-clockwise in a part that is mirrored. */
export function mergeParts(parts: readonly Part[]): MeshGeometry {
  const pieces = parts
    .map(({ mesh, matrix }) => ({ ...mesh.readGeometry(), matrix: Array.from(matrix ?? mat4d.identity()) }))
    .filter(({ topology }) => topology === 'triangles');
  const totalOf = (name: 'positions' | 'indices') => pieces.reduce((sum, piece) => sum + piece[name].length, 0);
  const [positions, indices] = [new Float32Array(totalOf('positions')), new Uint32Array(totalOf('indices'))];
  let [position, index] = [0, 0];
  for (const { positions: own, indices: corners, matrix } of pieces) {
    const order = mat4d.determinant(matrix) < 0 ? [0, 2, 1] : [0, 1, 2];
    for (let at = 0; at < corners.length; at += 3)
      for (const corner of order) indices[index++] = position / 3 + corners[at + corner];
    for (let at = 0; at < own.length; at += 3) {
      for (let row = 0; row < 3; row++)
        positions[position++] =
          matrix[row] * own[at] + matrix[4 + row] * own[at + 1] + matrix[8 + row] * own[at + 2] + matrix[12 + row];
    }
  }
  return { positions, indices, topology: 'triangles' };
}
