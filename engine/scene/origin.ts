// Camera-relative rendering. Positions are doubles and the GPU's are floats, so each frame is drawn relative to an
// origin that stays near its camera.

import type { Vec3 } from '../common/values.js';
import { pinIfItRecurs } from '../gpu/pin.js';
import type { CameraPose } from './camera-view.js';

/** Within this many near distances of the origin, a float resolves about a thousandth of the near distance. */
const REACH = 2 ** 13;
/** The least near distance as a fraction of far, for cameras whose near distance is far below the scene's scale. */
const MIN_NEAR_SHARE = 1e-5;

/** A frame's views share an origin up to this many steps away, since each origin transforms every object again. */
const SHARED_STEPS = 8;

type Eye = Pick<CameraPose, 'position' | 'near' | 'far'>;

const stepOf = ({ near, far }: Eye) => 2 ** Math.ceil(Math.log2(Math.max(near, far * MIN_NEAR_SHARE) * REACH));

const isWithin = ({ position }: Eye, origin: Vec3, reach: number) =>
  Math.abs(position[0] - origin[0]) < reach &&
  Math.abs(position[1] - origin[1]) < reach &&
  Math.abs(position[2] - origin[2]) < reach;

/** Moving the origin transforms every object again, so `current` is kept while it is close enough. */
export function originFor(camera: Eye, current: Vec3 | undefined, isShared = false): Vec3 {
  // A fast path for most frames: no step is shorter than this distance.
  if (current && isWithin(camera, current, camera.near * REACH)) return current;
  const step = stepOf(camera);
  if (current && isWithin(camera, current, isShared ? step * SHARED_STEPS : step)) return current;
  const snap = (axis: number) => Math.round(camera.position[axis] / step) * step + 0;
  return pinIfItRecurs([snap(0), snap(1), snap(2)]);
}

export const isSamePoint = (a: Vec3, b: Vec3): boolean => a[0] === b[0] && a[1] === b[1] && a[2] === b[2];
