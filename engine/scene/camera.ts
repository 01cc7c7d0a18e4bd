import { quatd, vec3d } from 'wgpu-matrix';
import { checkInteger, FrameplanError } from '../common/errors.js';
import { checkKeys } from '../common/options.js';
import {
  asArgument,
  checkNumbers,
  toVec3,
  type Vec3,
  type Vec3Like,
  type Vec4,
  type Vec4Like,
} from '../common/values.js';
import { limits } from '../gpu/protocol.js';
import { type CameraMatrices, matricesOf } from './camera-matrices.js';
import type { CameraPose, Intrinsics } from './camera-view.js';
import { isSamePoint } from './origin.js';
import type { SceneCore } from './scene-core.js';
import { SceneObject } from './scene-object.js';

export interface CameraOptions {
  /** The object that it moves with. `position`, `lookAt`, `up` and `rotation` are then in that object's frame. */
  parent?: SceneObject | null;
  position?: Vec3Like;
  lookAt?: Vec3Like;
  /** What points up in the picture. The default is y. */
  up?: Vec3Like;
  /** A quaternion, in place of `lookAt` and `up`: the camera looks along its own -z. Assigning `lookAt` clears it. */
  rotation?: Vec4Like | null;
  projection?: 'perspective' | 'orthographic';
  /** Of a perspective camera: vertical, in degrees. */
  fov?: number;
  /** Of a perspective camera, in place of `fov`. */
  intrinsics?: Intrinsics | null;
  /** Of an orthographic camera: how many metres the picture is high. */
  height?: number;
  /** With `far`, it also tells shadows and ambient occlusion how large the scene is. */
  near?: number;
  /** Objects past it are culled. Depth itself has no far limit. */
  far?: number;
  /** Exposure: about 2 for a street at night, and 15 for sunlight. `auto` meters the picture, and adapts over time. */
  ev100?: number | 'auto';
}

/** Assign to it at any time. A frame takes its values when it is frozen. */
export interface Camera
  extends Required<Pick<CameraOptions, 'projection' | 'fov' | 'height' | 'near' | 'far'>>,
    Pick<CameraOptions, 'parent' | 'intrinsics'> {
  /** A vector reads as the object that was assigned. */
  get position(): Vec3;
  set position(value: Vec3Like);
  get lookAt(): Vec3;
  set lookAt(value: Vec3Like);
  get up(): Vec3;
  set up(value: Vec3Like);
  get rotation(): Vec4 | null;
  set rotation(value: Vec4Like | null | undefined);
  /** It reads as what was assigned, `'auto'` too, but is typed as a number so that `camera.ev100 += 1` compiles. */
  get ev100(): number;
  set ev100(value: number | 'auto');
  /**
   * Its matrices as it is now, for a view of that width and height.
   *
   * @example
   * const { intrinsics, extrinsics } = camera.matrices([640, 480]);
   */
  matrices(size: readonly [number, number]): CameraMatrices;
}

const refusal = (detail: string) => new FrameplanError('BAD_ARGUMENT', detail);

/** It throws on assignment to a field that the camera does not have. */
const unknownFields = new Proxy(
  {},
  {
    set(_, name, __, camera) {
      throw refusal(`a camera has no "${String(name)}"; it has ${Object.keys(camera).join(', ')}`);
    },
  },
);

const cameraPrototype = Object.create(unknownFields, {
  matrices: {
    value(this: Camera, size: readonly [number, number]): CameraMatrices {
      const side = (name: string, at: number) => checkInteger(`the ${name} in size`, size?.[at], 1, limits.textureSize);
      return matricesOf(poseOfCamera(this), side('width', 0), side('height', 1));
    },
  },
});

type CameraFields = Omit<Camera, 'matrices'>;

export function createCamera(options: CameraOptions, scene: SceneCore): Camera {
  let lookAt: Vec3 = [0, 0, 0];
  const camera: CameraFields = {
    parent: null,
    position: [0, 0, 5],
    get lookAt() {
      return lookAt;
    },
    set lookAt(point) {
      lookAt = point;
      camera.rotation = null;
    },
    up: [0, 1, 0],
    rotation: null,
    projection: 'perspective',
    fov: 50,
    intrinsics: null,
    height: 2,
    near: 0.1,
    far: 1000,
    ev100: 0,
  };
  checkKeys('a camera', options, camera);
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  // A camera with a parent starts at the parent's position and orientation.
  if (options.parent && !options.lookAt) Object.assign(camera, { position: [0, 0, 0], rotation: [0, 0, 0, 1] });
  Object.assign(camera, given, options.rotation && { rotation: options.rotation });
  checkFields(camera, scene);
  return Object.setPrototypeOf(camera, cameraPrototype);
}

