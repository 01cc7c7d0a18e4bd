// Splits a pass over the workers by the size of its draw list. Each chunk computes the split itself, after culling.

import type { JobContext } from '../../../frame/plan/declarations.js';
import { workOf } from '../../../scene/jobs/draw-list.js';
import type { ViewValues } from '../../jobs/view-values.js';
import type { RenderContext } from '../../render-context.js';
import type { ListName } from '../../views/view-lists.js';
import { listOf } from '../../views/view-lists.js';

/** Opening a command list and binding its state costs as much as recording this many draws. */
const LIST_COST_IN_DRAWS = 600;
/** Other workers cull for the next pass while one is recorded, so only the last pass is split finely. */
const DRAWS_PER_LIST_OF_EARLIER_PASSES = 4 * LIST_COST_IN_DRAWS;

export interface SplitParams {
  list: ListName;
  drawsEach: number;
}

/**
 * The pass's own params must include `params`. Every pass but the last is limited to its view's share of the workers.
 */
export function splitOf({ plan, frame, shape }: RenderContext, list: ListName, partitions: number) {
  const isLast = list === 'camera' && shape === frame.views.at(-1);
  const chunks = Math.min(partitions, isLast ? plan.workers : Math.ceil(plan.workers / frame.views.length));
  const params: SplitParams = { list, drawsEach: isLast ? LIST_COST_IN_DRAWS : DRAWS_PER_LIST_OF_EARLIER_PASSES };
  return { params, split: { chunks, splitsItself: true, imports: import.meta.url, startsBatch: isLast && chunks > 1 } };
}

export default function countChunks({ params, values, chunks }: JobContext<SplitParams, ViewValues>): number {
  return Math.min(1 + Math.floor(workOf(listOf(values.lists, params.list)) / params.drawsEach), chunks);
}
