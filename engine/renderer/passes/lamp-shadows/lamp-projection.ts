// The views of a lamp's shadow: one for a spot light, or the six faces of a cube. glsl/lamp-shadow.glsl derives the same
// from the light's record.

import type { Vec3 } from '../../../common/values.js';
import { frustumPlanes, PLANE_COUNT } from '../../../scene/jobs/frustum.js';
import { coneCosineAt, LightWord } from '../../../scene/light-shapes.js';

export const CUBE_FACES = 6;
/** One perspective view cannot hold a cone much wider than 80 degrees from its axis. */
const WIDEST_CONE_COSINE = 0.17;
/** Texels left round a face's edge for the filter. */
const FACE_MARGIN = 2;

/** A square perspective view from a lamp. */
export interface LampView {
  position: Vec3;
  right: Vec3;
  up: Vec3;
  forward: Vec3;
  /** The tangent of half its field of view. */
  spread: number;
  range: number;
  bulbRadius: number;
}

export const needsCube = (records: Float32Array, at: number): boolean =>
  !(coneCosineAt(records, at) >= WIDEST_CONE_COSINE);

const vectorAt = (records: Float32Array, at: number): Vec3 => [records[at], records[at + 1], records[at + 2]];
const dot = (a: Vec3, b: Vec3) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
const along = (axis: number, sign: number): Vec3 => [
  axis === 0 ? sign : 0,
  axis === 1 ? sign : 0,
  axis === 2 ? sign : 0,
];

export function spotViewOf(records: Float32Array, at: number): LampView {
  const forward = vectorAt(records, at + LightWord.direction);
  const across = cross(forward, along(Math.abs(forward[1]) < Math.fround(0.9) ? 1 : 0, 1));
  const length = Math.sqrt(dot(across, across));
  const right: Vec3 = [across[0] / length, across[1] / length, across[2] / length];
  const cosine = coneCosineAt(records, at);
  const spread = (1.03 * Math.sqrt(1 - cosine * cosine)) / cosine;
  const range = records[at + LightWord.range];
  return {
    position: vectorAt(records, at),
    right,
    up: cross(right, forward),
    forward,
    spread,
    range,
    bulbRadius: records[at + LightWord.bulbRadius],
  };
}

/** Faces go +x, -x, +y, -y, +z, -z. `size` is in texels. */
export function faceViewOf(records: Float32Array, at: number, face: number, size: number): LampView {
  const [axis, sign] = [face >> 1, face & 1 ? -1 : 1];
  return {
    position: vectorAt(records, at),
    right: along((axis + 2) % 3, sign),
    up: along((axis + 1) % 3, 1),
    forward: along(axis, sign),
    spread: size / (size - 2 * FACE_MARGIN),
    range: records[at + LightWord.range],
    bulbRadius: records[at + LightWord.bulbRadius],
  };
}

/** Depth is reversed and has no far limit. The near plane lies inside the bulb. */
export function writeProjection(
  { position, right, up, forward, spread, bulbRadius }: LampView,
  matrix: Float64Array,
): void {
  for (let column = 0; column < 4; column++) {
    matrix[column * 4] = (column < 3 ? right[column] : -dot(right, position)) / spread;
    matrix[column * 4 + 1] = (column < 3 ? up[column] : -dot(up, position)) / spread;
    matrix[column * 4 + 2] = column < 3 ? 0 : 0.75 * bulbRadius;
    matrix[column * 4 + 3] = column < 3 ? forward[column] : -dot(forward, position);
  }
}

/** The sides of the pyramid that `writeProjection` gave this matrix for, and its base. */
export function pyramidPlanesOf(matrix: Float64Array, range: number): Float32Array {
  const forward: Vec3 = [matrix[3], matrix[7], matrix[11]];
  const reach = range - matrix[15];
  return frustumPlanes(matrix, forward, [forward[0] * reach, forward[1] * reach, forward[2] * reach]);
}

/** The box around a light's sphere. Culling has five planes, so it is open at the top. */
export function boxPlanesOf(records: Float32Array, at: number): Float32Array {
  const planes = new Float32Array(PLANE_COUNT * 4);
  for (let side = 0; side < PLANE_COUNT; side++) {
    const [axis, inward] = [[0, 0, 2, 2, 1][side], side & 1 ? -1 : 1];
    planes[side * 4 + axis] = inward;
    planes[side * 4 + 3] = records[at + LightWord.range] - inward * records[at + axis];
  }
  return planes;
}

/** False if one of the planes has the view's whole pyramid behind it. */
export function reachesInto({ position, right, up, forward, spread, range }: LampView, planes: Float32Array): boolean {
  for (let at = 0; at < planes.length; at += 4) {
    const normal = vectorAt(planes, at);
    const lean = dot(normal, forward) + spread * (Math.abs(dot(normal, right)) + Math.abs(dot(normal, up)));
    if (dot(normal, position) + planes[at + 3] + range * Math.max(lean, 0) < 0) return false;
  }
  return true;
}
