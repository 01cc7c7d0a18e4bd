// The rules: walk about, push crates, and collect the stars. They need no frame, so a test can play far ahead.
import type { Engine } from 'frameplan';
import type { Meadow } from '../world/meadow.js';
import type { Controls } from './controls.js';
import { Crates } from './crates.js';
import { FollowCamera } from './follow-camera.js';
import { createPhysics, type Physics } from './physics.js';
import { Player } from './player.js';
import { Stars } from './stars.js';

const LONGEST_STEP = 1 / 60;

export class Game {
  time = 0;
  readonly player: Player;
  readonly crates: Crates;
  readonly stars: Stars;
  readonly follower: FollowCamera;

  static async start(engine: Engine, meadow: Meadow): Promise<Game> {
    return new Game(engine, meadow, await createPhysics(meadow.scene));
  }

  private constructor(
    engine: Engine,
    readonly meadow: Meadow,
    private readonly physics: Physics,
  ) {
    this.player = new Player(engine, meadow, physics);
    this.crates = new Crates(engine, meadow, physics);
    this.stars = new Stars(engine, meadow.scene);
    this.follower = new FollowCamera(meadow.scene, this.player.heading + 0.25);
  }

  /** Plays on for that long in equal steps, and then shows the result in the scene. */
  play(seconds: number, controlsNow: () => Controls): void {
    const { player, stars, follower } = this;
    const steps = Math.ceil(seconds / LONGEST_STEP - 1e-6);
    for (let step = 0; step < steps; step++) this.#step(controlsNow(), seconds / steps);

    follower.follow(player.position, seconds);
    player.show(this.time, !follower.isTooClose);
    stars.show(this.time);
    this.crates.followBodies();
    this.meadow.wind.partGrassAround(player.position);
  }

  #step(controls: Controls, seconds: number): void {
    const { world } = this.physics;
    world.timestep = seconds;
    this.follower.steer(controls, seconds);
    this.player.step(controls, this.follower.yaw, seconds);
    world.step();
    this.stars.collectNear(this.player.position, this.time);
    this.time += seconds;
  }
}
