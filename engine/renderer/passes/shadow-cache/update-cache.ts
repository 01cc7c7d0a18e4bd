// The jobs that keep a view's shadow cache up to date: one for its cells, and then one for each shadow map.

import type { JobContext } from '../../../frame/plan/declarations.js';
import { lodOf, type ViewValues } from '../../jobs/view-values.js';
import { shadowViewsOf } from '../shadow/shadow-views.js';
import { skyViewsOf } from '../sky-occlusion/sky-views.js';
import { invalidateEntries, matchEntries } from './cache-entries.js';
import { type CacheEntries, type CellMotion, cellsOf, type ShadowCacheState, type ShadowTable } from './cache-state.js';
import { sortCells } from './cell-motion.js';

/** In texels. The sky's light is blurred over more than that, so foliage may lag in its maps. */
const MAX_SKY_SWAY = 4;

function updateCells(values: ViewValues, state: ShadowCacheState): void {
  const sort = (cells: CellMotion, maxSway: number, ...tables: (CacheEntries | undefined)[]) =>
    sortCells(cells, values.lists.source, values.age, maxSway, (cell) => {
      for (const entries of tables) if (entries) invalidateEntries(entries, cells.staticBounds, cell);
    });
  sort(state.cells, 0, state.sun, state.lamps, state.ground);
  if (state.sky) sort(state.skyCells, MAX_SKY_SWAY * skyViewsOf(values).texel, state.sky);
}

export default function updateCache({ params, values }: JobContext<ShadowTable | 'cells', ViewValues>): void {
  const state = values.shadowCache as ShadowCacheState;
  if (params === 'cells') updateCells(values, state);
  else if (state[params]) {
    const hasSway = cellsOf(state, params).sways.includes(1);
    matchEntries(state[params], shadowViewsOf(params, values), values.age, lodOf(values), hasSway);
  }
}
