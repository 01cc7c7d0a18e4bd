// The rules. A click shoots a drone, which earns a credit, or spends credits on a turret that shoots by itself.
import type { Hit, SceneObject, Vec3 } from 'frameplan';
import type { Input, Window } from 'frameplan/window';
import { ARENA_RADIUS, type Arena, BEACON } from './arena.js';

export const [SHIELDS, TURRET_COST, TURRET_RANGE] = [5, 5, 5];
export const RELOAD_SECONDS = 2.5;
const GOLDEN_ANGLE = 2.39996;

interface Turret {
  object: SceneObject;
  lastShot?: { at: number; target: Vec3 };
}

const distance = (a: Vec3, b: Vec3) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

export class Game {
  score = 0;
  shields = SHIELDS;
  credits = TURRET_COST;
  isPaused = false;
  /** Seconds of play. */
  time = 0;
  readonly turrets: Turret[] = [];
  /** What the pointer was over, a frame or two ago. */
  hovered: Hit | undefined;
  /** Where each drone was in the latest frame, by its row. */
  readonly dronePlaces = new Map<number, Vec3>();
  private readonly clicked: Hit[] = [];
  private launched = 0;
  private nextLaunch = 0;
  private readonly orbit = { angle: 0, distance: 38 };

  constructor(
    readonly arena: Arena,
    private readonly screen: Pick<Window, 'pick'>,
  ) {}

  get isOver(): boolean {
    return this.shields <= 0;
  }

  restart(): Game {
    this.removeDrones();
    for (const { object } of this.turrets) object.remove();
    this.arena.beacon.set({ visible: true });
    return new Game(this.arena, this.screen);
  }

  async update(input: Input, deltaTime: number): Promise<void> {
    this.steerCamera(input, deltaTime);
    if (input.pressed('Space')) this.isPaused = !this.isPaused;
    if (this.isPaused || this.isOver) return;

    this.time += deltaTime;
    this.pickUnder(input);
    await this.locateDrones();
    this.countBreaches();
    if (this.isOver) return;
    for (const hit of this.clicked.splice(0)) this.actOn(hit);
    for (const turret of this.turrets) this.aim(turret);
    if (this.time >= this.nextLaunch) this.launch();
  }

  canBuildOn(hit: Hit | undefined): hit is Hit {
    return hit?.group === this.arena.floor && this.credits >= TURRET_COST;
  }

  private steerCamera(input: Input, deltaTime: number): void {
    const { orbit } = this;
    orbit.angle += (Number(input.down('KeyD')) - Number(input.down('KeyA'))) * 1.5 * deltaTime;
    orbit.distance = Math.min(Math.max(orbit.distance + input.wheel[1] * 2, 16), 60);
    const level = orbit.distance * 0.8;
    this.arena.camera.position = [Math.sin(orbit.angle) * level, orbit.distance * 0.6, Math.cos(orbit.angle) * level];
  }

  /** Picks resolve when the GPU completes their frame. Awaiting them here would stop frames from overlapping. */
  private pickUnder(input: Input): void {
    for (const { x, y } of input.clicks) this.screen.pick(x, y).then((hit) => hit && this.clicked.push(hit));
    this.screen.pick(...input.pointer).then((hit) => {
      this.hovered = hit;
    });
  }

  private async locateDrones(): Promise<void> {
    const { drones } = this.arena;
    const { position, alive } = await drones.read(['position']);
    this.dronePlaces.clear();
    for (let row = 0; row < alive.length; row++) {
      if (drones.has(row)) this.dronePlaces.set(row, [position[row * 3], position[row * 3 + 1], position[row * 3 + 2]]);
    }
  }

  /** A drone that is gone and was not shot has reached the beacon. */
  private countBreaches(): void {
    const shields = Math.max(SHIELDS - (this.launched - this.score - this.arena.drones.count), 0);
    if (shields < this.shields) this.arena.explode(BEACON, shields > 0 ? 80 : 800);
    this.shields = shields;
    if (!this.isOver) return;
    this.arena.beacon.set({ visible: false });
    this.removeDrones();
  }

  private actOn(hit: Hit): void {
    if (hit.group === this.arena.drones) {
      this.shoot(hit.row);
    } else if (this.canBuildOn(hit)) {
      this.credits -= TURRET_COST;
      this.turrets.push({ object: this.arena.addTurret(hit.position) });
    }
  }

  private aim(turret: Turret): void {
    if (turret.lastShot && this.time < turret.lastShot.at + RELOAD_SECONDS) return;
    for (const [row, target] of this.dronePlaces) {
      if (distance(target, turret.object.position) > TURRET_RANGE) continue;
      turret.lastShot = { at: this.time, target };
      this.shoot(row);
      return;
    }
  }

  private shoot(row: number): void {
    const place = this.dronePlaces.get(row);
    // The drone may have been destroyed since the click.
    if (!place) return;
    this.dronePlaces.delete(row);
    this.arena.drones.remove(row);
    this.arena.explode(place);
    this.score++;
    this.credits++;
  }

  /** Drones launch more often and fly faster as the game goes on. */
  private launch(): void {
    const angle = 2 + this.launched++ * GOLDEN_ANGLE;
    this.arena.addDrone([Math.sin(angle) * ARENA_RADIUS, 1.2, Math.cos(angle) * ARENA_RADIUS], 1.5 + this.time / 40);
    this.nextLaunch = this.time + 1.6 / (1 + this.time / 25);
  }

  private removeDrones(): void {
    this.arena.drones.clear();
    this.dronePlaces.clear();
  }
}
