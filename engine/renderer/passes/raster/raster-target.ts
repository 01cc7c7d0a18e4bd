// A depth texture that the two rasterizers fill, and its viewports: the camera's one, the cascades, or the spot lights.

import { rowPitchOf } from '../../../gpu/resources.js';
import type { DrawList } from '../../../scene/jobs/draw-list.js';
import { partitionAsList } from '../../../scene/jobs/draw-list.js';
import { LIGHT_WORDS } from '../../../scene/storage/world.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { cascadesOf, jitteredViewProjectionOf } from '../../jobs/view-values.js';
import type { TableName } from '../../views/view-lists.js';
import { listOf } from '../../views/view-lists.js';
import { spotProjectionOf } from '../spot-shadows/spot-projection.js';
import type { DrawTable } from './draw-table.js';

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
  return { pitch, layerWords, words: layerWords * layers };
}

export const rasterizesInCompute = (target: RasterTarget, { triangleCount }: DrawTable): boolean =>
  target.fitsBuffer &&
  (target.table === 'camera' || triangleCount * MAX_TEXELS_PER_TRIANGLE >= depthLayoutOf(target).words);

export function placeOf({ width, height, columns }: RasterTarget, viewport: number) {
  const inLayer = viewport % columns ** 2;
  return {
    x: (inLayer % columns) * width,
    y: Math.floor(inLayer / columns) * height,
    layer: Math.floor(viewport / columns ** 2),
  };
}

/** One for each viewport. */
export function listsOf({ table, layers }: RasterTarget, { lists }: ViewValues): readonly DrawList[] {
  if (table === 'camera') return [lists.camera];
  if (table === 'sun') return lists.cascades.slice(0, layers);
  const spots = listOf(lists, 'spots');
  return Array.from({ length: lists.shadowedLights.count[0] }, (_, light) => partitionAsList(spots, light));
}

export function projectionOf({ table }: RasterTarget, values: ViewValues, viewport: number): ArrayLike<number> {
  if (table === 'camera') return jitteredViewProjectionOf(values);
  if (table === 'sun') return cascadesOf(values)[viewport].matrix;
  return spotProjectionOf(values.lists.shadowedLights.records, viewport * LIGHT_WORDS);
}
