// The job that decides, for one view and frame, which shadow maps start from the cache and which entry is drawn again.

import type { JobContext } from '../../../frame/plan/declarations.js';
import { lodOf, type ViewValues } from '../../jobs/view-values.js';
import { shadowViewsOf } from '../shadow/shadow-views.js';
import { invalidateEntries, matchEntries, type Redraw, startRedraw } from './cache-entries.js';
import { SHADOW_TABLES, type ShadowCacheState, type ShadowTable } from './cache-state.js';
import { sortCells } from './cell-motion.js';

/** `params` names the shadow maps that have room to draw an entry. */
export default function updateCache({ params, values }: JobContext<ShadowTable[], ViewValues>): void {
  const { age, lists } = values;
  const state = values.shadowCache as ShadowCacheState;
  const cached = SHADOW_TABLES.flatMap((table) => state[table] ?? []);
  sortCells(state.cells, lists.source, age, (cell) => {
    for (const entries of cached) invalidateEntries(entries, state.cells.staticBounds, cell);
  });

  const lod = lodOf(values);
  const redraws: Redraw[] = [];
  for (const table of params) {
    const entries = state[table];
    if (entries) matchEntries(entries, shadowViewsOf(table, values), { age, lod }, redraws);
  }
  // One entry a frame, so that filling the cache makes no slow frame.
  redraws.sort((a, b) => a.drawnAt - b.drawnAt);
  if (redraws.length > 0) startRedraw(redraws[0], age, lod);
}
