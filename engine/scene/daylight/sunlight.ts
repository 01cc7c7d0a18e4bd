// The sun's light at sea level, by the Beer-Lambert law. The air must match renderer/passes/glsl/air.glsl.

import type { Vec3 } from '../../common/values.js';

/** In lux, above the air. */
const SOLAR_ILLUMINANCE = 128_000;
/** In kilometres. */
const [GROUND_RADIUS, AIR_DEPTH, RAYLEIGH_HEIGHT, MIE_HEIGHT, OZONE_PEAK, OZONE_REACH] = [6360, 100, 8, 1.2, 25, 15];
/** Extinction per kilometre, where each is densest. */
const RAYLEIGH: Vec3 = [0.0066, 0.0127, 0.0304];
const MIE: Vec3 = [0.014, 0.016, 0.019];
const OZONE: Vec3 = [0.0027, 0.002, 0.0001];
const STEPS = 32;

/** Lux in each channel, on a surface that faces the sun. `sine` is of its elevation, and at least 0. */
export function sunlightAt(sine: number): Vec3 {
  const rise = GROUND_RADIUS * sine;
  const span = Math.sqrt(rise * rise + AIR_DEPTH * (2 * GROUND_RADIUS + AIR_DEPTH)) - rise;
  let rayleigh = 0;
  let mie = 0;
  let ozone = 0;
  for (let step = 0; step < STEPS; step++) {
    // Steps are shortest near the ground, where the air is densest.
    const share = (step + 0.5) / STEPS;
    const distance = span * share * share;
    const stride = (2 * span * share) / STEPS;
    const height = Math.sqrt(GROUND_RADIUS * GROUND_RADIUS + distance * (distance + 2 * rise)) - GROUND_RADIUS;
    rayleigh += stride * Math.exp(-height / RAYLEIGH_HEIGHT);
    mie += stride * Math.exp(-height / MIE_HEIGHT);
    ozone += stride * Math.max(1 - Math.abs(height - OZONE_PEAK) / OZONE_REACH, 0);
  }
  const through = (channel: number) =>
    SOLAR_ILLUMINANCE * Math.exp(-RAYLEIGH[channel] * rayleigh - MIE[channel] * mie - OZONE[channel] * ozone);
  return [through(0), through(1), through(2)];
}
