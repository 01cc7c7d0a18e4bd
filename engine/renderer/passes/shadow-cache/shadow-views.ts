import { conePlanes } from '../../../scene/jobs/cone-planes.js';
import { LIGHT_WORDS } from '../../../scene/storage/world.js';
import { cascadesOf, type ViewValues } from '../../jobs/view-values.js';
import { mapPlanesOf } from '../shadow/cascades.js';
import { spotProjectionOf } from '../shadow/spot-projection.js';
import type { ShadowTable } from './cache-state.js';

/** One cascade or spot light. Two with the same matrix and range have the same static casters. */
export interface ShadowView {
  matrix: Float64Array;
  range: number;
  /** They hold every caster that can reach its map, wherever the camera looks. */
  planes(): Float32Array;
}

export function shadowViewsOf(table: ShadowTable, values: ViewValues): ShadowView[] {
  if (table === 'sun')
    return cascadesOf(values).map(({ matrix }) => ({ matrix, range: 0, planes: () => mapPlanesOf(matrix) }));
  const { count, records } = values.lists.shadowedLights;
  return Array.from({ length: count[0] }, (_, light) => ({
    matrix: spotProjectionOf(records, light * LIGHT_WORDS),
    range: records[light * LIGHT_WORDS + 3],
    planes: () => conePlanes(records, light * LIGHT_WORDS),
  }));
}
