// A depth texture that the two rasterizers fill, and its viewports: the camera's one, the cascades, or the spot lights.

import { rowPitchOf } from '../../../gpu/resources.js';
import type { DrawList } from '../../../scene/jobs/draw-list.js';
import { partitionAsList } from '../../../scene/jobs/draw-list.js';
import { LIGHT_WORDS } from '../../../scene/storage/world.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { cascadesOf, jitteredViewProjectionOf } from '../../jobs/view-values.js';
import type { TableName } from '../../views/view-lists.js';
import { listOf } from '../../views/view-lists.js';
import { spotProjectionOf } from '../shadow/spot-projection.js';
import { type CacheLayers, NONE } from '../shadow-cache/cache-state.js';

export const DEPTH_FORMAT = 'depth32float';
/** A shadow map with more texels than this for each triangle costs more to clear and copy than compute would save. */
const MAX_TEXELS_PER_TRIANGLE = 256;

export interface RasterTarget {
  table: TableName;
  /** Of one viewport. */
  width: number;
  height: number;
  /** Viewports along each side of a layer. */
  columns: number;
  layers: number;
  /** False if the compute rasterizer's depth would be too large to bind. */
  fitsBuffer: boolean;
  /** It has a spare viewport after its last layer, which draws static casters for the shadow cache. */
  isCached: boolean;
  /** How many primitives may be left to the hardware in one phase. */
  listCapacity: number;
  depthClamp: boolean;
  slopeBias: number;
}

type Extent = Pick<RasterTarget, 'width' | 'height' | 'columns' | 'layers'>;

/** The compute rasterizer's depth is laid out for copying to the texture. Rows are even, so layers are aligned too. */
export function depthLayoutOf({ width, height, columns, layers }: Extent) {
  const pitch = rowPitchOf(DEPTH_FORMAT, width * columns) / 4;
  const layerWords = pitch * 2 * Math.ceil((height * columns) / 2);
  return { pitch, layerWords, words: layerWords * layers, spareWords: pitch * height };
}

export const spareViewportOf = ({ columns, layers }: Extent): number => columns ** 2 * layers;

export const cacheOf = ({ table, isCached }: RasterTarget, { shadowCache }: ViewValues): CacheLayers | undefined =>
  isCached && table !== 'camera' ? shadowCache?.[table] : undefined;

/** The cache is restored into the compute rasterizer's depth. */
export const rasterizesInCompute = (target: RasterTarget, values: ViewValues, triangleCount: number): boolean =>
  target.fitsBuffer &&
  (target.table === 'camera' ||
    cacheOf(target, values) !== undefined ||
    triangleCount * MAX_TEXELS_PER_TRIANGLE >= depthLayoutOf(target).words);

export function placeOf({ width, height, columns }: RasterTarget, viewport: number) {
  const inLayer = viewport % columns ** 2;
  return {
    x: (inLayer % columns) * width,
    y: Math.floor(inLayer / columns) * height,
    layer: Math.floor(viewport / columns ** 2),
  };
}

/** By viewport. */
export function listsOf(target: RasterTarget, values: ViewValues): readonly (DrawList | undefined)[] {
  const { lists } = values;
  if (target.table === 'camera') return [lists.camera];
  const found: (DrawList | undefined)[] =
    target.table === 'sun'
      ? lists.cascades.slice(0, target.layers)
      : Array.from({ length: lists.shadowedLights.count[0] }, (_, light) =>
          partitionAsList(listOf(lists, 'spots'), light),
        );
  if ((cacheOf(target, values)?.redrawn[0] ?? NONE) !== NONE) found[spareViewportOf(target)] = lists.staticCasters;
  return found;
}

export function projectionOf(target: RasterTarget, values: ViewValues, viewport: number): ArrayLike<number> {
  if (target.table === 'camera') return jitteredViewProjectionOf(values);
  const shown = viewport < spareViewportOf(target) ? viewport : (cacheOf(target, values) as CacheLayers).redrawn[0];
  if (target.table === 'sun') return cascadesOf(values)[shown].matrix;
  return spotProjectionOf(values.lists.shadowedLights.records, shown * LIGHT_WORDS);
}
