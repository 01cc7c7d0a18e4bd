import sharp, { type SharpOptions } from 'sharp';
import { FrameplanError } from '../common/errors.js';
import { type ColorSpace, createImage, type Image } from '../resources/textures/image.js';
import { checkLimit } from './gltf/refusals.js';
import { isKtx2, readContainer, UnsupportedKtx2 } from './ktx2/container.js';
import { decodeKtx2 } from './ktx2/decode-ktx2.js';

export const IMAGE_KINDS = 'PNG, JPEG, WebP, AVIF or KTX2';

/** How PNG, JPEG, WebP and AVIF files begin. sharp decodes many more formats, some of which can refer to other files. */
const SIGNATURES = /^(\x89PNG|\xff\xd8\xff|RIFF.{4}WEBP|.{4}ftyp(.{4})*avi[fs])/s;
const SIGNATURE_BYTES = 64;

/** Makes the error for a bad file. */
type Refusal = (detail: string, cause?: unknown) => Error;
type ImageFileOptions = Pick<SharpOptions, 'ignoreIcc' | 'autoOrient'>;

export interface OpenImage {
  width: number;
  height: number;
  /** The default is the one that a KTX2 file states, and `srgb` for the others. */
  decode(colorSpace?: ColorSpace): Promise<Image>;
}

async function openWithSharp(bytes: Uint8Array, subject: string, options: ImageFileOptions): Promise<OpenImage> {
  const image = sharp(bytes, { ...options, limitInputPixels: false, failOn: 'error' });
  const header = await image.metadata();
  const { width, height } = options.autoOrient ? header.autoOrient : header;
  checkLimit('textureSize', Math.max(width, height), subject);
  async function decode(colorSpace?: ColorSpace) {
    const pixels = await image.toColourspace('srgb').ensureAlpha().raw().toBuffer();
    return createImage({ width, height, colorSpace, pixels });
  }
  return { width, height, decode };
}

async function openKtx2(bytes: Uint8Array, subject: string, { autoOrient }: ImageFileOptions): Promise<OpenImage> {
  const file = readContainer(bytes, subject);
  if (!autoOrient) file.isBottomUp = false;
  return {
    width: file.width,
    height: file.height,
    decode: (colorSpace) => decodeKtx2(file, colorSpace ?? file.colorSpace),
  };
}

/** For an AVIF file, sharp lists each read past the end before the decoder's reason. */
const reasonOf = ({ message }: Error) =>
  String(message)
    .replace(/source: bad seek to \d+\n/g, '')
    .trim()
    .split('\n')[0];

/** Reads an image's header, for its size. */
export async function openImage(
  bytes: Uint8Array,
  subject: string,
  refusal: Refusal,
  options: ImageFileOptions,
): Promise<OpenImage> {
  const refuse = (cause: Error) => {
    if (cause instanceof FrameplanError) throw cause;
    if (cause instanceof UnsupportedKtx2) throw refusal(`${subject} is a KTX2 file with ${cause.message}`);
    throw refusal(`${subject} is damaged or truncated: ${reasonOf(cause)}`, cause);
  };
  if (!isKtx2(bytes) && !SIGNATURES.test(String.fromCharCode(...bytes.subarray(0, SIGNATURE_BYTES))))
    throw refusal(`${subject} is not a ${IMAGE_KINDS} image`);
  const image = await (isKtx2(bytes) ? openKtx2 : openWithSharp)(bytes, subject, options).catch(refuse);
  return { ...image, decode: (colorSpace) => image.decode(colorSpace).catch(refuse) };
}