function checkIntrinsics(intrinsics: Intrinsics, projection: Camera['projection']): void {
  checkKeys("the camera's intrinsics", intrinsics, { fx: 0, fy: 0, cx: 0, cy: 0 });
  const { fx, fy, cx, cy } = intrinsics;
  checkNumbers("the camera's fx, fy, cx and cy", [fx, fy, cx, cy], 4);
  if (!(fx > 0 && fy > 0)) throw refusal(`the camera's fx and fy must be above 0, not ${fx} and ${fy}`);
  if (projection === 'orthographic') throw refusal('an orthographic camera has no intrinsics: set them to null');
}

function checkFields(camera: CameraFields, scene: SceneCore | undefined): void {
  const { parent, rotation, intrinsics } = camera;
  if (intrinsics !== undefined && intrinsics !== null) checkIntrinsics(intrinsics, camera.projection);
  checkNumbers("the camera's position", camera.position, 3);
  checkNumbers("the camera's lookAt", camera.lookAt, 3);
  checkNumbers("the camera's up", camera.up, 3);
  checkNumbers("the camera's fov", camera.fov, 1);
  checkNumbers("the camera's height", camera.height, 1);
  checkNumbers("the camera's near", camera.near, 1);
  checkNumbers("the camera's far", camera.far, 1);
  const { ev100 }: CameraOptions = camera;
  if (typeof ev100 !== 'string') checkNumbers("the camera's ev100", camera.ev100, 1);
  else if (ev100 !== 'auto') throw refusal(`the camera's ev100 must be a number or 'auto', not ${ev100}`);
  if (rotation !== undefined && rotation !== null) {
    checkNumbers("the camera's rotation", rotation, 4);
    if (Math.hypot(...Array.from(rotation)) === 0)
      throw refusal("the camera's rotation must be a quaternion, and not all zeros");
  }
  if (parent === undefined || parent === null) return;
  if (!(parent instanceof SceneObject) || (scene && parent.tree.scene !== scene))
    throw new FrameplanError('STALE_HANDLE', "the camera's parent is not an object of this scene");
  if (parent.isRemoved)
    throw new FrameplanError('STALE_HANDLE', `the camera's parent "${parent.name}" has been removed`);
}

const ZERO: Vec3 = [0, 0, 0];

/** Looks along the rotation's -z. */
function turn(pose: CameraPose, rotation: Vec4): void {
  const unit = quatd.normalize(Array.from(rotation));
  pose.lookAt = toVec3(vec3d.add(asArgument(pose.position), vec3d.transformQuat([0, 0, -1], unit)));
  pose.up = toVec3(vec3d.transformQuat([0, 1, 0], unit));
}

/** A parent's scale moves the camera, and leaves its lens and its near and far as they are. */
function mount(pose: CameraPose, parent: SceneObject): void {
  const matrix = parent.worldMatrix;
  pose.position = toVec3(vec3d.transformMat4(asArgument(pose.position), matrix));
  pose.lookAt = toVec3(vec3d.transformMat4(asArgument(pose.lookAt), matrix));
  pose.up = toVec3(vec3d.transformMat4Upper3x3(asArgument(pose.up), matrix));
}

/** Checks the camera, and takes it as it is now. Its parent must be in `scene`, if that is given. */
export function poseOfCamera(camera: Camera, scene?: SceneCore): CameraPose {
  if (!camera) throw refusal(`camera must come from scene.addCamera, but is ${camera}`);
  checkFields(camera, scene);
  const { parent, rotation, projection, fov, height, near, far, ev100 } = camera;
  if (projection !== 'perspective' && projection !== 'orthographic')
    throw refusal(`the camera's projection must be perspective or orthographic, not ${projection}`);
  if (!(fov > 0 && fov < 180)) throw refusal(`the camera's fov must be between 0 and 180, not ${fov}`);
  if (height <= 0) throw refusal(`the camera's height must be above 0, not ${height}`);
  if (!(near > 0 && far > near)) throw refusal(`a camera needs 0 < near < far, not ${near} and ${far}`);

  const isAutoExposed = typeof ev100 === 'string';
  const position = toVec3(camera.position);
  const pose = {
    position,
    lookAt: toVec3(camera.lookAt),
    up: toVec3(camera.up),
    projection,
    fov,
    height,
    intrinsics: camera.intrinsics ? { ...camera.intrinsics } : undefined,
    near,
    far,
    ev100: isAutoExposed ? 0 : ev100,
    isAutoExposed,
  };
  if (rotation) turn(pose, rotation);
  if (parent) mount(pose, parent);
  const because = parent ? ', nor may its parent have a scale of 0' : '';
  if (isSamePoint(pose.up, ZERO)) throw refusal(`the camera's up must not be zero${because}`);
  if (isSamePoint(pose.position, pose.lookAt)) throw refusal(`the camera's lookAt must not be its position${because}`);
  return pose;
}
