import type { Texture } from '@gltf-transform/core';
import { noteSharedBytes } from '../../jobs/shared-garbage.js';
import type { Image } from '../../resources/textures/image.js';
import { openImage } from '../image-file.js';
import type { TextureData } from '../model-data.js';
import type { ModelFiles } from './model-files.js';
import { badModel, checkLimit, quoted } from './refusals.js';

export interface ImageUse {
  source: Texture;
  colorSpace: TextureData['colorSpace'];
}

export async function openSource(source: Texture, files: ModelFiles) {
  const [name, uri] = [source.getName(), source.getURI()];
  const subject = uri && !uri.startsWith('data:') ? `${name} (${quoted(uri)})` : name;
  const bytes = source.getImage() ?? (await files.readUri(uri, name));
  source.setImage(bytes);
  // glTF says to ignore colour profiles.
  return openImage(bytes, subject, badModel, { ignoreIcc: true });
}

/** Reads every header before it decodes any pixel. `textures` are what the GPU will hold of the images. */
export async function decodeImages(
  { images, textures }: { images: readonly ImageUse[]; textures: readonly TextureData[] },
  files: ModelFiles,
  checkWanted: () => void,
): Promise<Image[]> {
  const opened = [];
  for (const { source } of images) opened.push(await openSource(source, files));
  const areas = opened.map(({ width, height }) => width * height);
  checkLimit(
    'texels',
    textures.reduce((total, { image }) => total + areas[image], 0),
  );

  const decoded: Image[] = [];
  for (const [index, { decode }] of opened.entries()) {
    checkWanted();
    decoded.push(await decode(images[index].colorSpace));
    noteSharedBytes(decoded[index].mipChain.length);
  }
  return decoded;
}
