// What is done to a KTX2 file's pixels when its blocks cannot be used as they are.
import { type ColorSpace, encodings, LEVELS } from '../../resources/textures/image.js';
import type { Pixels } from './block-codec.js';

/** Gives RGBA from texels of `stride` bytes. */
export function swizzled(texels: Uint8Array, stride: number, swizzle: string): Uint8Array {
  const pixels = new Uint8Array((texels.length / stride) * 4);
  for (let channel = 0; channel < 4; channel++) {
    const [source, constant] = ['rgba'.indexOf(swizzle[channel]), swizzle[channel] === '1' ? 255 : 0];
    for (let to = channel, from = source; to < pixels.length; to += 4, from += stride)
      pixels[to] = source < 0 ? constant : texels[from];
  }
  return pixels;
}

export function flip({ width, height, pixels }: Pixels): void {
  const rowAt = (y: number) => pixels.subarray(y * width * 4, (y + 1) * width * 4);
  for (let y = 0; y < height >> 1; y++) {
    const upper = rowAt(y).slice();
    rowAt(y).set(rowAt(height - 1 - y));
    rowAt(height - 1 - y).set(upper);
  }
}

export function unpremultiply({ pixels }: Pixels, colorSpace: ColorSpace): void {
  const { decode, encode } = encodings[colorSpace];
  for (let at = 0; at < pixels.length; at++) {
    const alpha = pixels[at | 3] / 255;
    if (at % 4 < 3 && alpha > 0) pixels[at] = encode[Math.min(Math.round(decode[pixels[at]] / alpha), LEVELS)];
  }
}

/** Stretches the rows to `length` by Catmull-Rom splines, and makes them the columns. */
function stretchAndTranspose({ width, height, pixels }: Pixels, length: number, colorSpace: ColorSpace): Pixels {
  const result = new Uint8Array(length * height * 4);
  const channels = [0, 1, 2, 3].map((channel) => encodings[channel < 3 ? colorSpace : 'linear']);
  for (let x = 0; x < length; x++) {
    const place = ((x + 0.5) * width) / length - 0.5;
    const t = place - Math.floor(place);
    const [a, b, c, d] = [-1, 0, 1, 2].map((tap) => Math.min(Math.max(Math.floor(place) + tap, 0), width - 1) * 4);
    const [ofA, ofC, ofD] = [(-t * (1 - t) ** 2) / 2, (t * (1 + t * (4 - 3 * t))) / 2, (-t * t * (1 - t)) / 2];
    const ofB = 1 - ofA - ofC - ofD;
    for (let y = 0, to = x * height * 4; y < height; y++) {
      for (let channel = 0, at = y * width * 4; channel < 4; channel++, at++) {
        const { decode, encode } = channels[channel];
        const near = decode[pixels[at + b]] * ofB + decode[pixels[at + c]] * ofC;
        const value = near + decode[pixels[at + a]] * ofA + decode[pixels[at + d]] * ofD;
        result[to++] = encode[Math.min(Math.max(value + 0.5, 0), LEVELS) | 0];
      }
    }
  }
  return { width: height, height: length, pixels: result };
}

/** To a size that is a little larger, in linear light. */
export const stretched = (picture: Pixels, width: number, height: number, colorSpace: ColorSpace): Pixels =>
  stretchAndTranspose(stretchAndTranspose(picture, width, colorSpace), height, colorSpace);
