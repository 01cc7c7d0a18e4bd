// Equirectangular radiance maps, and their GGX prefiltering. The convolution sums every texel instead of sampling, so
// it has no noise, even around a sun.
import type { Vec3 } from '../../common/values.js';

/**
 * Linear RGBA rows from the zenith down. The middle column looks along -z, and +x is to its right. Alpha is the light
 * that sun.ts has taken out, or 0.
 */
export interface Panorama {
  width: number;
  height: number;
  texels: Float32Array;
}

/** A panorama that need not fit in memory. A row is valid until the next is taken. */
export interface PanoramaRows {
  width: number;
  height: number;
  rows(): Iterable<Float32Array>;
}

const GOLDEN = (Math.sqrt(5) - 1) / 2;

export const createPanorama = (width: number, height: number): Panorama => ({
  width,
  height,
  texels: new Float32Array(new SharedArrayBuffer(width * height * 16)),
});

export const rowsOf = ({ width, height, texels }: Panorama): PanoramaRows => ({
  width,
  height,
  rows: () => Array.from({ length: height }, (_, y) => texels.subarray(y * width * 4, (y + 1) * width * 4)),
});

/** The default is the pixels of a 32K panorama, for formats that are decoded a few rows at a time. */
export function checkPixelCount(width: number, height: number, most = 2 ** 29): void {
  if (width * height > most) throw new Error(`it is ${width}x${height}, and the limit is ${most} pixels`);
}

/** The polar angle of a row's centre, from the zenith. */
export const angleOfRow = (row: number, height: number): number => (Math.PI * (row + 0.5)) / height;

/** The mean over the sphere. */
export function meanOf({ width, height, texels }: Panorama): Vec3 {
  const sums = [0, 0, 0, 0];
  for (let y = 0; y < height; y++) {
    const area = Math.sin(angleOfRow(y, height));
    for (let x = 0; x < width; x++) {
      for (let part = 0; part < 3; part++) sums[part] += texels[(y * width + x) * 4 + part] * area;
      sums[3] += area;
    }
  }
  return [sums[0] / sums[3], sums[1] / sums[3], sums[2] / sums[3]];
}

/**
 * The power of two that half floats should count in. The brightest texel goes near the top of their range, unless it is
 * so far above the brightest hundredth that the rest would be lost. A larger mip's texels may be `headroom` times as
 * bright.
 */
export function unitOf({ texels }: Panorama, headroom = 1): number {
  const brightnessOf = (texel: number) => Math.max(texels[texel * 4], texels[texel * 4 + 1], texels[texel * 4 + 2]);
  const count = texels.length / 4;
  let peak = 0;
  for (let texel = 0; texel < count; texel++) peak = Math.max(peak, brightnessOf(texel));
  const samples = Float32Array.from({ length: 1000 }, (_, at) => brightnessOf(Math.floor(((at * GOLDEN) % 1) * count)));
  const bright = samples.sort()[990] || peak;
  return 2 ** Math.ceil(Math.log2(Math.min((peak * headroom) / 2 ** 15, bright * 2 ** 12) || 1));
}

/** The lobe fades to 0 at a microfacet slope of this many alphas. About 6% of its energy lies beyond that. */
const LOBE_REACH = 4;

/** The GGX weight with N = V = R, times N.L. With an alpha of 1 it is Lambert. */
function lobeWeight(cosine: number, alpha: number): number {
  if (cosine <= 0) return 0;
  const lean = (1 - cosine) / (1 + cosine) / (alpha * alpha);
  const reach = (lean / (LOBE_REACH * LOBE_REACH)) * (lean / (LOBE_REACH * LOBE_REACH));
  const root = (1 + cosine) * (1 + lean);
  return (Math.max(1 - reach * reach, 0) * cosine) / (root * root);
}

/** Adds the texels `shift` to the left and right of each. `twice` has the row twice over, from `start`. */
function addShifted(sums: Float64Array, twice: Float32Array, start: number, shift: number, weight: number): void {
  const [right, left] = [start + shift * 3, start + sums.length - shift * 3];
  for (let at = 0; at < sums.length; at++) sums[at] += (twice[right + at] + twice[left + at]) * weight;
}

/** A row's texels share one kernel, since a rotation about the pole only shifts it. `width` is even. */
export function convolve({ width, height, texels: light }: Panorama, alpha: number): Panorama {
  const texels = new Float32Array(light.length);
  const twice = new Float32Array(width * height * 6);
  for (let texel = 0; texel < width * height; texel++) {
    const to = (texel + Math.floor(texel / width) * width) * 3;
    for (let part = 0; part < 3; part++) twice[to + part] = twice[to + width * 3 + part] = light[texel * 4 + part];
  }
  const turns = Float64Array.from({ length: width / 2 + 1 }, (_, shift) => Math.cos((2 * Math.PI * shift) / width));
  const sums = new Float64Array(width * 3);
  for (let y = 0; y < height; y++) {
    let total = 0;
    sums.fill(0);
    for (let row = 0; row < height; row++) {
      const [own, other] = [angleOfRow(y, height), angleOfRow(row, height)];
      const area = Math.sin(other);
      const [cosines, sines] = [Math.cos(own) * Math.cos(other), Math.sin(own) * area];
      for (let shift = 0; shift < turns.length; shift++) {
        // With no shift, or half a turn, left and right are one texel.
        const share = shift % (width / 2) === 0 ? 0.5 : 1;
        const weight = lobeWeight(cosines + sines * turns[shift], alpha) * area * share;
        if (weight === 0) break;
        total += 2 * weight;
        addShifted(sums, twice, row * width * 6, shift, weight);
      }
    }
    for (let x = 0; x < width; x++)
      for (let part = 0; part < 3; part++) texels[(y * width + x) * 4 + part] = sums[x * 3 + part] / total;
  }
  return { width, height, texels };
}
