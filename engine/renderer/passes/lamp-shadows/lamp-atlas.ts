// The atlas that point and spot lights' shadows share. It is a square of slots, and a tile takes a slot, or a quarter of
// the next larger tile.

import { sharedArray } from '../../../common/shared-array.js';
import { pin } from '../../../gpu/pin.js';
import { LIGHT_WORDS } from '../../../scene/storage/world.js';
import { CUBE_FACES } from './lamp-projection.js';

/** Of each kind of light. */
export const MAX_SHADOWED_LAMPS = 16;
/** Also in glsl/lights.glsl. */
export const MAX_TILES = MAX_SHADOWED_LAMPS * (1 + CUBE_FACES);
/** A slot can be halved this many times. The smallest tile is a cell. */
export const MAX_LEVEL = 3;

/** How many lights of one kind get a shadow, and the most texels along a side of a tile. */
export interface LampSettings {
  count: number;
  size: number;
}

export interface LampAtlas {
  spots: number;
  points: number;
  /** In texels. */
  slotSize: number;
  columns: number;
}

/** Without spot lights' slots to share, one point light has room for six whole faces. */
export function lampAtlasOf(effects: { spotShadows?: LampSettings; pointShadows?: LampSettings }): LampAtlas {
  const { spotShadows, pointShadows } = effects;
  const [spots, points] = [spotShadows?.count ?? 0, pointShadows?.count ?? 0];
  const largest = Math.max(spotShadows?.size ?? 0, pointShadows?.size ?? 0);
  const slots = Math.max(spots, points, points > 0 && spots === 0 ? CUBE_FACES : 0);
  return { spots, points, slotSize: (largest >> MAX_LEVEL) << MAX_LEVEL, columns: Math.ceil(Math.sqrt(slots)) };
}

export const cellsAt = (level: number): number => 1 << (2 * (MAX_LEVEL - level));

/** The corner of a cell, in texels. Cells run through each slot in Morton order, so every aligned run is a square. */
export function cornerOfCell({ slotSize, columns }: LampAtlas, cell: number): [x: number, y: number] {
  const slot = Math.floor(cell / cellsAt(0));
  let [x, y] = [(slot % columns) * slotSize, Math.floor(slot / columns) * slotSize];
  for (let bit = 0; bit < MAX_LEVEL; bit++) {
    const step = slotSize >> (MAX_LEVEL - bit);
    x += ((cell >> (2 * bit)) & 1) * step;
    y += ((cell >> (2 * bit + 1)) & 1) * step;
  }
  return [x, y];
}

/** A drawn tile: its projection, then the index of its light, its corner and its size. */
export const TileWord = { light: 16, x: 17, y: 18, size: 19 } as const;
export const TILE_WORDS = 20;

/** A view's shadowed lamps, for its later jobs. Every frame reuses it, since one frame's jobs run at a time. */
export interface ShadowedLamps {
  /** Of lights, and of tiles. */
  readonly counts: Uint32Array;
  readonly records: Float32Array;
  /** `shadowTiles` of glsl/lights.glsl. */
  readonly places: Float32Array;
  /** The tiles whose pyramids reach into the view. */
  readonly tiles: Float64Array;
}

export const createShadowedLamps = (): ShadowedLamps =>
  pin({
    counts: sharedArray(Uint32Array, 2),
    records: sharedArray(Float32Array, 2 * MAX_SHADOWED_LAMPS * LIGHT_WORDS),
    places: sharedArray(Float32Array, MAX_TILES * 4),
    tiles: sharedArray(Float64Array, MAX_TILES * TILE_WORDS),
  });
