// The job that decides, for one view and frame, which shadow maps start from the cache and which layer is drawn again.

import type { JobContext } from '../../../frame/plan/declarations.js';
import { lodOf, type ViewValues } from '../../jobs/view-values.js';
import { invalidateLayers, matchLayers, type Redraw, startRedraw } from './cache-layers.js';
import type { ShadowCacheState, ShadowTable } from './cache-state.js';
import { sortCells } from './cell-motion.js';
import { shadowViewsOf } from './shadow-views.js';

/** `params` names the shadow maps that have room to draw a layer. */
export default function updateCache({ params, values }: JobContext<ShadowTable[], ViewValues>): void {
  const { age, lists } = values;
  const { cells, sun, spots } = values.shadowCache as ShadowCacheState;
  sortCells(cells, lists.source, age, (cell) => {
    if (sun) invalidateLayers(sun, cells.staticBounds, cell);
    if (spots) invalidateLayers(spots, cells.staticBounds, cell);
  });

  const lod = lodOf(values);
  const redraws: Redraw[] = [];
  for (const table of params) {
    const layers = table === 'sun' ? sun : spots;
    if (layers) matchLayers(layers, shadowViewsOf(table, values), { age, lod }, redraws);
  }
  // One layer a frame, so that filling the cache makes no slow frame.
  redraws.sort((a, b) => a.drawnAt - b.drawnAt);
  if (redraws.length > 0) startRedraw(redraws[0], age, lod);
}
