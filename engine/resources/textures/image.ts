import { checkInteger, FrameplanError } from '../../common/errors.js';
import { checkKeys } from '../../common/options.js';
import { checkChoice } from '../../common/values.js';
import { type Format, limits } from '../../gpu/protocol.js';
import { fullMipCount, sizeAtMip } from '../../gpu/resources.js';

/** Colours are `srgb`. Normals, roughness and other measurements are `linear`. Alpha is always linear. */
export type ColorSpace = 'srgb' | 'linear';

export interface ImageOptions {
  width: number;
  height: number;
  /** 8-bit RGBA rows from the top. They are copied. */
  pixels: Uint8Array | Uint8ClampedArray;
  /** The default is `srgb`. */
  colorSpace?: ColorSpace;
}

/** Pixels with their mips. It is plain data in shared memory, so posting it to another thread copies little. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly colorSpace: ColorSpace;
  /** Each mip's RGBA rows, one mip after another. */
  readonly mipChain: Uint8Array;
  /** @internal Whether any texel is less than opaque. */
  readonly hasAlpha: boolean;
}

/** A KTX2 file's image as the GPU will hold it. `mipChain` has blocks. */
export interface CompressedImage extends Image {
  /** Its sides are multiples of 4, to which the picture was stretched if it had to be. */
  readonly stored: { readonly format: Format; readonly width: number; readonly height: number };
}

/** Lookup tables from a byte to linear 0..LEVELS and back. That many levels keep the darkest sRGB bytes distinct. */
interface Encoding {
  decode: Float32Array;
  encode: Uint8Array;
}
export const LEVELS = 2 ** 16 - 1;

function encodingOf(toLinear: (value: number) => number): Encoding {
  const encode = new Uint8Array(LEVELS + 1);
  for (let byte = 1; byte < 256; byte++) encode.fill(byte, Math.round(toLinear((byte - 0.5) / 255) * LEVELS));
  return { decode: Float32Array.from({ length: 256 }, (_, byte) => toLinear(byte / 255) * LEVELS), encode };
}

export const srgbToLinear = (value: number): number =>
  value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;

export const encodings: Record<ColorSpace, Encoding> = {
  srgb: encodingOf(srgbToLinear),
  linear: encodingOf((value) => value),
};

/** The weight of texel `2 * index + tap` in texel `index` of the next mip. Odd sizes use three taps, to skip none. */
function shareOf(size: number, index: number, tap: number): number {
  if (size === 1) return 1;
  if (size % 2 === 0) return 0.5;
  const half = size >> 1;
  return (tap === 0 ? half - index : tap === 1 ? half : index + 1) / size;
}

/** Averages in linear space. Averaging sRGB values would darken bright detail in the smaller mips. */
function halve(source: Uint8Array, width: number, height: number, result: Uint8Array, encoding: Encoding): void {
  const { decode, encode } = encoding;
  const [halfWidth, halfHeight] = [sizeAtMip(width, 1), sizeAtMip(height, 1)];
  const [across, down] = [width, height].map((size) => Math.min(size, 2 + (size % 2)));
  for (let y = 0, to = 0; y < halfHeight; y++) {
    for (let x = 0; x < halfWidth; x++, to += 4) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let alpha = 0;
      for (let row = 0; row < down; row++) {
        const rowShare = shareOf(height, y, row);
        for (let column = 0, at = ((y * 2 + row) * width + x * 2) * 4; column < across; column++, at += 4) {
          const share = rowShare * shareOf(width, x, column);
          red += decode[source[at]] * share;
          green += decode[source[at + 1]] * share;
          blue += decode[source[at + 2]] * share;
          alpha += source[at + 3] * share;
        }
      }
      result[to] = encode[(red + 0.5) | 0];
      result[to + 1] = encode[(green + 0.5) | 0];
      result[to + 2] = encode[(blue + 0.5) | 0];
      result[to + 3] = alpha + 0.5;
    }
  }
}

function mipSizesOf(width: number, height: number): number[] {
  checkInteger("an image's width", width, 1, limits.textureSize);
  checkInteger("an image's height", height, 1, limits.textureSize);
  return Array.from(
    { length: fullMipCount(width, height) },
    (_, mip) => sizeAtMip(width, mip) * sizeAtMip(height, mip) * 4,
  );
}

const sumOf = (sizes: number[]) => sizes.reduce((sum, size) => sum + size);

function hasAlpha(pixels: ImageOptions['pixels']): boolean {
  for (let at = 3; at < pixels.length; at += 4) if (pixels[at] !== 255) return true;
  return false;
}

export function checkPixels(width: number, height: number, pixels: ImageOptions['pixels']): void {
  const bytes = width * height * 4;
  if (pixels?.byteLength !== bytes || pixels.length !== bytes)
    throw new FrameplanError('BAD_ARGUMENT', `a ${width}x${height} image takes a Uint8Array of ${bytes} bytes`);
}

/**
 * Builds an image's mips. It needs no engine, so it can run on any thread.
 *
 * @example
 * const image = createImage({ width: 1, height: 1, pixels: Uint8Array.of(255, 128, 0, 255) });
 */
export function createImage(options: ImageOptions): Image {
  checkKeys('createImage', options, { width: 0, height: 0, pixels: 0, colorSpace: 0 });
  const { width, height, pixels, colorSpace = 'srgb' } = options;
  const sizes = mipSizesOf(width, height);
  checkChoice('colorSpace', colorSpace, Object.keys(encodings));
  checkPixels(width, height, pixels);
  const mipChain = new Uint8Array(new SharedArrayBuffer(sumOf(sizes)));
  mipChain.set(pixels);
  for (let mip = 0, at = 0; mip < sizes.length - 1; at += sizes[mip++]) {
    const [source, result] = [mipChain.subarray(at), mipChain.subarray(at + sizes[mip])];
    halve(source, sizeAtMip(width, mip), sizeAtMip(height, mip), result, encodings[colorSpace]);
  }
  return { width, height, colorSpace, mipChain, hasAlpha: hasAlpha(pixels) };
}

/** Throws unless it has the shape of what `createImage` gives. */
export function checkImage(image: Image): void {
  if (
    !(image?.mipChain instanceof Uint8Array) ||
    image.mipChain.length !== sumOf(mipSizesOf(image.width, image.height))
  )
    throw new FrameplanError('BAD_ARGUMENT', 'an image must come from createImage()');
}

/** The same pixels, with mips that are right for that colour space. */
export function inColorSpace(image: Image, colorSpace: ColorSpace): Image {
  const { width, height, mipChain } = image;
  if (image.colorSpace === colorSpace) return image;
  return createImage({ width, height, colorSpace, pixels: mipChain.subarray(0, width * height * 4) });
}
