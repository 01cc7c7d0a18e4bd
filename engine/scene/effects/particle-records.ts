// Writes the records of particles/records.glsl.

import { TRANSLATION } from '../hierarchy/world-transforms.js';
import { ANCHOR_WORDS, writeAnchor } from './anchor.js';
import type { Run } from './births.js';
import { MAX_KEYS, type ParticleStyle } from './particle-style.js';

export const [STYLE_WORDS, RUN_WORDS] = [ANCHOR_WORDS + 28 + MAX_KEYS * 5, 24];
/** A float holds an id modulo this. */
export const ID_PERIOD = 2 ** 24;
/** In lifetimes. The eddies of simulation.glsl repeat after it. */
const EDDY_PERIOD = 64;

/** An emitter as it is now. */
export interface ParticleSource {
  /** Its row of world-transforms.ts. */
  world: Float64Array;
  /** By the clock of its births. */
  time: number;
  seed: number;
}

const packedStyles = new WeakMap<ParticleStyle, Float32Array>();

/** A `Style` from after its anchor, with no texture. */
function packStyle(style: ParticleStyle): Float32Array {
  const { size, color, opacity } = style;
  const slots = Array.from({ length: MAX_KEYS }, (_, at) => at);
  // biome-ignore format: a line for each four words
  const words = Float32Array.of(
    0, 0, ...style.frames,
    ...style.velocity, Math.cos((style.spread * Math.PI) / 180),
    ...style.gravity, style.drag,
    ...style.radius, style.variation,
    style.lifetime, style.turbulence, style.spin, style.stretch,
    style.emissive, Number(style.alphaMode === 'additive'), style.softness, Number(style.unlit),
    color.length, opacity.length, size.length, style.wrap,
    ...slots.flatMap((at) => [...(color[at] ?? [0, 0, 0]), opacity[at] ?? 0]),
    ...slots.map((at) => size[at] ?? 0),
  );
  packedStyles.set(style, words);
  return words;
}

export function writeStyle(words: Float32Array, at: number, style: ParticleStyle, world: Float64Array): void {
  writeAnchor(words, at, world);
  words.set(packedStyles.get(style) ?? packStyle(style), at + ANCHOR_WORDS);
}

/** Its positions are relative to the emitter's. `first` counts the particles before it, and `style` the styles. */
export function writeRun(
  words: Float32Array,
  at: number,
  run: Run,
  { world, time, seed }: ParticleSource,
  first: number,
  style: number,
): void {
  const lag = 1 - run.style.follow;
  // Whole periods are dropped here, where they cost no digits. The GPU's period is a float.
  const period = Math.fround(run.style.wrap) || Number.POSITIVE_INFINITY;
  for (let axis = 0; axis < 3; axis++) {
    for (let column = 0; column < 3; column++) words[at + column * 4 + axis] = run.axes[column * 3 + axis];
    words[at + 12 + axis] = ((run.position[axis] - world[TRANSLATION + axis]) * lag) % period;
    words[at + 16 + axis] = (run.step[axis] * lag) % period;
  }
  words[at + 3] = first;
  words[at + 7] = run.id % ID_PERIOD;
  words[at + 11] = style;
  words[at + 15] = time - run.bornAt;
  words[at + 19] = run.interval;
  words[at + 20] = (run.bornAt / run.style.lifetime) % EDDY_PERIOD;
  words[at + 21] = seed;
}
