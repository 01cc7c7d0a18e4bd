import type { AlphaImages } from './alpha/alpha-images.js';
import type { TextureUses } from './texture-uses.js';
import type { TextureUpdates } from './updates/texture-updates.js';

/** Implemented by the engine's material table. */
export interface TextureOwner {
  readonly textures: TextureUses;
  readonly textureUpdates: TextureUpdates;
  readonly alphaImages: AlphaImages;
}
