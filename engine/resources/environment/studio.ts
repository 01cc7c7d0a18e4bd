import { angleOfRow, createPanorama, meanOf, unitOf } from './panorama.js';
import type { PreparedEnvironment } from './prepare-environment.js';

const WIDTH = 512;
/** In degrees. */
const SOFT_EDGE = 3;

/** Softboxes: degrees to the right of +z and above the horizon, half sizes in degrees, and luminance in nits. */
const boxes = [
  { turn: -40, rise: 38, halfWidth: 22, halfHeight: 16, nits: 7.5 },
  { turn: 62, rise: 14, halfWidth: 11, halfHeight: 22, nits: 3.5 },
  { turn: 150, rise: 35, halfWidth: 26, halfHeight: 9, nits: 3.5 },
  { turn: -125, rise: 12, halfWidth: 7, halfHeight: 24, nits: 3.5 },
];

const ramp = (value: number) => Math.min(Math.max(value, 0), 1);

function nitsAlong(turn: number, rise: number): number {
  const [floor, walls] = [0.2 + 0.12 * ramp(-rise / 60), 0.38 + 0.1 * ramp(rise / 70)];
  let nits = floor + (walls - floor) * ramp(0.5 + rise / (2 * SOFT_EDGE));
  for (const box of boxes) {
    const aside = Math.abs(((turn - box.turn + 540) % 360) - 180);
    const inside = Math.min(box.halfWidth - aside, box.halfHeight - Math.abs(rise - box.rise));
    nits += box.nits * ramp(0.5 + inside / SOFT_EDGE) ** 2;
  }
  return nits;
}

/** A grey room with a key, a fill and two rim lights. At an ev100 of 0 it shows base colours about as they are. */
export function paintStudio(): PreparedEnvironment {
  const studio = createPanorama(WIDTH, WIDTH / 2);
  for (let y = 0; y < studio.height; y++) {
    const rise = 90 - (angleOfRow(y, studio.height) * 180) / Math.PI;
    for (let x = 0, at = y * WIDTH * 4; x < WIDTH; x++, at += 4) {
      studio.texels.fill(nitsAlong(360 - (360 * (x + 0.5)) / WIDTH, rise), at, at + 3);
    }
  }
  return { base: studio, mean: meanOf(studio), unit: unitOf(studio) };
}
