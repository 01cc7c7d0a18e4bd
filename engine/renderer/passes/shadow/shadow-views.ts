// A frame's cascades, lamp tiles and maps of the sky in one form, for culling, caching and drawing. Workers only.

import { type DrawList, partitionAsList } from '../../../scene/jobs/draw-list.js';
import { LightWord } from '../../../scene/light-shapes.js';
import { LIGHT_WORDS } from '../../../scene/storage/world.js';
import { cascadesOf, derived, type ViewValues } from '../../jobs/view-values.js';
import { listOf } from '../../views/view-lists.js';
import { groundViewsOf } from '../ground/ground-views.js';
import { TILE_WORDS, TileWord } from '../lamp-shadows/lamp-atlas.js';
import { needsCube, pyramidPlanesOf } from '../lamp-shadows/lamp-projection.js';
import type { ShadowTable } from '../shadow-cache/cache-state.js';
import { SKY_COLUMNS } from '../sky-occlusion/sky-atlas.js';
import { skyViewsOf } from '../sky-occlusion/sky-views.js';
import { mapPlanesOf } from './cascades.js';

/** The shadow filter would blur away anything whose radius is under this many texels. */
const MIN_CASTER_TEXELS = 1;
/** Screen-space occlusion serves for things as small as this. */
const MIN_SKY_CASTER_TEXELS = 3;

/** One cascade or tile. Two with the same matrix, range and size have the same static casters. */
export interface ShadowView {
  matrix: Float64Array;
  range: number;
  x: number;
  y: number;
  size: number;
  layer: number;
  /** The index of the cascade, the lamp or the direction. */
  owner: number;
  /** Its casters. A lamp's six faces share one list. */
  list: DrawList;
  isFace: boolean;
  smallestRadius: number;
  /** They hold every caster that can reach its map, wherever the camera looks. */
  planes(): Float32Array;
}

const sunViewsOf = derived((values) =>
  cascadesOf(values).map(
    ({ matrix, texel }, owner): ShadowView => ({
      matrix,
      range: 0,
      x: 0,
      y: 0,
      size: values.effects.shadows?.size ?? 0,
      layer: owner,
      owner,
      list: values.lists.cascades[owner],
      isFace: false,
      smallestRadius: MIN_CASTER_TEXELS * texel,
      planes: () => mapPlanesOf(matrix),
    }),
  ),
);

const lampViewsOf = derived(({ lists }) => {
  const { counts, records, tiles } = lists.shadowedLamps;
  const casters = Array.from({ length: counts[0] }, (_, light) => partitionAsList(listOf(lists, 'lamps'), light));
  return Array.from({ length: counts[1] }, (_, tile): ShadowView => {
    const at = tile * TILE_WORDS;
    const matrix = tiles.subarray(at, at + 16);
    const owner = tiles[at + TileWord.light];
    const range = records[owner * LIGHT_WORDS + LightWord.range];
    return {
      matrix,
      range,
      x: tiles[at + TileWord.x],
      y: tiles[at + TileWord.y],
      size: tiles[at + TileWord.size],
      layer: 0,
      owner,
      list: casters[owner],
      isFace: needsCube(records, owner * LIGHT_WORDS),
      smallestRadius: 0,
      planes: () => pyramidPlanesOf(matrix, range),
    };
  });
});

const directionViewsOf = (table: 'sky' | 'ground') =>
  derived((values) => {
    const ground = table === 'ground';
    const { matrices, size, texel } = (ground ? groundViewsOf : skyViewsOf)(values);
    return matrices.map(
      (matrix, owner): ShadowView => ({
        matrix,
        range: 0,
        x: (owner % SKY_COLUMNS) * size,
        y: Math.floor(owner / SKY_COLUMNS) * size,
        size,
        layer: 0,
        owner,
        list: partitionAsList(listOf(values.lists, table), owner),
        isFace: false,
        smallestRadius: (ground ? MIN_CASTER_TEXELS : MIN_SKY_CASTER_TEXELS) * texel,
        planes: () => mapPlanesOf(matrix),
      }),
    );
  });

const viewsByTable = {
  sun: sunViewsOf,
  lamps: lampViewsOf,
  sky: directionViewsOf('sky'),
  ground: directionViewsOf('ground'),
};

/** Only for jobs that come after the cascades' fit, or the lamps' placing. */
export const shadowViewsOf = (table: ShadowTable, values: ViewValues): readonly ShadowView[] =>
  viewsByTable[table](values);
