import parseExr from 'parse-exr';
import type { PanoramaRows } from '../resources/environment/panorama.js';
import { plainExrOf } from './exr-layout.js';
import { correct, gamutOf } from './primaries.js';

const SIGNATURE = [0x76, 0x2f, 0x31, 0x01];
/** parse-exr's code for 32-bit output. */
const FLOATS = 1015;
/** A sun too bright for a half float is stored as infinity. */
const LARGEST_HALF = 65504;

export const isExr = (bytes: Uint8Array): boolean => SIGNATURE.every((byte, at) => bytes[at] === byte);

export function decodeExr(bytes: Uint8Array): PanoramaRows {
  const { plain, primaries } = plainExrOf(bytes);
  const gamut = gamutOf(primaries, 'chromaticities');
  const { width, height, data } = parseExr(plain, FLOATS);
  const channels = data.length / width / height;
  function* rows() {
    const row = new Float32Array(width * 4);
    // parse-exr gives the bottom row first.
    for (let y = height - 1; y >= 0; y--) {
      for (let x = 0; x < width; x++) {
        for (let part = 0; part < 3; part++) {
          const value = data[(y * width + x) * channels + (part % channels)];
          row[x * 4 + part] = Number.isFinite(value) ? value : value > 0 ? LARGEST_HALF : 0;
        }
      }
      correct(row, gamut);
      yield row;
    }
  }
  return { width, height, rows };
}
