// Culls one of a view's draw lists.

import { markCharacters } from '../../animation/jobs/pose-marks.js';
import type { JobContext } from '../../frame/plan/declarations.js';
import type { CullView } from '../../scene/jobs/culling.js';
import { cullPartition } from '../../scene/jobs/culling.js';
import type { DrawList } from '../../scene/jobs/draw-list.js';
import { PLANE_COUNT } from '../../scene/jobs/frustum.js';
import { listOf } from '../views/view-lists.js';
import type { ViewValues } from './view-values.js';
import { cameraOf, lodOf } from './view-values.js';

/** Planes that every object is inside of. */
const EVERYWHERE = Float32Array.from({ length: PLANE_COUNT * 4 }, (_, at) => Number(at % 4 === 3));

export interface CullJobParams {
  list: 'camera' | 'blended' | 'tints';
  pipelineKeys: CullView['pipelineKeys'];
}

export function cullInto(
  list: DrawList,
  partition: number,
  values: ViewValues,
  volume: Omit<CullView, 'lod' | 'layers'>,
): void {
  const { planes, smallestRadius, cellBounds, pipelineKeys } = volume;
  const view = { planes, smallestRadius, cellBounds, lod: lodOf(values), layers: values.layers, pipelineKeys };
  cullPartition({ source: values.lists.source, view, list }, partition);
  if (values.marking)
    markCharacters(values.marking, values.lists.source, list, partition, values.isStill ? undefined : view.lod);
}

export default function cull({
  params: { list, pipelineKeys },
  values,
  chunk,
}: JobContext<CullJobParams, ViewValues>): void {
  const planes = list === 'tints' ? EVERYWHERE : cameraOf(values).planes;
  cullInto(listOf(values.lists, list), chunk, values, { planes, pipelineKeys });
}
