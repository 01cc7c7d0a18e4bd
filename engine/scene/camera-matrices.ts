import { mat4d } from 'wgpu-matrix';
import { type CameraPose, cameraViewOf, type Intrinsics } from './camera-view.js';

/** Each matrix is 16 doubles, column by column. In its own frame a camera looks along -z, with y up. */
export interface CameraMatrices {
  cameraToWorld: Float64Array;
  worldToCamera: Float64Array;
  /** From the camera's frame to clip space, which has y up and a reversed depth from 1 to 0. */
  projection: Float64Array;
  /** From the world to OpenCV's camera frame, which looks along z, with y down. */
  extrinsics: Float64Array;
  /** What was given, or what the `fov` amounts to. An orthographic camera has none. */
  intrinsics: Intrinsics | undefined;
}

export function matricesOf(pose: CameraPose, width: number, height: number): CameraMatrices {
  const { view, projection, isOrthographic } = cameraViewOf(pose, width, height);
  const focalLength = (projection[5] * height) / 2;
  const centred = { fx: focalLength, fy: focalLength, cx: (width - 1) / 2, cy: (height - 1) / 2 };
  return {
    cameraToWorld: mat4d.inverse(view),
    worldToCamera: view,
    projection,
    extrinsics: mat4d.multiply(mat4d.scaling([1, -1, -1]), view),
    intrinsics: isOrthographic ? undefined : (pose.intrinsics ?? centred),
  };
}
