// Splits a pass over the workers by what its list holds. Each chunk works this out for itself, once the list is culled.

import type { JobContext } from '../../../frame/plan/declarations.js';
import { workOf } from '../../../scene/jobs/draw-list.js';
import type { ViewValues } from '../../jobs/view-values.js';
import type { RenderContext } from '../../render-context.js';
import type { ListName } from '../../views/view-lists.js';
import { listOf } from '../../views/view-lists.js';

/** Opening a command list, and binding all that it needs, costs as much as recording this many. */
const DRAWS_WORTH_A_LIST = 600;
/** While one pass is recorded the other workers cull for the next, so only the last is split as far as that pays. */
const DRAWS_A_LIST_OF_EARLIER_PASSES = 4 * DRAWS_WORTH_A_LIST;

export interface SplitParams {
  list: ListName;
  drawsEach: number;
}

/** The pass's own params must include `params`. Other views are work enough for their share of the workers. */
export function splitOf({ plan, frame, shape }: RenderContext, list: ListName, partitions: number) {
  const isLast = list === 'camera' && shape === frame.views.at(-1);
  const chunks = Math.min(partitions, isLast ? plan.workers : Math.ceil(plan.workers / frame.views.length));
  const params: SplitParams = { list, drawsEach: isLast ? DRAWS_WORTH_A_LIST : DRAWS_A_LIST_OF_EARLIER_PASSES };
  return { params, split: { chunks, splitsItself: true, imports: import.meta.url, startsBatch: isLast && chunks > 1 } };
}

export default function countChunks({ params, values, chunks }: JobContext<SplitParams, ViewValues>): number {
  return Math.min(1 + Math.floor(workOf(listOf(values.lists, params.list)) / params.drawsEach), chunks);
}
