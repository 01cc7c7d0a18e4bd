// The jobs that keep a view's shadow cache up to date: one for its cells, and then one for each shadow map.

import type { JobContext } from '../../../frame/plan/declarations.js';
import { lodOf, type ViewValues } from '../../jobs/view-values.js';
import { shadowViewsOf } from '../shadow/shadow-views.js';
import { invalidateEntries, matchEntries } from './cache-entries.js';
import { SHADOW_TABLES, type ShadowCacheState, type ShadowTable } from './cache-state.js';
import { sortCells } from './cell-motion.js';

function updateCells({ age, lists }: ViewValues, state: ShadowCacheState): void {
  const cached = SHADOW_TABLES.flatMap((table) => state[table] ?? []);
  sortCells(state.cells, lists.source, age, (cell) => {
    for (const entries of cached) invalidateEntries(entries, state.cells.staticBounds, cell);
  });
}

export default function updateCache({ params, values }: JobContext<ShadowTable | 'cells', ViewValues>): void {
  const state = values.shadowCache as ShadowCacheState;
  if (params === 'cells') updateCells(values, state);
  else if (state[params]) matchEntries(state[params], shadowViewsOf(params, values), values.age, lodOf(values));
}
