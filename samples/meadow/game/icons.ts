// The pictures of the stars and of the HUD, each drawn from its distance to an outline.
import type { Engine, Texture, Vec3, Vec4 } from 'frameplan';
import { CLAMPED, paint } from '../common/paint.js';
import { blend, smoothstep, times } from '../common/vectors.js';

/** `x` and `y` run from -1 to 1, to the right and up. */
type Drawing = (x: number, y: number) => Vec4;

export const GOLD: Vec3 = [1, 0.62, 0.06];
export const STAR_FRAMES = 16;
const SIZE = 64;

/** `inside` is the distance within the outline, which gets a dark rim. */
const filled = (inside: number, color: Vec3): Vec4 => [
  ...blend(times(color, 0.1), color, smoothstep(0.04, 0.1, inside)),
  smoothstep(-0.02, 0.02, inside),
];

const star: Drawing = (x, y) => {
  // The angle from the nearest of the five points. Each point has a light facet and a dark one.
  const fifth = 0.4 * Math.PI;
  const angle = ((Math.atan2(x, y) + 5.5 * fifth) % fifth) - fifth / 2;
  const inside = 0.4 - Math.hypot(x, y) * Math.sin(Math.abs(angle) + 0.46);
  return filled(inside, angle > 0 ? GOLD : [1, 0.85, 0.3]);
};

const drawings = {
  star,
  sun: (x, y) => filled(0.75 + 0.13 * Math.cos(10 * Math.atan2(x, y)) - Math.hypot(x, y), [1, 0.75, 0.2]),
  moon: (x, y) => filled(Math.min(0.85 - Math.hypot(x, y), Math.hypot(x - 0.5, y - 0.3) - 0.62), [0.75, 0.82, 1]),
  arrow: (x, y) => filled(Math.min(0.38 - 0.92 * Math.abs(x) - 0.4 * y, y + 0.45 + 0.55 * Math.abs(x)), [1, 1, 1]),
  fire: (x, y) => filled(0.62 - Math.hypot(x * (1.2 + Math.max(y, 0)), 0.75 * y), [1, 0.25, 0.02]),
} satisfies Record<string, Drawing>;

export type Icons = Record<keyof typeof drawings, Texture>;

export function paintIcons(engine: Engine): Icons {
  const entries = Object.entries<Drawing>(drawings).map(([name, draw]) => [
    name,
    paint(engine, [SIZE, SIZE], (u, v) => draw(2 * u - 1, 1 - 2 * v), CLAMPED),
  ]);
  return Object.fromEntries(entries);
}

/** A sprite sheet of half a turn, in one row. */
export const paintSpinningStar = (engine: Engine): Texture =>
  paint(engine, [SIZE * STAR_FRAMES, SIZE], (u, v) => {
    const frame = Math.floor(u * STAR_FRAMES);
    const width = 0.2 + 0.8 * Math.abs(Math.cos((frame / STAR_FRAMES) * Math.PI));
    return star((2 * (u * STAR_FRAMES - frame) - 1) / width, 1 - 2 * v);
  });
