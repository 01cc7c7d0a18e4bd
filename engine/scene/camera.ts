import { mat4d, vec3d } from 'wgpu-matrix';
import { FrameplanError } from '../common/errors.js';
import { checkKeys } from '../common/options.js';
import { asArgument, checkNumbers, type Vec3 } from '../common/values.js';
import { frustumPlanes } from './jobs/frustum.js';
import { relativeTo } from './origin.js';

export interface CameraOptions {
  position?: Vec3;
  lookAt?: Vec3;
  /** What points up in the picture. The default is y. */
  up?: Vec3;
  projection?: 'perspective' | 'orthographic';
  /** Of a perspective camera: vertical, in degrees. */
  fov?: number;
  /** Of an orthographic camera: how many metres the picture is high. */
  height?: number;
  /** With `far`, it also tells shadows and ambient occlusion how large the scene is. */
  near?: number;
  /** Objects past it are culled. Depth itself has no far limit. */
  far?: number;
  /** Exposure: about 2 for a street at night, and 15 for sunlight. */
  ev100?: number;
}

/** Assign to it at any time. A frame takes its values when it is frozen. */
export type Camera = Required<CameraOptions>;

export function createCamera(options: CameraOptions): Camera {
  const camera: Camera = {
    position: [0, 0, 5],
    lookAt: [0, 0, 0],
    up: [0, 1, 0],
    projection: 'perspective',
    fov: 50,
    height: 2,
    near: 0.1,
    far: 1000,
    ev100: 0,
  };
  checkKeys('a camera', options, camera);
  Object.assign(camera, Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)));
  checkFields(camera);
  return camera;
}

/** A camera in one frame. Depth is reversed: `near / distance`, or from 1 to 0 evenly if it is orthographic. */
export interface CameraView extends Omit<Camera, 'projection'> {
  isOrthographic: boolean;
  /** A length typical of what it sees, for the effects that need one. */
  scale: number;
  /** How far it is from what it looks at. */
  focus: number;
  forward: Vec3;
  aspect: number;
  view: Float64Array;
  projection: Float64Array;
  viewProjection: Float64Array;
  planes: Float32Array;
}

export const toVec3 = (values: ArrayLike<number>): Vec3 => [values[0], values[1], values[2]];

/** Any up will do but one along the view. */
export const upFor = (forward: Vec3): Vec3 => (Math.abs(forward[1]) > 0.9999 ? [0, 0, -1] : [0, 1, 0]);

const numericFields = (['position', 'lookAt', 'up', 'fov', 'height', 'near', 'far', 'ev100'] as const).map(
  (field, index) => ({ field, name: `the camera's ${field}`, width: index < 3 ? 3 : 1 }),
);

function checkFields(camera: Camera): void {
  for (const { field, name, width } of numericFields) checkNumbers(name, camera[field], width);
}

export function checkCamera(camera: Camera): void {
  const refusal = (detail: string) => new FrameplanError('BAD_ARGUMENT', detail);
  if (!camera) throw refusal(`camera must come from scene.addCamera, but is ${camera}`);
  const { position, lookAt, up, projection, fov, height, near, far } = camera;
  checkFields(camera);
  if (projection !== 'perspective' && projection !== 'orthographic')
    throw refusal(`the camera's projection must be perspective or orthographic, not ${projection}`);
  if (!(fov > 0 && fov < 180)) throw refusal(`the camera's fov must be between 0 and 180, not ${fov}`);
  if (height <= 0) throw refusal(`the camera's height must be above 0, not ${height}`);
  if (!(near > 0 && far > near)) throw refusal(`a camera needs 0 < near < far, not ${near} and ${far}`);
  if (Math.hypot(up[0], up[1], up[2]) === 0) throw refusal("the camera's up must not be zero");
  if (vec3d.distance(asArgument(position), asArgument(lookAt)) === 0)
    throw refusal("the camera's lookAt must not be its position");
}

function projectionOf({ projection, fov, height, near, far }: Camera, aspect: number): Float64Array {
  if (projection === 'perspective') return mat4d.perspectiveReverseZ((fov * Math.PI) / 180, aspect, near);
  const [right, top] = [(aspect * height) / 2, height / 2];
  return mat4d.ortho(-right, right, -top, top, far, near);
}

/** Its positions and matrices are relative to `origin`. */
export function viewOf(camera: Camera, aspect: number, origin: Vec3 = [0, 0, 0]): CameraView {
  const { lookAt, fov, height, near, far, ev100 } = camera;
  const eye = asArgument(relativeTo(origin, camera.position));
  const target = asArgument(relativeTo(origin, camera.lookAt));
  const focus = vec3d.distance(eye, target);
  const forward = toVec3(vec3d.divScalar(vec3d.subtract(target, eye), focus));
  const given = vec3d.divScalar(asArgument(camera.up), Math.hypot(...camera.up));
  const up = vec3d.length(vec3d.cross(given, asArgument(forward))) > 1e-4 ? toVec3(given) : upFor(forward);
  const view = mat4d.lookAt(eye, vec3d.add(eye, asArgument(forward)), asArgument(up));
  const projection = projectionOf(camera, aspect);
  const viewProjection = mat4d.multiply(projection, view);
  return {
    lookAt,
    up: camera.up,
    fov,
    height,
    near,
    far,
    ev100,
    position: toVec3(eye),
    isOrthographic: camera.projection === 'orthographic',
    scale: Math.sqrt(near * far),
    focus,
    forward,
    aspect,
    view,
    projection,
    viewProjection,
    planes: frustumPlanes(viewProjection, forward, toVec3(vec3d.addScaled(eye, asArgument(forward), far))),
  };
}
