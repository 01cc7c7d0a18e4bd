// Sub-pixel jitter for temporal anti-aliasing, from the Halton (2, 3) sequence.
import type { Vec2 } from '../../common/values.js';
import type { ActiveEffects } from '../effects.js';

/** Jitter and noise repeat after this many frames. */
const PHASES = 64;
/** A still traces its screen-space effects once for this many samples, but at least this many times. */
const [SAMPLES_A_TRACE, FEWEST_TRACES] = [4, 4];

/** Of a view's values. */
interface Sample {
  effects: ActiveEffects;
  age: number;
  isStill: boolean;
  pose: { isAutoExposed: boolean };
}

const halton = (index: number, base: number): number =>
  index === 0 ? 0 : ((index % base) + halton(Math.floor(index / base), base)) / base;

/** From a pixel's centre to where it is sampled. Any run of phases covers the pixel evenly, along each axis too. */
export const jitterAt = (phase: number): Vec2 => [
  ((0.5 + halton(phase, 2)) % 1) - 0.5,
  ((0.5 + halton(phase, 3)) % 1) - 0.5,
];

/** How many of a still's samples trace. */
export const tracesOf = (samples: number): number =>
  Math.max(Math.ceil(samples / SAMPLES_A_TRACE), Math.min(samples, FEWEST_TRACES));

/**
 * Counts frames while anti-aliasing averages them, and is 0 otherwise. A still takes the same phases in another order: the
 * samples that trace have the first ones, so that their jitter and noise are well spread too.
 */
export function phaseOf({ effects, age, isStill, pose }: Sample): number {
  const samples = effects.antiAliasing?.frames ?? 1;
  if (!isStill || samples === 1) return samples === 1 ? 0 : age % PHASES;
  const traces = tracesOf(samples);
  let phase = 0;
  // The sample that an automatic exposure meters and drops is taken again.
  for (let taken = pose.isAutoExposed ? 1 : 0; taken < age; taken++)
    phase = phase + traces < samples ? phase + traces : (phase % traces) + 1;
  return phase;
}

export const isTracing = (sample: Sample): boolean =>
  !sample.isStill || phaseOf(sample) < tracesOf(sample.effects.antiAliasing?.frames ?? 1);
