import { FrameplanError } from '../../common/errors.js';
import type { Picture } from '../../frame/app/readback.js';

export const pictureFormats = ['png', 'jpeg', 'webp', 'exr'] as const;
export type PictureFormat = (typeof pictureFormats)[number];

export const FORMATS_REMEDY = 'Give a name that ends in .png, .jpg, .jpeg, .webp or .exr.';
export const DEFAULT_QUALITY = 90;
const MAX_WEBP_SIDE = 16383;
const OTHER_FORMATS = /\.(avif|gif|tiff?|bmp|hdr|heic|jxl|mp4)$/i;

/** Undefined if the extension is that of a format which cannot be written. Any unknown one is PNG. */
export function formatOf(path: string): PictureFormat | undefined {
  if (OTHER_FORMATS.test(path)) return undefined;
  const name = path.toLowerCase().replace(/\.jpg$/, '.jpeg');
  return pictureFormats.find((format) => name.endsWith(`.${format}`)) ?? 'png';
}

function isOpaque(channels: Uint8Array | Uint16Array): boolean {
  const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: wordsEach } = channels;
  const words = new Int32Array(buffer, byteOffset, byteLength / 4);
  let all = -1;
  for (let at = wordsEach - 1; at < words.length; at += wordsEach) all &= words[at];
  // Alpha is the high bits of a pixel's last word.
  return all >> (32 - 8 * wordsEach) === -1;
}

/** Encodes sRGB RGBA on other threads. 16-bit channels are for PNG. */
export async function encodeSrgbPicture(
  { width, height }: Omit<Picture, 'pixels'>,
  channels: Uint8Array | Uint16Array,
  format: Exclude<PictureFormat, 'exr'>,
  quality: number,
): Promise<Uint8Array> {
  if (format === 'webp' && Math.max(width, height) > MAX_WEBP_SIDE)
    throw new FrameplanError('LIMIT_EXCEEDED', `a WebP picture has at most ${MAX_WEBP_SIDE} pixels a side`);
  // Loaded here, since it is large and most programs write no picture.
  const { default: sharp } = await import('sharp');
  const image = sharp(channels, { raw: { width, height, channels: 4 }, limitInputPixels: false });
  if (format === 'jpeg')
    return image.flatten({ background: 'white' }).jpeg({ quality, chromaSubsampling: '4:4:4' }).toBuffer();
  if (isOpaque(channels)) image.removeAlpha();
  if (channels instanceof Uint16Array) image.toColourspace('rgb16');
  return (format === 'webp' ? image.webp({ quality }) : image.png()).toBuffer();
}
