// Positions are doubles, and the GPU's are floats. So a frame is drawn about an origin that stays near its camera.
import type { Vec3 } from '../common/values.js';

/** Within this many near distances of the origin, a float resolves about a thousandth of the near distance. */
const REACH = 2 ** 13;
/** For a camera whose near distance says nothing of its scale. */
const SMALLEST_NEAR_SHARE = 1e-5;

/** Moving the origin transforms every object again, so `current` is kept while it will do. */
export function originFor(camera: { position: Vec3; near: number; far: number }, current?: Vec3): Vec3 {
  const { position, near, far } = camera;
  const step = 2 ** Math.ceil(Math.log2(Math.max(near, far * SMALLEST_NEAR_SHARE) * REACH));
  if (current?.every((part, axis) => Math.abs(position[axis] - part) < step)) return current;
  const snap = (axis: number) => Math.round(position[axis] / step) * step + 0;
  return [snap(0), snap(1), snap(2)];
}

export const relativeTo = (origin: Vec3, point: Vec3): Vec3 => [
  point[0] - origin[0],
  point[1] - origin[1],
  point[2] - origin[2],
];
