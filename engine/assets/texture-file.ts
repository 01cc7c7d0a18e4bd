import { FrameplanError } from '../common/errors.js';
import type { ColorSpace, Image } from '../resources/textures/image.js';
import { ModelFiles } from './gltf/model-files.js';
import { IMAGE_KINDS, openImage } from './image-file.js';

export interface TextureRequest {
  /** An absolute path, or the file's bytes. */
  texture: string | Uint8Array;
  colorSpace?: ColorSpace;
}

const refusal = (detail: string, cause?: unknown) =>
  new FrameplanError('BAD_ARGUMENT', detail, { cause, remedy: `Give a whole ${IMAGE_KINDS} file.` });

/** A photograph is turned upright, and colours are converted from their profile. Measurements stay as stored. */
export async function readTexture({ texture, colorSpace }: TextureRequest, checkWanted: () => void): Promise<Image> {
  const bytes = typeof texture === 'string' ? await new ModelFiles(undefined, []).readPath(texture, 'it') : texture;
  const options = { autoOrient: true, ignoreIcc: colorSpace === 'linear' };
  const { decode } = await openImage(bytes, 'it', refusal, options);
  checkWanted();
  return decode(colorSpace);
}
