// A sprite is a quad that passes/draws/sprite.glsl turns towards each view's camera.

import { checkKeys, type Keys } from '../../common/options.js';
import { checkAmounts, checkChoice, checkNumbers, type Vec2Like } from '../../common/values.js';
import { Feature } from '../draw-features.js';
import { checkFrames } from '../textures/sprite-sheet.js';
import { MIN_RADIUS } from './mesh-bounds.js';
import { type PreparedMesh, prepareMesh } from './prepare-mesh.js';

/** What `engine.createSprite` takes. */
export interface SpriteOptions {
  /** In metres, before an object's scale. The default is `[1, 1]`. */
  size?: Vec2Like;
  /** The point at the object's position, from `[0, 0]` at the bottom left to `[1, 1]`. The default is the middle. */
  pivot?: Vec2Like;
  /** The columns and rows of a sprite sheet. An object's `data[0]` picks one, in reading order, and wraps around. */
  frames?: Vec2Like;
  /** It turns only about the world's y, as a tree should. By default it lies in the picture's plane. */
  upright?: boolean;
}

const spriteKeys: Keys<SpriteOptions> = { size: 0, pivot: 0, frames: 0, upright: 0 };
// biome-ignore format: a pair for each corner
const CORNER_UVS = [[0, 0], [1, 0], [0, 1], [1, 1]];

export const SPRITE_CORNERS = CORNER_UVS.length;

/** A fifth vertex, which no triangle uses, holds the sheet as its UV, and a normal along y if the sprite is upright. */
export function prepareSprite(options: SpriteOptions): PreparedMesh {
  checkKeys('a sprite', options, spriteKeys);
  const { size = [1, 1], pivot = [0.5, 0.5], frames = [1, 1], upright = false } = options;
  checkAmounts('size', size, 2);
  checkNumbers('pivot', pivot, 2);
  checkChoice('upright', upright, [true, false]);
  const corners = CORNER_UVS.map(([u, v]) => [(u - pivot[0]) * size[0], (1 - v - pivot[1]) * size[1], 0]);
  const quad = prepareMesh({
    positions: Float32Array.from([...corners, corners[0]].flat()),
    normals: Float32Array.from([...corners.map(() => [0, 0, 1]), upright ? [0, 1, 0] : [0, 0, 1]].flat()),
    uvs: Float32Array.from([...CORNER_UVS, checkFrames(frames)].flat()),
    indices: Uint32Array.of(0, 2, 1, 1, 2, 3),
  });
  // It turns about its pivot, so the sphere is centred there.
  const radius = Math.max(MIN_RADIUS, ...corners.map((corner) => Math.hypot(...corner)));
  return { ...quad, features: quad.features | Feature.sprite, sphere: [0, 0, 0, radius] };
}
