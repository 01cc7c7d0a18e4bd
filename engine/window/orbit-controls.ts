import { vec3d } from 'wgpu-matrix';
import { FrameplanError } from '../common/errors.js';
import { checkKeys } from '../common/options.js';
import { checkAmounts, toVec3 } from '../common/values.js';
import type { Camera } from '../scene/camera.js';
import { checkCamera, checkFrame, directionOf, forwardOf, turned } from './heading.js';
import type { WindowFrame } from './window.js';

const ZOOM_PER_NOTCH = 1.15;

export interface OrbitOptions {
  /** The limits of the camera's distance from its `lookAt`. By default twice its `near`, and half of its `far`. */
  minDistance?: number;
  maxDistance?: number;
}

/**
 * Moves a camera about its `lookAt`, with y up. A drag orbits, a drag with the right or middle button or with Shift
 * pans, and the wheel zooms. It keeps no pose of its own, so the program may move the camera too.
 */
export class OrbitControls {
  private readonly limits: OrbitOptions;

  /**
   * @example
   * import { OrbitControls } from 'frameplan/window';
   *
   * const controls = new OrbitControls(camera, { maxDistance: 20 });
   */
  constructor(
    private readonly camera: Camera,
    options: OrbitOptions = {},
  ) {
    checkCamera('OrbitControls', camera);
    checkKeys('OrbitControls', options, { minDistance: 0, maxDistance: 0 });
    const { minDistance, maxDistance } = options;
    this.limits = { minDistance, maxDistance };
    for (const [name, limit] of Object.entries(this.limits)) if (limit !== undefined) checkAmounts(name, limit, 1);
    if (minDistance === 0 || maxDistance === 0 || (minDistance ?? 0) > (maxDistance ?? Number.POSITIVE_INFINITY))
      throw new FrameplanError('BAD_ARGUMENT', 'OrbitControls needs 0 < minDistance <= maxDistance');
  }

  /**
   * Call it in each frame of a window's run. Returns whether it moved the camera.
   *
   * @example
   * import { OrbitControls } from 'frameplan/window';
   *
   * const controls = new OrbitControls(camera);
   * await window.run({ scene, camera }, (frame) => controls.update(frame));
   */
  update(frame: WindowFrame): boolean {
    checkFrame(frame);
    const { camera } = this;
    const { input, size } = frame;
    const [x, y] = input.drag;
    if (x === 0 && y === 0 && input.wheel[1] === 0) return false;

    const distance = vec3d.distance([...camera.position], [...camera.lookAt]) || 1;
    const target = vec3d.addScaled([...camera.position], directionOf(camera), distance);
    const isPanning = ['MouseRight', 'MouseMiddle', 'ShiftLeft', 'ShiftRight'].some(
      (name) => input.down(name) || input.released(name),
    );
    const heading = turned(directionOf(camera), isPanning ? [0, 0] : input.drag);
    const forward = forwardOf(heading);
    if (isPanning) {
      // What is at the target's depth stays under the pointer.
      const height =
        camera.projection === 'orthographic' ? camera.height : 2 * distance * Math.tan((camera.fov * Math.PI) / 360);
      const right = [Math.cos(heading.yaw), 0, Math.sin(heading.yaw)];
      vec3d.addScaled(target, right, (-x * height) / size[1], target);
      vec3d.addScaled(target, vec3d.cross(right, forward), (y * height) / size[1], target);
    }

    // A camera that is already past a default limit does not jump to it.
    const { minDistance = Math.min(2 * camera.near, distance), maxDistance = Math.max(camera.far / 2, distance) } =
      this.limits;
    const zoomed = Math.min(Math.max(distance * ZOOM_PER_NOTCH ** input.wheel[1], minDistance), maxDistance);
    if (camera.projection === 'orthographic') camera.height *= zoomed / distance;
    camera.position = toVec3(vec3d.addScaled(target, forward, -zoomed));
    camera.lookAt = toVec3(target);
    camera.up = [0, 1, 0];
    return true;
  }
}
