// What the records of emitters and of decals share. They are floats alone, and glsl/effect-records.glsl reads them.

import { FrameplanError } from '../../common/errors.js';
import { checkOwner } from '../../common/values.js';
import { clampedSlots } from '../../gpu/samplers.js';
import type { Library } from '../../resources/library.js';
import { Texture } from '../../resources/textures/texture.js';
import { SHOWN, WORLD_LAYERS } from '../hierarchy/world-transforms.js';
import type { SceneObject } from '../scene-object.js';

/** The object's row of world-transforms.ts. It is valid until the next edit or call. */
export function worldRowOf({ tree, node }: SceneObject): Float64Array {
  const at = tree.nodes.cache.resolve(node);
  return tree.nodes.cache.world.subarray(at);
}

/** 0 if it is hidden. */
export const shownLayersOf = (world: Float64Array): number => world[SHOWN] * world[WORLD_LAYERS];

export function checkTexture(name: string, texture: Texture | null, { materials }: Library): void {
  if (texture === null) return;
  if (!(texture instanceof Texture) || texture.isRenderTarget)
    throw new FrameplanError('BAD_ARGUMENT', `${name} must be a texture from createTexture() or loadTexture()`);
  checkOwner(name, texture, materials);
}

/** Its premultiplied image counts too. */
export const isArriving = (texture: Texture | null, { materials }: Library): boolean =>
  texture !== null && (texture.phase === 'arriving' || materials.alphaImages.isArriving(texture));

/** A `Picture`. One whose alpha is heeded has its colours multiplied by that. */
export function writePicture(words: Float32Array, at: number, texture: Texture | null, library?: Library): void {
  const isResident = texture?.phase === 'resident';
  const premultiplied = isResident && library ? library.materials.alphaImages.slotOf(texture, 'premultiplied') : -1;
  words[at] = !isResident ? -1 : premultiplied >= 0 ? premultiplied : texture.slot;
  words[at + 1] = clampedSlots[texture?.sampler ?? 0];
}
