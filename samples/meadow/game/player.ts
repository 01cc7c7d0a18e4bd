// A capsule that Rapier slides along the world, and the figure that shows it.
import type { Collider, KinematicCharacterController } from '@dimforge/rapier3d-compat';
import type { Engine, ModelInstance, Playback, Vec3 } from 'frameplan';
import { MOVING, UNSEEN } from '../common/layers.js';
import { add, ahead, blend, dot, easing, times, turnBetween, turned, UP } from '../common/vectors.js';
import type { Meadow } from '../world/meadow.js';
import { onGround, pathX, REACH } from '../world/terrain.js';
import type { Controls } from './controls.js';
import { createFigure } from './figure.js';
import { type GaitName, gaits } from './gaits.js';
import { fromRapier, type Physics, toRapier } from './physics.js';
import { Torch } from './torch.js';

/** The capsule's radius, its middle's height, and the gap that Rapier keeps around it. */
const [RADIUS, MIDDLE, GAP] = [0.3, 0.88, 0.02];
const FADE_SECONDS = 0.25;

export class Player {
  /** Of the feet. */
  position = onGround(pathX(22), 22);
  heading = Math.PI;
  gait: GaitName = 'idle';
  readonly figure: ModelInstance;
  readonly torch: Torch;
  readonly #capsule: Collider;
  readonly #controller: KinematicCharacterController;
  #playback: Playback;
  #velocity: Vec3 = [0, 0, 0];
  #fallSpeed = 0;
  /** Over the ground, which a wall makes less than `#velocity`. */
  #speed = 0;

  constructor(engine: Engine, meadow: Meadow, { rapier, world }: Physics) {
    this.figure = createFigure(engine).instantiate(meadow.scene, { layers: MOVING });
    this.#playback = this.figure.play(this.gait);
    this.torch = new Torch(engine, meadow, this.figure);
    const shape = rapier.ColliderDesc.capsule(MIDDLE - RADIUS - GAP, RADIUS);
    this.#capsule = world.createCollider(shape.setTranslation(...add(this.position, UP, MIDDLE)));
    this.#controller = world.createCharacterController(GAP);
    this.#controller.enableAutostep(0.25, 0.1, false);
    this.#controller.enableSnapToGround(0.3);
    this.#controller.setApplyImpulsesToDynamicBodies(true);
    this.#controller.setCharacterMass(70);
  }

  /** `yaw` is the camera's, which the stick goes by. */
  step({ move, isRunning }: Controls, yaw: number, seconds: number): void {
    const { speed } = gaits[isRunning ? 'run' : 'walk'];
    const wish = add(times(ahead(yaw), -move[1]), ahead(yaw + Math.PI / 2), -move[0]);
    this.#velocity = blend(this.#velocity, times(wish, speed), easing(8, seconds));
    if (dot(wish, wish) > 0)
      this.heading += turnBetween(this.heading, Math.atan2(wish[0], wish[2])) * easing(10, seconds);

    this.#fallSpeed = this.#controller.computedGrounded() ? 0 : this.#fallSpeed + 9.81 * seconds;
    const stride = this.#withinReach(times(add(this.#velocity, UP, -this.#fallSpeed), seconds));
    this.#controller.computeColliderMovement(this.#capsule, toRapier(stride));
    const moved = fromRapier(this.#controller.computedMovement());
    this.#speed += (Math.hypot(moved[0], moved[2]) / seconds - this.#speed) * easing(15, seconds);
    this.position = add(this.position, moved);
    this.#capsule.setTranslation(toRapier(add(this.position, UP, MIDDLE)));
  }

  show(time: number, isSeen: boolean): void {
    const speed = this.#speed;
    const gait = speed < 0.25 ? 'idle' : speed < 1.5 * gaits.walk.speed ? 'walk' : 'run';
    if (gait !== this.gait) {
      // The new clip starts at the same point of the stride, so that the legs agree while both play.
      const start = ((this.#playback.time / gaits[this.gait].seconds) % 1) * gaits[gait].seconds;
      this.#playback = this.figure.play(gait, { fade: FADE_SECONDS, time: start });
      this.gait = gait;
    }
    if (gait !== 'idle') this.#playback.speed = speed / gaits[gait].speed;
    this.figure.root.set({ position: this.position, rotation: turned(this.heading), layers: isSeen ? MOVING : UNSEEN });
    this.torch.show(time, this.position);
  }

  /** Shortens a stride that would end beyond the grass. */
  #withinReach(stride: Vec3): Vec3 {
    const [x, , z] = add(this.position, stride);
    return add(stride, [x, 0, z], Math.min((0.8 * REACH) / Math.hypot(x, z) - 1, 0));
  }
}
