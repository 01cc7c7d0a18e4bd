import { createContext, Script } from 'node:vm';
import parseExr, { type EXRData } from 'parse-exr';
import type { PanoramaRows } from '../resources/environment/panorama.js';
import { openExr } from './exr-layout.js';
import { correct, gamutOf } from './primaries.js';

const SIGNATURE = [0x76, 0x2f, 0x31, 0x01];
/** parse-exr's code for 32-bit output. */
const FLOATS = 1015;
/** A sun too bright for a half float is stored as infinity. */
const LARGEST_HALF = 65504;
/** parse-exr never returns from some damaged Huffman codes. A whole strip takes under a twentieth of this time. */
const [STRIP_MS, MS_PER_PIXEL] = [3000, 0.01];

export const isExr = (bytes: Uint8Array): boolean => SIGNATURE.every((byte, at) => bytes[at] === byte);

export function decodeExr(bytes: Uint8Array): PanoramaRows {
  const { width, height, stripPixels, primaries, strips } = openExr(bytes);
  const gamut = gamutOf(primaries, 'chromaticities');
  const [call, context] = [new Script('parse(strip, type)'), createContext({ parse: parseExr, type: FLOATS })];
  function parse(strip: ArrayBuffer): EXRData {
    try {
      const timeout = Math.ceil(STRIP_MS + stripPixels * MS_PER_PIXEL);
      return call.runInContext(Object.assign(context, { strip }), { timeout });
    } catch (cause) {
      throw new Error('its pixels are damaged, or packed in a way that is not supported', { cause });
    }
  }
  function* rows() {
    const row = new Float32Array(width * 4);
    for (const strip of strips()) {
      const { height: count, data } = parse(strip);
      const channels = data.length / width / count;
      // parse-exr gives the bottom row first.
      for (let y = count - 1; y >= 0; y--) {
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
  }
  return { width, height, rows };
}
