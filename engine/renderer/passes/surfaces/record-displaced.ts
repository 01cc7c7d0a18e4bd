// Records a dispatch for each displaced material variant: of its motion, or of its depth output.

import type { PassContext } from '../../../frame/plan/declarations.js';
import { Feature } from '../../../resources/draw-features.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';
import { PipelineBinder } from '../draws/pipeline-binder.js';
import { tileArgumentsOf } from '../g-buffer/record-materials.js';
import { readTable } from '../raster/draw-table.js';

export default function recordDisplaced({
  commands,
  resources,
  params,
  values,
}: PassContext<MeshPass, ViewValues>): void {
  const { lists, previousCapacity, previousPoseRows } = values;
  if (resources.motion && previousCapacity === 0) return;
  const { source, tables } = lists;
  const binder = new PipelineBinder(commands, resources);
  for (const [index, { pipelineKey, features }] of readTable(tables.camera).variants.entries()) {
    if (!(features & Feature.displaced)) continue;
    binder.use(variantOf(source, params, source.pipelineKeys[pipelineKey].surface, features));
    commands.setConstants({ variant: index + 1, ...(resources.motion && { previousCapacity, previousPoseRows }) });
    commands.dispatchIndirect(tileArgumentsOf(resources, index + 1));
  }
}
