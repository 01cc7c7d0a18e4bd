import { vec3d } from 'wgpu-matrix';
import type { Bounds } from '../common/bounds.js';
import { centreOf, radiusOf, vec3Of } from '../common/bounds.js';
import type { CameraOptions } from '../scene/camera.js';
import type { CameraData } from './model-data.js';

/** The far plane for a camera that has none, as a multiple of the distance to the far side of the model. */
const ENDLESS_FAR = 100;
/** Replaces a near plane of 0, which glTF allows for an orthographic camera. It is a fraction of the far plane. */
const MIN_NEAR = 1e-6;

/** Places a glTF camera by its node's world `matrix`, ignoring scale as glTF does. `bounds` are the model's. */
export function cameraOptionsOf(camera: CameraData, matrix: Float64Array, bounds: Bounds): CameraOptions {
  const direction = (column: number) => {
    const values = matrix.subarray(column * 4, column * 4 + 3);
    const length = Math.hypot(...values);
    return vec3Of((axis) => (length > 0 ? values[axis] / length : Number(axis === column)));
  };
  const [position, back] = [vec3Of((axis) => matrix[12 + axis]), direction(2)];
  const focus = Math.max(vec3d.distance([...position], [...centreOf(bounds)]), radiusOf(bounds)) || 1;
  const far = Number.isFinite(camera.far) ? camera.far : Math.max(focus + radiusOf(bounds), camera.near) * ENDLESS_FAR;
  return {
    position,
    lookAt: vec3Of((axis) => position[axis] - back[axis] * focus),
    up: direction(1),
    near: camera.near > 0 ? camera.near : far * MIN_NEAR,
    far,
    ...(camera.height === undefined
      ? { projection: 'perspective', fov: camera.fov }
      : { projection: 'orthographic', height: camera.height }),
  };
}
