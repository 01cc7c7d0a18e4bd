// What the orbit and fly controls share.

import { quatd, vec3d } from 'wgpu-matrix';
import { FrameplanError } from '../common/errors.js';
import type { Vec2 } from '../common/values.js';
import type { Camera } from '../scene/camera.js';
import type { WindowFrame } from './window.js';

const RADIANS_PER_PIXEL = 0.004;
/** Just under 90 degrees, where the heading would flip. */
const MAX_PITCH = 1.55;

/** Radians to the right of -z, and above the horizon. */
export interface Heading {
  yaw: number;
  pitch: number;
}

export function checkCamera(name: string, camera: Camera): void {
  if (!camera?.position) throw new FrameplanError('BAD_ARGUMENT', `${name} takes a camera, and then its options`);
}

export function checkFrame(frame: WindowFrame): void {
  if (!frame?.input) throw new FrameplanError('BAD_ARGUMENT', "update takes the frame that a window's run gives");
}

/** The unit vector that a camera looks along. */
export const directionOf = ({ position, lookAt, rotation }: Camera): Float64Array =>
  rotation
    ? vec3d.transformQuat([0, 0, -1], quatd.normalize([...rotation]))
    : vec3d.normalize(vec3d.subtract([...lookAt], [...position]));

/** The heading of a direction, after a drag of so many pixels. */
export function turned([x, y, z]: Iterable<number>, drag: Vec2): Heading {
  const pitch = Math.atan2(y, Math.hypot(x, z)) - drag[1] * RADIANS_PER_PIXEL;
  return {
    yaw: Math.atan2(x, -z) + drag[0] * RADIANS_PER_PIXEL,
    pitch: Math.max(-MAX_PITCH, Math.min(pitch, MAX_PITCH)),
  };
}

export const forwardOf = ({ yaw, pitch }: Heading): number[] => [
  Math.sin(yaw) * Math.cos(pitch),
  Math.sin(pitch),
  -Math.cos(yaw) * Math.cos(pitch),
];
