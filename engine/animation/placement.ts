import { mat3d, mat4d, quatd, vec3d } from 'wgpu-matrix';
import { vec3Of } from '../common/bounds.js';
import type { Vec4 } from '../common/values.js';
import type { NodeTransform } from './skeleton-data.js';

/** Normalizes a quaternion. One of zero length gives the identity. */
export function unitRotation(rotation: ArrayLike<number>): Vec4 {
  const [x, y, z, w] = Array.from(rotation);
  const length = Math.hypot(x, y, z, w);
  return length > 0 ? [x / length, y / length, z / length, w / length] : [0, 0, 0, 1];
}

export function matrixOf({ position, rotation, scale }: NodeTransform): Float64Array {
  const matrix = mat4d.fromQuat([...rotation]);
  mat4d.scale(matrix, [...scale], matrix);
  matrix.set(position, 12);
  return matrix;
}

/** Whether its axes are more than about half a degree from perpendicular, which a TRS transform cannot express. */
export function isSheared(matrix: readonly number[]): boolean {
  const axes = [0, 4, 8].map((at) => vec3d.normalize(matrix.slice(at, at + 3)));
  return axes.some((axis, at) => Math.abs(vec3d.dot(axis, axes[(at + 1) % 3])) > 0.01);
}

/** Decomposes a matrix into translation, rotation and scale. Scales may be negative or zero. */
export function placementOf(matrix: readonly number[]): NodeTransform {
  const columns = [0, 4, 8].map((at) => matrix.slice(at, at + 3));
  const scale = columns.map((column) => Math.hypot(...column));
  if (vec3d.dot(vec3d.cross(columns[0], columns[1]), columns[2]) < 0) scale[0] *= -1;

  // An axis with zero scale can have any direction that is perpendicular to the others.
  const [first, second] = [0, 1, 2].sort((a, b) => Math.abs(scale[b]) - Math.abs(scale[a]));
  const axes = columns.map((column, axis) => vec3d.divScalar(column, scale[axis] || 1));
  if (scale[first] === 0) axes[first][first] = 1;
  if (scale[second] === 0) {
    axes[second] = vec3d.normalize(vec3d.cross(axes[first], Math.abs(axes[first][0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]));
  }
  const third = 3 - first - second;
  axes[third] = vec3d.cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);

  return {
    position: vec3Of((axis) => matrix[12 + axis]),
    rotation: unitRotation(quatd.fromMat(mat3d.create(...axes.flatMap((axis) => [...axis])))),
    scale: vec3Of((axis) => scale[axis]),
  };
}
