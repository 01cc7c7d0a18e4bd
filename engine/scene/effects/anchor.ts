import { TRANSLATION, WORLD_LAYERS } from '../hierarchy/world-transforms.js';

/** An `Anchor` of glsl/effect-records.glsl, from a row of world-transforms.ts. It depends on no view's origin, so all views share it. */
export function writeAnchor(words: Float32Array, at: number, world: Float64Array): void {
  for (let axis = 0; axis < 3; axis++) {
    words[at + axis] = world[TRANSLATION + axis];
    words[at + 4 + axis] = world[TRANSLATION + axis] - words[at + axis];
  }
  words[at + 3] = world[WORLD_LAYERS] >>> 16;
  words[at + 7] = world[WORLD_LAYERS] & 0xffff;
}
export const ANCHOR_WORDS = 8;
