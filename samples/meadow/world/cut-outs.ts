// The pictures on the plants' cards, painted stroke by stroke. Each grows from the middle of its bottom edge.
import { createImage, type Engine, type Texture, type Vec2, type Vec3 } from 'frameplan';
import { CLAMPED } from '../common/paint.js';
import { createRandom, type Random } from '../common/random.js';
import { times } from '../common/vectors.js';

const SIZE = 256;

/** Paints a pointed oval, at an angle clockwise from straight up, and gives its tip. The picture is 1 across. */
type Stroke = (from: Vec2, angle: number, length: number, width: number, color: Vec3) => Vec2;
export type Painter = (stroke: Stroke, random: Random) => void;

const toward = ([x, y]: Vec2, angle: number, by: number): Vec2 => [x + Math.sin(angle) * by, y + Math.cos(angle) * by];

export function paintCutOut(engine: Engine, painter: Painter): Texture {
  const pixels = new Uint8ClampedArray(SIZE * SIZE * 4);
  painter((from, angle, length, width, color) => {
    const [red, green, blue] = color.map((part) => 255 * part ** (1 / 2.2));
    const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
    for (let along = 0; along < length * SIZE; along += 0.6) {
      const half = 0.4 + 0.5 * width * SIZE * Math.sin(Math.PI * (along / length / SIZE) ** 0.75);
      for (let across = -half; across <= half; across += 0.6) {
        const x = Math.floor(from[0] * SIZE + sin * along + cos * across);
        const y = Math.floor((1 - from[1]) * SIZE - cos * along + sin * across);
        if (x >= 0 && x < SIZE && y >= 0 && y < SIZE) pixels.set([red, green, blue, 255], (y * SIZE + x) * 4);
      }
    }
    return toward(from, angle, length);
  }, createRandom(1));
  return engine.createTexture(createImage({ width: SIZE, height: SIZE, pixels }), CLAMPED);
}

/** A branch with side shoots, each with `count` leaves of that size. */
export const spray =
  (color: Vec3, count: number, length: number, width: number): Painter =>
  (stroke, random) => {
    stroke([0.5, 0], 0, 0.8, 0.008, [0.06, 0.045, 0.03]);
    for (let shoot = 0; shoot < 11; shoot++) {
      const from: Vec2 = [0.5, 0.06 + shoot * 0.06];
      const [angle, reach] = [(shoot % 2 ? 1 : -1) * (1.25 - shoot * 0.11), random(0.24, 0.42) - shoot * 0.007];
      stroke(from, angle, reach, 0.003, [0.06, 0.045, 0.03]);
      for (let leaf = 1; leaf <= count; leaf++) {
        const [red, green, blue] = times(color, random(0.7, 1.3));
        const [at, turn] = [toward(from, angle, (reach * leaf) / count), (leaf % 2 ? 1 : -1) * random(0.3, 1.1)];
        stroke(at, angle + turn, length * random(0.8, 1.2), width, [red * random(0.85, 1.25), green, blue]);
      }
    }
  };

/** Grey, since a tuft takes the colour of the ground. The short blades are darker, as if shaded by the tall. */
export const blades: Painter = (stroke, random) => {
  for (let blade = 0; blade < 44; blade++) {
    const [x, lean, height] = [random(0.22, 0.78), random(-0.25, 0.25), 1.1 - 0.7 * (blade / 44) ** 0.6];
    const color = times([random(0.75, 1), 0.9, random(0.6, 1)], height * random(0.7, 1));
    stroke([x, -0.1], lean + (x - 0.5) * 0.6, height, 0.011, color);
  }
};

export const flowers =
  (petal: Vec3, heart: Vec3, size: number): Painter =>
  (stroke, random) => {
    for (let stem = 0; stem < 6; stem++) {
      const foot: Vec2 = [random(0.4, 0.6), 0];
      stroke(foot, random(-0.9, 0.9), 0.35, 0.03, [0.08, 0.16, 0.03]);
      const head = stroke(foot, random(-0.35, 0.35), random(0.5, 0.9), 0.006, [0.1, 0.18, 0.04]);
      for (let turn = 0; turn < 6.2; turn += 0.7) stroke(head, turn, size, size / 2, times(petal, random(0.8, 1)));
      stroke(toward(head, 0, -size / 3), 0, size / 1.5, size / 1.5, heart);
    }
  };
