import { createContext, Script } from 'node:vm';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import type { PanoramaRows } from '../resources/environment/panorama.js';
import { openExr } from './exr-layout.js';
import { correct, gamutOf } from './primaries.js';

/** three.js's `FloatType`. */
const FLOATS = 1015;
/** A sun too bright for a half float is stored as infinity. */
const LARGEST_HALF = 65504;
/** The loader never returns from some damaged Huffman codes. A whole strip takes under a twentieth of this time. */
const [STRIP_MS, MS_PER_PIXEL] = [3000, 0.01];

export function decodeExr(bytes: Uint8Array): PanoramaRows {
  const { width, height, stripPixels, primaries, strips } = openExr(bytes);
  const gamut = gamutOf(primaries, 'chromaticities');
  const [call, context] = [
    new Script('loader.parse(strip)'),
    createContext({ loader: new EXRLoader().setDataType(FLOATS) }),
  ];
  function parse(strip: ArrayBuffer): ReturnType<EXRLoader['parse']> {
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
      // The loader gives the bottom row first.
      for (let y = count - 1; y >= 0; y--) {
        for (let x = 0; x < width; x++) {
          for (let part = 0; part < 3; part++) {
            const value = data[(y * width + x) * 4 + part];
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
