// A fire of any size: tongues, sparks, and a lamp that flickers and casts shadows.
import type { Engine, Light, Scene, SceneObject, Texture, Vec3 } from 'frameplan';
import { CLAMPED, paint } from '../common/paint.js';
import { noise } from '../common/random.js';
import { add, smoothstep, times, UP } from '../common/vectors.js';
import { BREEZE } from './wind.js';

/** A ragged white cloud, for flames, smoke and soot. */
export const paintPuff = (engine: Engine): Texture =>
  paint(
    engine,
    [64, 64],
    (u, v) => {
      const rag = 0.6 * noise(u, v, 0.2) + 0.4 * noise(u, v, 0.08);
      return [1, 1, 1, smoothstep(0.5, 0.12, Math.hypot(u - 0.5, v - 0.5) + 0.25 * rag * rag)];
    },
    CLAMPED,
  );

interface FlameOptions {
  parent: SceneObject;
  /** What the light hangs from, if not from `parent`. */
  lamp?: SceneObject;
  puff: Texture;
  /** Of its base, in metres. */
  width: number;
  candela: number;
  /** Of its light, which keeps the woods out of its shadow maps. */
  range: number;
}

export class Flame {
  readonly light: Light;
  readonly #options: FlameOptions;

  constructor(scene: Scene, options: FlameOptions) {
    const { parent, lamp = parent, puff, width, candela, range } = options;
    const pace = Math.sqrt(width);
    // Unlit, since no one number of nits suits both noon and night.
    const glowing = { parent, unlit: true, prewarm: true, follow: 0.88 };
    const tongues = {
      ...glowing,
      texture: puff,
      lifetime: 1.1 * pace,
      radius: times([0.4, 0.1, 0.4], width),
      velocity: times(UP, 0.7 * pace),
      gravity: add(times(UP, 2.6), BREEZE, 0.4),
      turbulence: 0.25 * pace,
      variation: 0.5,
      stretch: 0.17 * pace,
      softness: 0.2,
    };
    // The blended body shows against a bright day, and the additive heart burns through it.
    scene.addEmitter({
      ...tongues,
      emissive: 2.5,
      rate: 110 / pace,
      size: [0.5 * width, 0.6 * width, 0.35 * width, 0.06 * width],
      color: [
        [1, 0.3, 0.012],
        [0.8, 0.17, 0.005],
        [0.35, 0.04, 0.002],
      ],
      opacity: [0, 0.85, 0.6, 0],
    });
    scene.addEmitter({
      ...tongues,
      alphaMode: 'additive',
      emissive: 4,
      rate: 80 / pace,
      lifetime: 0.85 * pace,
      radius: times([0.3, 0.1, 0.3], width),
      size: [0.35 * width, 0.35 * width, 0.08 * width],
      color: [
        [1, 0.55, 0.07],
        [1, 0.3, 0.01],
      ],
      opacity: [0, 0.9, 0.5, 0],
    });
    scene.addEmitter({
      ...glowing,
      emissive: 4,
      follow: 0,
      rate: 30 * width,
      lifetime: 2.6 * pace,
      radius: 0.4 * width,
      velocity: times(UP, 2 * pace),
      spread: 20,
      gravity: times(BREEZE, 0.4),
      turbulence: 0.4,
      size: 0.025 * pace,
      stretch: 0.03,
      color: [1, 0.5, 0.1],
      opacity: [1, 1, 0],
    });
    this.light = scene.addLight({ type: 'point', parent: lamp, color: [1, 0.56, 0.24], intensity: candela, range });
    this.#options = options;
    this.flicker(0);
  }

  flicker(time: number): void {
    const { width, candela } = this.#options;
    const waver = (channel: number) => noise(time, channel + 9 * width, 0.11) - 0.5;
    const sway: Vec3 = [waver(1), waver(2), waver(3)];
    this.light.set({
      intensity: candela * (1 + 0.4 * waver(0)),
      position: add(times(UP, 1.2 * width), sway, 0.1 * width),
    });
  }
}
