// A camera on a boom behind the player, which rays shorten before it would enter a wall.
import type { Camera, Scene, Vec3 } from 'frameplan';
import { OBSTACLES } from '../common/layers.js';
import { add, ahead, cross, easing, times, UP } from '../common/vectors.js';
import type { Controls } from './controls.js';

const [BOOM, PIVOT_HEIGHT] = [4.4, 1.55];
const [LOWEST, HIGHEST] = [-0.35, 1.2];
/** More than the distance to the corners of the near plane. */
const CLEARANCE = 0.2;
/** On a shorter boom it would be in the figure's head, or see little else. */
const TOO_CLOSE = 0.6;

export class FollowCamera {
  readonly camera: Camera;
  #pitch = 0.17;
  #boom = BOOM;

  constructor(
    private readonly scene: Scene,
    /** The way that it looks, about y from +z. */
    public yaw: number,
  ) {
    this.camera = scene.addCamera({ ev100: 'auto' });
  }

  get isTooClose(): boolean {
    return this.#boom < TOO_CLOSE;
  }

  /** It also swings after a player who moves across the picture. */
  steer({ move, look }: Controls, seconds: number): void {
    this.yaw -= (look[0] + 0.6 * move[0]) * seconds;
    this.#pitch = Math.min(Math.max(this.#pitch + look[1] * seconds, LOWEST), HIGHEST);
  }

  follow(feet: Vec3, seconds: number): void {
    const pivot = add(feet, UP, PIVOT_HEIGHT);
    const direction = add(times(ahead(this.yaw), -Math.cos(this.#pitch)), UP, Math.sin(this.#pitch));
    const side = ahead(this.yaw + Math.PI / 2);
    // A ray at each edge of the boom, so that it does not graze a corner.
    const room = [side, cross(side, direction)].flatMap((edge) =>
      [-CLEARANCE, CLEARANCE].map((by) => {
        const ray = { origin: add(pivot, edge, by), direction, maxDistance: BOOM + CLEARANCE, layers: OBSTACLES };
        return (this.scene.raycast(ray)?.distance ?? Infinity) - CLEARANCE;
      }),
    );
    // In at once, and out gently.
    this.#boom = Math.max(Math.min(this.#boom + (BOOM - this.#boom) * easing(2.5, seconds), ...room), 0.01);
    Object.assign(this.camera, { position: add(pivot, direction, this.#boom), lookAt: pivot });
  }
}
