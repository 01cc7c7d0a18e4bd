// Fits stable cascaded shadow maps: Valient, "Stable Rendering of Cascaded Shadow Maps", ShaderX6, 2008.
import { mat4d, vec3d } from 'wgpu-matrix';
import { sharedArray } from '../../../common/shared-array.js';
import { asArgument, toVec3, type Vec2, type Vec3 } from '../../../common/values.js';
import type { CameraView } from '../../../scene/camera-view.js';
import { upFor } from '../../../scene/camera-view.js';
import { PLANE_COUNT } from '../../../scene/jobs/frustum.js';
import { MAX_CASCADES } from '../../effects.js';

/** Texels left round the edge for the normal offset and the filter. */
const MARGIN = 14;
/** A map is this many times as deep as it is wide, towards the sun, since a penumbra needs its caster's distance. */
const DEPTH_SPAN = 4;
/** A cascade moves in steps of this share of its width, so its cached casters last while the camera moves. */
const STEP_SHARE = 1 / 16;

/** Scratch. */
const spaces = { sunView: mat4d.create(), cameraToSun: mat4d.create() };

export interface Cascade {
  matrix: Float64Array;
  planes: Float32Array;
  /** Along the camera's axis. A point uses the first cascade whose span holds it. */
  span: Vec2;
  /** The size of a texel, in metres. */
  texel: number;
  /** The depth of that distance. */
  texelDepth: number;
}

/** Where a view keeps its slices along the camera's axis, for later jobs and frames: a count, then their ends. */
export const createSlices = (): Float64Array => sharedArray(Float64Array, 1 + 2 * MAX_CASCADES);
export const writeSlices = (words: Float64Array, slices: readonly Vec2[]): void =>
  words.set([slices.length, ...slices.flat()]);
export const readSlices = (words: Float64Array): Vec2[] =>
  Array.from({ length: words[0] }, (_, slice) => [words[1 + 2 * slice], words[2 + 2 * slice]]);

/** Whether the last slice holds the others, and does not follow them. */
export const areNested = (slices: readonly Vec2[]): boolean =>
  slices.length > 1 && slices[slices.length - 1][0] < slices[0][0] + 0.3 * (slices[0][1] - slices[0][0]);

/** How far the picture reaches from the camera's axis, along x or y, at a distance of 1. */
const reachOf = (projection: Float64Array, axis: 0 | 1) => (1 + Math.abs(projection[8 + axis])) / projection[5 * axis];

/** The bounding sphere of the frustum slice between two distances: its distance along the axis, and its radius. */
function sphereAbout({ projection, isOrthographic }: CameraView, start: number, end: number) {
  const cornerSquared = reachOf(projection, 0) ** 2 + reachOf(projection, 1) ** 2;
  const middle = Math.min(((start + end) / 2) * (isOrthographic ? 1 : 1 + cornerSquared), end);
  // Rounded, so that a slice which only moves keeps its size to the last bit.
  return {
    middle,
    held: Math.fround(Math.sqrt((end - middle) ** 2 + cornerSquared * (isOrthographic ? 1 : end * end))),
  };
}

/**
 * Culling planes for a cascade's casters. The map covers much more than its frustum slice, so these are the sides of
 * the slice's box in the sun's view space, except the side that faces the sun.
 */
function casterPlanes(
  { projection, isOrthographic }: CameraView,
  { sunView, cameraToSun }: Record<'sunView' | 'cameraToSun', Float64Array>,
  distances: readonly number[],
  margin: number,
): Float32Array {
  const planes = new Float32Array(PLANE_COUNT * 4);
  for (let side = 0; side < PLANE_COUNT; side++) {
    const axis = side >> 1;
    const inward = side & 1 ? -1 : 1;
    const spread =
      Math.abs(cameraToSun[axis]) * reachOf(projection, 0) + Math.abs(cameraToSun[4 + axis]) * reachOf(projection, 1);
    let outermost = Number.POSITIVE_INFINITY;
    for (const distance of distances) {
      const centre = inward * (cameraToSun[12 + axis] - cameraToSun[8 + axis] * distance);
      outermost = Math.min(outermost, centre - spread * (isOrthographic ? 1 : distance));
    }
    for (let column = 0; column < 3; column++) planes[side * 4 + column] = inward * sunView[column * 4 + axis];
    planes[side * 4 + 3] = margin - outermost;
  }
  return planes;
}

/** The sides of a cascade's whole map, and its far end, where the reversed depth is 0. */
export function mapPlanesOf(matrix: Float64Array): Float32Array {
  const planes = new Float32Array(PLANE_COUNT * 4);
  for (let side = 0; side < PLANE_COUNT; side++) {
    const row = side >> 1;
    const scale = (side & 1 ? -1 : 1) / Math.hypot(matrix[row], matrix[4 + row], matrix[8 + row]);
    for (let column = 0; column < 4; column++) planes[side * 4 + column] = scale * matrix[column * 4 + row];
    if (row < 2) planes[side * 4 + 3] += Math.abs(scale);
  }
  return planes;
}

/**
 * Each cascade bounds a sphere, whose size is rotation-invariant, and snaps to whole texels, so edges do not shimmer.
 */
export function cascadesFor(camera: CameraView, toSun: Vec3, slices: readonly Vec2[], size: number): Cascade[] {
  const forward = toVec3(vec3d.negate(asArgument(toSun)));
  const { sunView, cameraToSun } = spaces;
  mat4d.lookAt([0, 0, 0], asArgument(forward), asArgument(upFor(forward)), sunView);
  mat4d.multiply(sunView, mat4d.inverse(camera.view, cameraToSun), cameraToSun);

  const cascades: Cascade[] = [];
  for (const [start, end] of slices) {
    const { middle, held } = sphereAbout(camera, start, end);
    const stepTexels = Math.floor(size * STEP_SHARE);
    const margin = Math.min(MARGIN, size / 16);
    const texel = (2 * held) / (size - 2 * margin - stepTexels);
    const step = texel * stepTexels;
    const radius = (texel * size) / 2;
    const centre = vec3d.addScaled(asArgument(camera.position), asArgument(camera.forward), middle);
    vec3d.transformMat4(centre, sunView, centre);
    const x = Math.round(centre[0] / step) * step;
    const y = Math.round(centre[1] / step) * step;
    const z = Math.round(centre[2] / step) * step;
    const projection = mat4d.ortho(
      x - radius,
      x + radius,
      y - radius,
      y + radius,
      radius - z,
      (1 - 2 * DEPTH_SPAN) * radius - z,
    );
    const matrix = mat4d.multiply(projection, sunView, projection);
    const planes = casterPlanes(camera, spaces, [start, end], margin * texel);
    // A span that is centred on the eye blends into the next only at its far end.
    const isNested = areNested(slices) && cascades.length < slices.length - 1;
    cascades.push({ matrix, planes, span: [isNested ? start : -end, end], texel, texelDepth: 1 / (DEPTH_SPAN * size) });
  }
  return cascades;
}
