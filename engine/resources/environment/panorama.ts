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

export function checkPixelCount(width: number, height: number, most: number): void {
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
  const fade = Math.max(1 - (lean / LOBE_REACH ** 2) ** 4, 0);
  return (fade * cosine) / ((1 + cosine) * (1 + lean)) ** 2;
}

/** A row's texels share one kernel, since a rotation about the pole only shifts it. `width` is a power of two. */
export function convolve({ width, height, texels: light }: Panorama, alpha: number): Panorama {
  const texels = new Float32Array(light.length);
  const turns = Float64Array.from({ length: width }, (_, shift) => Math.cos((2 * Math.PI * shift) / width));
  for (let y = 0; y < height; y++) {
    const sums = texels.subarray(y * width * 4, (y + 1) * width * 4);
    let total = 0;
    for (let row = 0; row < height; row++) {
      const [own, other] = [angleOfRow(y, height), angleOfRow(row, height)];
      const [cosines, sines, area] = [
        Math.cos(own) * Math.cos(other),
        Math.sin(own) * Math.sin(other),
        Math.sin(other),
      ];
      for (let shift = 0; shift < width; shift++) {
        const weight = lobeWeight(cosines + sines * turns[shift], alpha) * area;
        if (weight === 0) continue;
        total += weight;
        for (let x = 0; x < width; x++) {
          const from = (row * width + ((x + shift) & (width - 1))) * 4;
          sums[x * 4] += light[from] * weight;
          sums[x * 4 + 1] += light[from + 1] * weight;
          sums[x * 4 + 2] += light[from + 2] * weight;
        }
      }
    }
    for (let at = 0; at < sums.length; at++) sums[at] /= total;
  }
  return { width, height, texels };
}
