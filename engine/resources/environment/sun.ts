// Finds a panorama's sun, and moves its light from RGB to alpha. A directional light then gives it, with a shadow, and
// only the backdrop shows alpha.
import { toVec3, type Vec3 } from '../../common/values.js';
import { angleOfRow, meanOf, type Panorama } from './panorama.js';
import { resampled } from './resample.js';

/** The sun lies within the first angle of its centre, and the ring from there to the second is the sky around it. */
const [SUN_RADIUS, RING_RADIUS] = [6, 9].map((degrees) => (degrees * Math.PI) / 180);
/** The search compares cells of 1.4 degrees, so that it finds the most light and not the hottest texel. */
const SEARCH_WIDTH = 256;
/** A source is small if its cell is this many times as bright as the ring. */
const MIN_CONTRAST = 16;
/** It is dominant if it gives this share of the mean illuminance from all the rest. */
const MIN_SHARE = 0.5;

export interface PanoramaSun {
  /** A unit vector that points at it. */
  direction: Vec3;
  /** Its largest part is 1. */
  color: Vec3;
  illuminance: number;
  /** The luminance above which light near it is its own. */
  skyLevel: number;
}

const luminanceAt = (texels: ArrayLike<number>, at: number) =>
  0.2126 * texels[at] + 0.7152 * texels[at + 1] + 0.0722 * texels[at + 2];

function directionOf(x: number, y: number, width: number): Vec3 {
  const [polar, turn] = [angleOfRow(y, width / 2), 2 * Math.PI * ((x + 0.5) / width - 0.5)];
  return [Math.sin(polar) * Math.sin(turn), Math.cos(polar), -Math.sin(polar) * Math.cos(turn)];
}

type Visit = (at: number, direction: Vec3, solidAngle: number) => void;

/** Visits the texels of one row that are between two angles from `centre`. `at` is an index into the row. */
function visitRow(y: number, width: number, centre: Vec3, [inner, outer]: readonly number[], visit: Visit): void {
  const polar = angleOfRow(y, width / 2);
  if (Math.abs(polar - Math.acos(centre[1])) > outer) return;
  const solidAngle = Math.sin(polar) * ((2 * Math.PI) / width) ** 2;
  for (let x = 0; x < width; x++) {
    const direction = directionOf(x, y, width);
    const angle = Math.acos(
      Math.min(direction[0] * centre[0] + direction[1] * centre[1] + direction[2] * centre[2], 1),
    );
    if (angle >= inner && angle < outer) visit(x * 4, direction, solidAngle);
  }
}

function visitRing({ width, height }: Panorama, centre: Vec3, radii: readonly number[], visit: Visit): void {
  for (let y = 0; y < height; y++)
    visitRow(y, width, centre, radii, (at, ...rest) => visit(y * width * 4 + at, ...rest));
}

function brightestCellOf(panorama: Panorama): { direction: Vec3; luminance: number } {
  const { width, texels } = resampled(panorama, SEARCH_WIDTH);
  let best = 0;
  for (let at = 4; at < texels.length; at += 4) if (luminanceAt(texels, at) > luminanceAt(texels, best)) best = at;
  const direction = directionOf((best / 4) % width, Math.floor(best / 4 / width), width);
  return { direction, luminance: luminanceAt(texels, best) };
}

/** The light about `centre` that stands out from the ring, as if it all came from its centroid. */
function sourceAbout(panorama: Panorama, centre: Vec3): PanoramaSun | undefined {
  const { texels } = panorama;
  let [ringLight, ringArea] = [0, 0];
  visitRing(panorama, centre, [SUN_RADIUS, RING_RADIUS], (at, _, solidAngle) => {
    ringLight += luminanceAt(texels, at) * solidAngle;
    ringArea += solidAngle;
  });
  const skyLevel = (2 * ringLight) / ringArea;
  const [light, centroid] = [0, 1].map(() => [0, 0, 0]);
  visitRing(panorama, centre, [0, SUN_RADIUS], (at, direction, solidAngle) => {
    const luminance = luminanceAt(texels, at);
    if (luminance <= skyLevel) return;
    for (let part = 0; part < 3; part++) {
      light[part] += texels[at + part] * (1 - skyLevel / luminance) * solidAngle;
      centroid[part] += direction[part] * (luminance - skyLevel) * solidAngle;
    }
  });
  const [illuminance, length] = [Math.max(...light), Math.hypot(...centroid)];
  if (!(illuminance > 0 && Number.isFinite(illuminance))) return undefined;
  const [direction, color] = [centroid.map((part) => part / length), light.map((part) => part / illuminance)];
  return { direction: toVec3(direction), color: toVec3(color), illuminance, skyLevel };
}

/** The brightest source, if it is small and dominant. The panorama is twice as wide as it is high. */
export function findSun(panorama: Panorama): PanoramaSun | undefined {
  const peak = brightestCellOf(panorama);
  // The brightest cell may be at the source's edge.
  const guess = sourceAbout(panorama, peak.direction);
  const sun = guess && sourceAbout(panorama, guess.direction);
  if (!sun || peak.luminance < (MIN_CONTRAST * sun.skyLevel) / 2) return undefined;
  const own = sun.illuminance * luminanceAt(sun.color, 0);
  // Light from one direction gives a quarter of its illuminance, on average over all normals.
  const rest = Math.PI * luminanceAt(meanOf(panorama), 0) - own / 4;
  return own >= MIN_SHARE * rest ? sun : undefined;
}

/** Afterwards RGB plus alpha times the sun's colour is what row `y` held, but for the hue of the sun's core. */
export function splitSun({ direction, color, skyLevel }: PanoramaSun, row: Float32Array, y: number): void {
  visitRow(y, row.length / 4, direction, [0, SUN_RADIUS], (at) => {
    const excess = (luminanceAt(row, at) - skyLevel) / luminanceAt(color, 0);
    if (excess <= 0) return;
    for (let part = 0; part < 3; part++)
      row[at + part] = Math.min(Math.max(row[at + part] - excess * color[part], 0), 2 * skyLevel);
    row[at + 3] = excess;
  });
}
