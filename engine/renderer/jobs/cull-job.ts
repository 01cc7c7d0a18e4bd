// Culls one of a view's draw lists.

import type { JobContext } from '../../frame/plan/declarations.js';
import { cullCones } from '../../scene/jobs/cone-culling.js';
import type { CullView } from '../../scene/jobs/culling.js';
import { cullPartition } from '../../scene/jobs/culling.js';
import type { ListName } from '../views/view-lists.js';
import { listOf } from '../views/view-lists.js';
import type { ViewValues } from './view-values.js';
import { cameraOf, cascadesOf, lodOf } from './view-values.js';

/** The shadow filter would blur away anything whose radius is under this many texels. */
const MIN_CASTER_TEXELS = 2;

export interface CullJobParams {
  list: ListName;
  pipelineKeys: CullView['pipelineKeys'];
}

export default function cull({ params, values, chunk, chunks }: JobContext<CullJobParams, ViewValues>): void {
  const { lists, layers } = values;
  const { source } = lists;
  const list = listOf(lists, params.list);
  const camera = cameraOf(values);
  const lod = lodOf(values);
  if (params.list === 'spots') {
    cullCones({ source, shadowed: lists.shadowedLights, lod, layers, list }, chunk, chunks);
    return;
  }
  const cascade = typeof params.list === 'number' ? cascadesOf(values)[params.list] : undefined;
  const { planes } = cascade ?? camera;
  const smallestRadius = MIN_CASTER_TEXELS * (cascade?.texel ?? 0);
  cullPartition(
    { source, view: { planes, lod, layers, smallestRadius, pipelineKeys: params.pipelineKeys }, list },
    chunk,
  );
}
