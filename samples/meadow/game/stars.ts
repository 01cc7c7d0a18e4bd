// The things to collect: sprites that spin and bob, and burst into sparks.
import type { Emitter, Engine, Group, Scene, Vec3 } from 'frameplan';
import { MOVING } from '../common/layers.js';
import { add, distance, UP } from '../common/vectors.js';
import { onGround } from '../world/terrain.js';
import { GOLD, paintSpinningStar, STAR_FRAMES } from './icons.js';

const [HEIGHT, GRASP] = [1, 0.9];
const PLACES = [
  [6.7, 16],
  [1.2, 6.2],
  [0.1, 0.6],
  [-4.3, 7.4],
  [0, 17.5],
  [-5, 21.3],
  [7, -4],
  [-13, -9],
];

export class Stars {
  readonly total = PLACES.length;
  /** The places of those that are left, by row. */
  readonly left = new Map<number, Vec3>();
  readonly #group: Group;
  readonly #sparks: Emitter;
  /** Since they were last shown. */
  readonly #taken: { position: Vec3; time: number }[] = [];

  constructor(engine: Engine, scene: Scene) {
    const mesh = engine.createSprite({ size: [0.55, 0.55], frames: [STAR_FRAMES, 1] });
    const material = engine.createMaterial({ baseColorMap: paintSpinningStar(engine), alphaMode: 'mask', unlit: true });
    this.#group = scene.createGroup();
    for (const [x, z] of PLACES) {
      const position = onGround(x, z, HEIGHT);
      this.left.set(this.#group.spawn({ mesh, material, position, layers: MOVING, castShadow: false }), position);
    }
    const flight = { velocity: [0, 3.5, 0], spread: 110, gravity: [0, -3, 0], drag: 2, lifetime: 0.9, stretch: 0.04 };
    this.#sparks = scene.addEmitter({ ...flight, unlit: true, emissive: 3, color: GOLD, size: [0.05, 0.005] });
  }

  get collected(): number {
    return this.total - this.left.size;
  }

  collectNear(feet: Vec3, time: number): void {
    for (const [row, position] of this.left) {
      if (distance(position, add(feet, UP, HEIGHT)) > GRASP) continue;
      this.left.delete(row);
      this.#group.remove(row);
      this.#taken.push({ position, time });
    }
  }

  show(time: number): void {
    for (const taken of this.#taken.splice(0)) {
      // The game may have skipped ahead, past the life of these sparks.
      if (time - taken.time > 0.5) continue;
      this.#sparks.set({ position: taken.position });
      this.#sparks.burst(60);
    }
    for (const [row, place] of this.left)
      this.#group.set(row, { position: add(place, UP, 0.07 * Math.sin(2 * time + row)), data: [14 * time + row, 0] });
  }
}
