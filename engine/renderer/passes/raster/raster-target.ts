// A depth texture that the two rasterizers fill, and its viewports: the camera's one, the cascades, or the lamps' tiles.

import { alignUp } from '../../../gpu/range-allocator.js';
import { rowPitchOf } from '../../../gpu/resources.js';
import type { DrawList } from '../../../scene/jobs/draw-list.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { jitteredViewProjectionOf } from '../../jobs/view-values.js';
import type { TableName } from '../../views/view-lists.js';
import { shadowViewsOf } from '../shadow/shadow-views.js';
import { type CacheEntries, NONE } from '../shadow-cache/cache-state.js';
import type { DrawTable } from './draw-table.js';

export const DEPTH_FORMAT = 'depth32float';
/** A shadow map with more texels than this for each triangle costs more to clear and copy than compute would save. */
const MAX_TEXELS_PER_TRIANGLE = 256;
/** Of shadow-cache/occluder-layout.glsl. */
export const BLOCK_TEXELS = 8;
/** A shadow map draws its further casters without testing them for occlusion. */
export const MAX_TESTED_CASTERS = 2 ** 20;

export interface Extent {
  /** Of one layer. */
  width: number;
  height: number;
  layers: number;
}

export interface RasterTarget extends Extent {
  table: TableName;
  /** The sides of a shadow map's smallest viewport, and of its largest. */
  cellSize: number;
  slotSize: number;
  /** False if the compute rasterizer's depth would be too large to bind. */
  fitsBuffer: boolean;
  /** It has a spare viewport after its last layer, which draws static casters for the shadow cache. */
  isCached: boolean;
  /** It tests casters against those that the cache holds. */
  testsCasters: boolean;
  /** How many primitives may be left to the hardware in one phase. */
  listCapacity: number;
  /** The hardware draws all of a camera's triangles if there are fewer. */
  fewestInCompute: number;
  depthClamp: boolean;
  slopeBias: number;
}

export interface Viewport {
  matrix: ArrayLike<number>;
  x: number;
  y: number;
  width: number;
  height: number;
  layer: number;
  list: DrawList;
  /** If its list is shared, the planes that hold its own part. */
  planes: (() => Float32Array) | undefined;
}

/** The compute rasterizer's depth is laid out for copying to the texture, with each layer in whole blocks. */
export function depthLayoutOf({ width, height, layers, slotSize }: Extent & Pick<RasterTarget, 'slotSize'>) {
  const pitch = rowPitchOf(DEPTH_FORMAT, width) / 4;
  const layerRows = alignUp(height, BLOCK_TEXELS);
  return {
    pitch,
    layerRows,
    layerWords: pitch * layerRows,
    words: pitch * layerRows * layers,
    spareWords: pitch * slotSize,
  };
}

export const cacheOf = ({ table, isCached }: RasterTarget, { shadowCache }: ViewValues): CacheEntries | undefined =>
  isCached && table !== 'camera' ? shadowCache?.[table] : undefined;

/** Whether the frame draws the spare viewport. */
export const isRedrawing = (target: RasterTarget, values: ViewValues): boolean =>
  (cacheOf(target, values)?.redrawn[0] ?? NONE) !== NONE;

export const testedCastersOf = (target: RasterTarget, values: ViewValues, { instanceCount }: DrawTable): number =>
  target.testsCasters && cacheOf(target, values) ? Math.min(instanceCount, MAX_TESTED_CASTERS) : 0;

/** The cache is restored into the compute rasterizer's depth. */
export const rasterizesInCompute = (target: RasterTarget, values: ViewValues, triangleCount: number): boolean =>
  target.fitsBuffer &&
  (target.table === 'camera'
    ? triangleCount >= target.fewestInCompute
    : cacheOf(target, values) !== undefined || triangleCount * MAX_TEXELS_PER_TRIANGLE >= depthLayoutOf(target).words);

/** The camera's matrix is valid until the next call. */
export function viewportsOf(target: RasterTarget, values: ViewValues): Viewport[] {
  const { table, width, height } = target;
  if (table === 'camera') {
    const matrix = jitteredViewProjectionOf(values);
    return [{ matrix, x: 0, y: 0, width, height, layer: 0, list: values.lists.camera, planes: undefined }];
  }
  const viewports = shadowViewsOf(table, values).map(
    ({ matrix, x, y, size, layer, list, isFace, planes }): Viewport => ({
      matrix,
      x,
      y,
      width: size,
      height: size,
      layer,
      list,
      planes: isFace ? planes : undefined,
    }),
  );
  if (!isRedrawing(target, values)) return viewports;
  const redrawn = viewports[(cacheOf(target, values) as CacheEntries).redrawn[0]];
  const list = values.lists.staticCasters[table] as DrawList;
  return [...viewports, { ...redrawn, x: 0, y: 0, layer: target.layers, list, planes: undefined }];
}
