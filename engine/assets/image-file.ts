import sharp, { type SharpOptions } from 'sharp';
import { checkLimit } from './gltf/refusals.js';

/** How PNG, JPEG, WebP and AVIF files begin. sharp decodes many more formats, some of which can refer to other files. */
const SIGNATURES = /^(\x89PNG|\xff\xd8\xff|RIFF.{4}WEBP|.{4}ftyp(.{4})*avi[fs])/s;
const SIGNATURE_BYTES = 64;

/** Reads an image's header. `decode` gives its 8-bit RGBA rows, and `refusal` makes the error for a bad file. */
export async function openImage(
  bytes: Uint8Array,
  subject: string,
  refusal: (detail: string, cause?: unknown) => Error,
  options: Pick<SharpOptions, 'ignoreIcc' | 'autoOrient'>,
) {
  if (!SIGNATURES.test(String.fromCharCode(...bytes.subarray(0, SIGNATURE_BYTES))))
    throw refusal(`${subject} is not a PNG, JPEG, WebP or AVIF image`);
  const damaged = (cause: Error) => {
    throw refusal(`${subject} is damaged or truncated: ${cause.message.trim().split('\n')[0]}`, cause);
  };
  const image = sharp(bytes, { ...options, limitInputPixels: false, failOn: 'error' });
  const header = await image.metadata().catch(damaged);
  const { width, height } = options.autoOrient ? header.autoOrient : header;
  checkLimit('textureSize', Math.max(width, height), subject);
  return { width, height, decode: () => image.toColourspace('srgb').ensureAlpha().raw().toBuffer().catch(damaged) };
}
