// A scene's rain is emitters that wrap about the camera. Each view's `distance` sets their size, so each view packs its
// own. They keep no births, so a change of the rain shows everywhere at once.

import { toVec3 } from '../../common/values.js';
import type { Environment } from '../environment.js';
import { WORLD_LAYERS, WORLD_WORDS } from '../hierarchy/world-transforms.js';
import { steadyRun } from './births.js';
import { RUN_WORDS, STYLE_WORDS, writeRun, writeStyle } from './particle-records.js';
import { defaultStyle, MAX_PARTICLES, type ParticleStyle } from './particle-style.js';

/** Heavier rain is more emitters, so the drops that already fall keep their paths. */
export const DROPS_PER_EMITTER = 256;
const LIFETIME = 2;
const SHUTTER_SECONDS = 1 / 40;
/** The share of the drops' speed by which gusts carry them aside. */
const GUSTS = 0.025;

const dropStyle: ParticleStyle = {
  ...defaultStyle,
  rate: DROPS_PER_EMITTER / LIFETIME,
  lifetime: LIFETIME,
  variation: 0,
  size: [0.003, 0.0063],
  opacity: [0, 0.52, 0.52, 0.52, 0.52, 0.52, 0.52, 0],
  stretch: SHUTTER_SECONDS,
  alphaMode: 'additive',
};

/** At the origin, and on layer 1, which is what every view asks of the rain. */
const world = new Float64Array(WORLD_WORDS);
world[WORLD_LAYERS] = 1;

/** How many emitters fill the cube that reaches `distance` from the camera. */
export const rainEmittersFor = (density: number, distance: number): number =>
  Math.ceil(Math.min(density * (2 * distance) ** 3, MAX_PARTICLES) / DROPS_PER_EMITTER);

export function packRain(
  { density, velocity, drift }: Environment['rain'],
  distance: number,
  time: number,
): Record<'styles' | 'runs', Float32Array> {
  const style = { ...dropStyle, wrap: 2 * distance, velocity, turbulence: GUSTS * Math.hypot(...velocity) };
  const styles = new Float32Array(STYLE_WORDS);
  writeStyle(styles, 0, style, world);
  // The emitters go with the wind. So a drop's place depends on how far that has blown, and not on its age times the wind now.
  const position = toVec3(velocity.map((speed, axis) => drift[axis] + speed * time));
  const [emitters, run] = [rainEmittersFor(density, distance), steadyRun(style, time, position)];
  const runs = new Float32Array(emitters * RUN_WORDS);
  for (let seed = 0; seed < emitters; seed++)
    writeRun(runs, seed * RUN_WORDS, run, { world, time, seed }, seed * DROPS_PER_EMITTER, 0);
  return { styles, runs };
}
