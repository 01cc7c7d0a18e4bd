import { mat4d, vec3d } from 'wgpu-matrix';
import type { Vec3 } from '../common/values.js';
import { asArgument, relativeTo, toVec3 } from '../common/values.js';
import { frustumPlanes } from './jobs/frustum.js';

/** A pinhole camera's calibration, in a view's pixels. As in OpenCV, the top left pixel's centre is (0, 0). */
export interface Intrinsics {
  /** The focal lengths. */
  fx: number;
  fy: number;
  /** The principal point. */
  cx: number;
  cy: number;
}

/** A camera's values at one moment, in the world. It is plain data, and never changes. */
export interface CameraPose {
  position: Vec3;
  lookAt: Vec3;
  up: Vec3;
  projection: 'perspective' | 'orthographic';
  fov: number;
  height: number;
  /** Of a perspective camera, in place of `fov`. */
  intrinsics: Intrinsics | undefined;
  near: number;
  far: number;
  /** If the exposure is automatic, a view's pose has a guess from the sun and the sky. Only the GPU has the truth. */
  ev100: number;
  isAutoExposed: boolean;
}

/** A camera in one frame. Depth is reversed: `near / distance`, or linear from 1 to 0 if it is orthographic. */
export interface CameraView extends Omit<CameraPose, 'projection' | 'isAutoExposed' | 'intrinsics'> {
  isOrthographic: boolean;
  /** A typical length in the view, the geometric mean of near and far, for effects that need a scale. */
  scale: number;
  /** The distance from the camera to `lookAt`. */
  focus: number;
  forward: Vec3;
  view: Float64Array;
  projection: Float64Array;
  viewProjection: Float64Array;
  planes: Float32Array;
}

/** An up vector that is not parallel to `forward`. */
export const upFor = (forward: Vec3): Vec3 => (Math.abs(forward[1]) > 0.9999 ? [0, 0, -1] : [0, 1, 0]);

/** The third column shears the frustum towards the principal point. */
function pinholeProjectionOf({ fx, fy, cx, cy }: Intrinsics, near: number, columns: number, rows: number) {
  const projection = mat4d.perspectiveReverseZ(Math.PI / 2, 1, near);
  projection[0] = (2 * fx) / columns;
  projection[5] = (2 * fy) / rows;
  projection[8] = 1 - (2 * cx + 1) / columns;
  projection[9] = (2 * cy + 1) / rows - 1;
  return projection;
}

function projectionOf(pose: CameraPose, columns: number, rows: number): Float64Array {
  const { projection, intrinsics, fov, height, near, far } = pose;
  if (intrinsics) return pinholeProjectionOf(intrinsics, near, columns, rows);
  const aspect = columns / rows;
  if (projection === 'perspective') return mat4d.perspectiveReverseZ((fov * Math.PI) / 180, aspect, near);
  const [right, top] = [(aspect * height) / 2, height / 2];
  return mat4d.ortho(-right, right, -top, top, far, near);
}

/** For a picture of that many pixels. Its positions and matrices are relative to `origin`. */
export function cameraViewOf(camera: CameraPose, columns: number, rows: number, origin: Vec3 = [0, 0, 0]): CameraView {
  const { lookAt, intrinsics, height, near, far, ev100 } = camera;
  const eye = asArgument(relativeTo(origin, camera.position));
  const target = asArgument(relativeTo(origin, camera.lookAt));
  const focus = vec3d.distance(eye, target);
  const forward = toVec3(vec3d.divScalar(vec3d.subtract(target, eye), focus));
  const given = vec3d.divScalar(asArgument(camera.up), Math.hypot(...camera.up));
  const up = vec3d.length(vec3d.cross(given, asArgument(forward))) > 1e-4 ? toVec3(given) : upFor(forward);
  const view = mat4d.lookAt(eye, vec3d.add(eye, asArgument(forward)), asArgument(up));
  const projection = projectionOf(camera, columns, rows);
  const viewProjection = mat4d.multiply(projection, view);
  return {
    lookAt,
    up: camera.up,
    fov: intrinsics ? (Math.atan(1 / projection[5]) * 360) / Math.PI : camera.fov,
    height,
    near,
    far,
    ev100,
    position: toVec3(eye),
    isOrthographic: camera.projection === 'orthographic',
    scale: Math.sqrt(near * far),
    focus,
    forward,
    view,
    projection,
    viewProjection,
    planes: frustumPlanes(viewProjection, forward, toVec3(vec3d.addScaled(eye, asArgument(forward), far))),
  };
}
