import { vec3d } from 'wgpu-matrix';
import { checkKeys } from '../common/options.js';
import { checkAmounts, toVec3 } from '../common/values.js';
import type { Camera } from '../scene/camera.js';
import { checkCamera, checkFrame, directionOf, forwardOf, turned } from './heading.js';
import type { WindowFrame } from './window.js';

const FAST = 5;
/** At the default speed it takes this long to reach the far plane, which suits a scene of any scale. */
const SECONDS_TO_FAR_PLANE = 100;

export interface FlyOptions {
  /** In units a second. The default is a hundredth of the camera's `far`. */
  speed?: number;
}

/**
 * Flies a camera, with y up. W, A, S and D move, E and Q go up and down, Shift speeds up, and a mouse drag looks
 * around. It keeps no pose of its own, so the program may move the camera too.
 */
export class FlyControls {
  private readonly speed: number | undefined;

  /**
   * @example
   * import { FlyControls } from 'frameplan/window';
   *
   * const controls = new FlyControls(camera, { speed: 4 });
   */
  constructor(
    private readonly camera: Camera,
    options: FlyOptions = {},
  ) {
    checkCamera('FlyControls', camera);
    checkKeys('FlyControls', options, { speed: 0 });
    if (options.speed !== undefined) checkAmounts('speed', options.speed, 1);
    this.speed = options.speed;
  }

  /**
   * Call it in each frame of a window's run. Returns whether it moved the camera.
   *
   * @example
   * import { FlyControls } from 'frameplan/window';
   *
   * const controls = new FlyControls(camera);
   * await window.run({ scene, camera }, (frame) => controls.update(frame));
   */
  update(frame: WindowFrame): boolean {
    checkFrame(frame);
    const { camera, speed = camera.far / SECONDS_TO_FAR_PLANE } = this;
    const { input, deltaTime } = frame;
    const axis = (more: string, less: string) => Number(input.down(more)) - Number(input.down(less));
    const [right, up, ahead] = [axis('KeyD', 'KeyA'), axis('KeyE', 'KeyQ'), axis('KeyW', 'KeyS')];
    if (![right, up, ahead, ...input.drag].some(Boolean)) return false;

    const heading = turned(directionOf(camera), input.drag);
    const forward = forwardOf(heading);
    const aside = [Math.cos(heading.yaw) * right, up, Math.sin(heading.yaw) * right];
    const course = vec3d.normalize(vec3d.addScaled(aside, forward, ahead));
    const pace = input.down('ShiftLeft') || input.down('ShiftRight') ? FAST : 1;
    camera.position = toVec3(vec3d.addScaled([...camera.position], course, speed * pace * deltaTime));
    camera.lookAt = toVec3(vec3d.add([...camera.position], forward));
    return true;
  }
}
