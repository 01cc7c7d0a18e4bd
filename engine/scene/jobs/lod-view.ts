// What the culling kernel needs to choose levels of detail by size on screen. Workers only.

import type { Vec3 } from '../../common/values.js';
import type { DrawSource } from '../../resources/library.js';
import { focalLengthOf, REFERENCE_FOCAL_LENGTH } from '../../resources/meshes/lod-metric.js';
import type { CameraView } from '../camera-view.js';

/** The kernel works in single precision. */
const MAX_FACTOR = 1e30;

/**
 * An object looks as large as it would in the reference view at a squared distance of `scale` times its squared
 * distance from `eye`, plus `offset`. A camera's shadow views use the camera's, so that a shadow matches its caster.
 */
export interface LodView {
  readonly eye: Vec3;
  readonly scale: number;
  readonly offset: number;
}

/** `rows` is the picture's height in pixels. */
export function lodViewOf({ position, isOrthographic, fov, height }: CameraView, rows: number): LodView {
  const pixelsPerUnit = isOrthographic ? rows / height : focalLengthOf(fov, rows);
  const factor = Math.min((REFERENCE_FOCAL_LENGTH / pixelsPerUnit) ** 2, MAX_FACTOR);
  return { eye: position, scale: isOrthographic ? 0 : factor, offset: isOrthographic ? factor : 0 };
}

/** This worker's scratch, and what it was last filled for. */
let limits = new Float32Array(new SharedArrayBuffer(0));
let filledFor: LodView | undefined;

/**
 * The meshes' `lodLimit` column for one view of one frame, valid until the next call. The kernel measures to an
 * object's centre, but an error shows most at its near side, so a generated level starts one radius later. How far
 * that is in the reference view depends on `scale`.
 */
export function lodLimitsFor(view: LodView, { meshes, meshCount }: DrawSource): Float32Array {
  if (view === filledFor) return limits;
  filledFor = view;
  if (limits.length < meshCount) limits = new Float32Array(new SharedArrayBuffer(meshCount * 8));
  const { lodLimit, isLodGenerated } = meshes;
  const radius = Math.sqrt(view.scale);
  for (let row = 0; row < meshCount; row++)
    limits[row] = isLodGenerated[row] ? (Math.sqrt(lodLimit[row]) + radius) ** 2 : lodLimit[row];
  return limits;
}
