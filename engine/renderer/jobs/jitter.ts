// Sub-pixel jitter for temporal anti-aliasing, from the Halton (2, 3) sequence.
import type { Vec2 } from '../../common/values.js';
import type { ActiveEffects } from '../effects.js';

/** Jitter and noise repeat after this many frames. */
const PHASES = 64;

const halton = (index: number, base: number): number =>
  index === 0 ? 0 : ((index % base) + halton(Math.floor(index / base), base)) / base;

/** From a pixel's centre to where it is sampled. Any run of phases covers the pixel evenly, along each axis too. */
export const jitterAt = (phase: number): Vec2 => [
  ((0.5 + halton(phase, 2)) % 1) - 0.5,
  ((0.5 + halton(phase, 3)) % 1) - 0.5,
];

/** Counts frames while anti-aliasing averages them, and is 0 otherwise. */
export const phaseOf = (effects: ActiveEffects, age: number): number => (effects.antiAliasing ? age % PHASES : 0);
