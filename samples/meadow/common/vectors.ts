import type { Vec3, Vec4 } from 'frameplan';

export const UP: Vec3 = [0, 1, 0];
export const add = (a: Vec3, b: Vec3, by = 1): Vec3 => [a[0] + b[0] * by, a[1] + b[1] * by, a[2] + b[2] * by];
export const times = (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor];
export const blend = (a: Vec3, b: Vec3, share: number): Vec3 => add(a, add(b, a, -1), share);
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const distance = (a: Vec3, b: Vec3): number => Math.hypot(...add(a, b, -1));
export const unit = (a: Vec3): Vec3 => times(a, 1 / Math.sqrt(dot(a, a)));
export const turned = (radians: number): Vec4 => [0, Math.sin(radians / 2), 0, Math.cos(radians / 2)];
/** The level direction that `turned` takes +z to. */
export const ahead = (radians: number): Vec3 => [Math.sin(radians), 0, Math.cos(radians)];
/** The shorter way round from one angle to another. */
export const turnBetween = (from: number, to: number): number => Math.atan2(Math.sin(to - from), Math.cos(to - from));
/** The share of the way to its goal that a value covers in `seconds`, so that it eases alike at any frame rate. */
export const easing = (rate: number, seconds: number): number => 1 - Math.exp(-rate * seconds);

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function smoothstep(low: number, high: number, value: number): number {
  const share = Math.min(1, Math.max(0, (value - low) / (high - low)));
  return share * share * (3 - 2 * share);
}
