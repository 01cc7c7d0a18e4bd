import { luminanceOf } from '../../../scene/daylight/daylight.js';
import type { Environment } from '../../../scene/environment.js';
import type { DirectionalLight } from '../../../scene/light.js';

/** A dark scene probably has lamps, which the guess cannot see. */
const DARKEST = -2;

/** What a reflected-light meter (ISO 2720, K = 12.5) would read from a grey ground under the sun, and the sky above it. */
export function guessEv100({ sky, intensity }: Environment, sun: DirectionalLight): number {
  const ground = (0.18 * luminanceOf(sun.color) * sun.illuminance) / Math.PI;
  const surroundings = (intensity * (luminanceOf(sky.zenith) + luminanceOf(sky.horizon))) / 2;
  return Math.max(Math.log2(((ground + surroundings) / 2) * (100 / 12.5)), DARKEST);
}
