import type { Engine, ModelInstance, Scene, SceneObject, Vec3 } from 'frameplan';
import { MOVING, OBSTACLES } from '../common/layers.js';
import { MeshBuilder } from '../common/mesh-builder.js';
import { add, distance, unit } from '../common/vectors.js';
import { Flame } from '../world/flame.js';
import type { Meadow } from '../world/meadow.js';

const LENGTH = 0.42;
/** How far before a wall the light stays. */
const CLEARANCE = 0.15;

/** It hangs from the hand's joint, and so follows every clip. */
export class Torch {
  readonly flame: Flame;
  readonly #scene: Scene;
  readonly #tip: SceneObject;
  readonly #lamp: SceneObject;

  constructor(engine: Engine, { scene, finishes, puff }: Meadow, figure: ModelInstance) {
    const stick = new MeshBuilder();
    stick.color = [0.12, 0.07, 0.035];
    stick.ellipsoid([0, LENGTH / 2 - 0.06, 0], [0.018, LENGTH / 2 + 0.1, 0.018]);
    stick.color = [0.012, 0.009, 0.007];
    stick.ellipsoid([0, LENGTH - 0.02, 0], [0.036, 0.07, 0.036]);
    const mesh = engine.createMesh(stick.data());
    const [parent, material] = [figure.find('right hand'), finishes.wood];
    // So close under its own lamp, it would shade all the ground about the feet.
    const torch = scene.add({ parent, mesh, material, layers: MOVING, castShadow: false });
    this.#scene = scene;
    this.#tip = scene.add({ parent: torch, position: [0, LENGTH, 0] });
    this.#lamp = scene.add({ layers: MOVING });
    this.flame = new Flame(scene, { parent: this.#tip, lamp: this.#lamp, puff, width: 0.16, candela: 14, range: 14 });
  }

  /** The arm reaches further than the capsule, so a ray keeps the light on this side of a wall. */
  show(time: number, feet: Vec3): void {
    const tip = this.#tip.worldPosition;
    const origin: Vec3 = [feet[0], tip[1], feet[2]];
    const [direction, maxDistance] = [unit(add(tip, origin, -1)), distance(tip, origin) + CLEARANCE];
    const room = this.#scene.raycast({ origin, direction, maxDistance, layers: OBSTACLES })?.distance ?? maxDistance;
    this.#lamp.set({ position: add(origin, direction, room - CLEARANCE) });
    this.flame.flicker(time);
  }
}
