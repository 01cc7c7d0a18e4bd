// What the app thread works out about `sky: 'daylight'`. The sky itself is computed by renderer/passes/daylight.

import type { Vec3 } from '../../common/values.js';
import { sunlightAt } from './sunlight.js';

export interface Daylight {
  /** Towards the sun, which may be below the horizon. */
  readonly direction: Vec3;
  /** In lux: what the air lets through, before the horizon hides any. */
  readonly sunlight: Vec3;
  /** The sky's rough mean luminance, in nits. Its textures count in this unit, to stay within half floats. */
  readonly level: number;
}

/** Degrees of the sun's elevation, and the sky's mean luminance in nits, as its shaders compute it. */
const LEVELS = [
  [-13, 0.009],
  [-10, 0.03],
  [-6, 1.7],
  [-2, 85],
  [0, 280],
  [5, 1000],
  [15, 1900],
  [40, 2750],
  [90, 3200],
];
/** The sine of the elevation below which the horizon dims the sun. */
const SETTING = Math.sin(Math.PI / 180);

export const luminanceOf = (color: Vec3): number => 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2];

function levelAt(degrees: number): number {
  const next = LEVELS.findIndex((entry) => entry[0] >= degrees);
  if (next === 0) return LEVELS[0][1];
  const [[low, dim], [high, bright]] = [LEVELS[next - 1], LEVELS[next]];
  return dim * (bright / dim) ** ((degrees - low) / (high - low));
}

export function daylightOf(direction: Vec3): Daylight {
  const sine = Math.min(Math.max(direction[1], -1), 1);
  return { direction, sunlight: sunlightAt(Math.max(sine, 0)), level: levelAt((Math.asin(sine) / Math.PI) * 180) };
}

/** The share of the sun's light that clears the horizon. It eases to 0, so that shadows fade and do not snap off. */
export function shareAboveHorizon({ direction }: Daylight): number {
  const risen = Math.min(Math.max(direction[1] / SETTING, 0), 1);
  return risen * risen * (3 - 2 * risen);
}
