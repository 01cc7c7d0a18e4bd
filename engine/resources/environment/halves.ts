const MAX_HALF = 65504;

/** Stores `values` as half floats that count in `unit`s, from `halves[start]` on. */
export function storeHalves(values: Float32Array, unit: number, halves: Uint16Array, start = 0): void {
  const scaled = new Float32Array(1);
  const bits = new Uint32Array(scaled.buffer);
  const perUnit = 1 / unit;
  for (let at = 0; at < values.length; at++) {
    // Rebias the exponent from float to half, so that only the low mantissa bits are left to round off.
    scaled[0] = Math.min(values[at] * perUnit, MAX_HALF) * 2 ** -112;
    halves[start + at] = (bits[0] + 0x1000) >>> 13;
  }
}

const [LOADED_BITS, HALF_TO_FLOAT] = [new Uint32Array(1), 2 ** 112];
const LOADED = new Float32Array(LOADED_BITS.buffer);

/** The magnitude of a half float, which must be finite. */
export function loadHalf(half: number): number {
  LOADED_BITS[0] = (half & 0x7fff) << 13;
  return LOADED[0] * HALF_TO_FLOAT;
}
