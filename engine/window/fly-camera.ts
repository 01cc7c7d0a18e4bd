import { quatd, vec3d } from 'wgpu-matrix';
import type { Vec3 } from '../common/values.js';
import { toVec3 } from '../common/values.js';
import type { Camera } from '../scene/camera.js';
import type { Input } from './input.js';

const RADIANS_PER_PIXEL = 0.004;
/** Just under 90 degrees, where the heading would flip. */
const MAX_PITCH = 1.55;
const FAST = 5;

interface Pose {
  position: Vec3;
  /** Radians to the right of -z, and above the horizon. */
  yaw: number;
  pitch: number;
}

function poseOf({ position, lookAt, rotation }: Camera): Pose {
  const [x, y, z] = rotation
    ? vec3d.transformQuat([0, 0, -1], quatd.normalize(Array.from(rotation)))
    : vec3d.subtract(Array.from(lookAt), Array.from(position));
  return { position: toVec3(position), yaw: Math.atan2(x, -z), pitch: Math.atan2(y, Math.hypot(x, z)) };
}

/** W, A, S and D move, E and Q go up and down, Shift speeds up, and a mouse drag looks around. */
export class FlyCamera {
  private pose: Pose | undefined;

  /** `speed` is in units a second. */
  constructor(
    private readonly camera: Camera,
    private readonly speed: number,
  ) {}

  /** Leaves the camera alone until the first input, and from then on overrides whatever else moves it. */
  update(input: Input, deltaTime: number): void {
    const axis = (more: string, less: string) => Number(input.down(more)) - Number(input.down(less));
    const [right, up, ahead] = [axis('KeyD', 'KeyA'), axis('KeyE', 'KeyQ'), axis('KeyW', 'KeyS')];
    if (!this.pose && ![right, up, ahead, ...input.drag].some(Boolean)) return;

    const from = this.pose ?? poseOf(this.camera);
    const yaw = from.yaw + input.drag[0] * RADIANS_PER_PIXEL;
    const pitch = Math.max(-MAX_PITCH, Math.min(from.pitch - input.drag[1] * RADIANS_PER_PIXEL, MAX_PITCH));
    const forward = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch)];
    const heading = vec3d.normalize(
      vec3d.addScaled([Math.cos(yaw) * right, up, Math.sin(yaw) * right], forward, ahead),
    );
    const pace = input.down('ShiftLeft') || input.down('ShiftRight') ? FAST : 1;
    const position = toVec3(vec3d.addScaled([...from.position], heading, this.speed * pace * deltaTime));

    this.pose = { position, yaw, pitch };
    this.camera.position = position;
    this.camera.lookAt = toVec3(vec3d.add([...position], forward));
  }
}
