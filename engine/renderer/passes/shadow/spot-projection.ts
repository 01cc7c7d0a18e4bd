import { mat4d, vec3d } from 'wgpu-matrix';
import { coneCosineAt } from '../../../scene/light-shapes.js';

/** `spotClipOf` of glsl/spot-shadow.glsl as a matrix, for the light record at `at`. */
export function spotProjectionOf(records: Float32Array, at: number): Float64Array {
  const position = [records[at], records[at + 1], records[at + 2]];
  const forward = [records[at + 8], records[at + 9], records[at + 10]];
  const up = Math.abs(forward[1]) < Math.fround(0.9) ? [0, 1, 0] : [1, 0, 0];
  const cosine = coneCosineAt(records, at);
  const spread = (1.03 * Math.sqrt(1 - cosine * cosine)) / cosine;
  const projection = mat4d.perspectiveReverseZ(2 * Math.atan(spread), 1, Math.min(0.3, records[at + 3] / 48));
  return mat4d.multiply(projection, mat4d.lookAt(position, vec3d.add(position, forward), up), projection);
}
