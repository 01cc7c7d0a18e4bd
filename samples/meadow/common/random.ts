import type { Vec3 } from 'frameplan';
import { smoothstep } from './vectors.js';

function hash(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return ((twice ^ (twice >>> 16)) >>> 0) / 2 ** 32;
}

/** Gives the next number of a stream, from `low` (0) up to `high` (1). */
export type Random = (low?: number, high?: number) => number;

export function createRandom(seed: number): Random {
  let count = seed << 22;
  return (low = 0, high = 1) => low + (high - low) * hash(++count);
}

export function randomDirection(random: Random): Vec3 {
  const [y, turn] = [random(-1, 1), random(0, 2 * Math.PI)];
  return [Math.sqrt(1 - y * y) * Math.cos(turn), y, Math.sqrt(1 - y * y) * Math.sin(turn)];
}

/** Smooth between random values on a grid, which repeats after `period` cells. */
function valueNoise(u: number, v: number, period: number): number {
  const [column, row] = [Math.floor(u), Math.floor(v)];
  const at = (right: number, down: number) => hash(((column + right) % period) + ((row + down) % period) * 7919);
  const across = smoothstep(0, 1, u - column);
  const near = at(0, 0) * (1 - across) + at(1, 0) * across;
  const far = at(0, 1) * (1 - across) + at(1, 1) * across;
  return near + (far - near) * smoothstep(0, 1, v - row);
}

/** For a texture that repeats, with `cells` features across it. */
export const tiledNoise = (u: number, v: number, cells: number): number => valueNoise(u * cells, v * cells, cells);

/** Smooth, from 0 to 1, with features about `size` across. */
export function noise(x: number, z: number, size: number): number {
  // Turned, so that its grid does not line up with the terrain's.
  return valueNoise((0.8 * x + 0.6 * z) / size + size, (0.8 * z - 0.6 * x) / size, 2 ** 24);
}
