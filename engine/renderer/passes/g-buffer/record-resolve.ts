import type { PassContext } from '../../../frame/plan/declarations.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';
import { readTable } from '../raster/draw-table.js';

export interface ResolveParams {
  still: MeshPass;
  moving: MeshPass;
}

export default function recordResolve({ commands, resources, params, values }: PassContext<ResolveParams, ViewValues>) {
  const { lists, previousCapacity, previousPoseRows } = values;
  const { drawCount, batches } = readTable(lists.tables.camera);
  const features = batches.reduce((all, batch) => all | batch.features, 0);
  commands.setPipeline(
    variantOf(lists.source, previousCapacity > 0 ? params.moving : params.still, undefined, features),
  );
  commands.bind(resources);
  commands.setConstants({ drawCount, previousCapacity, previousPoseRows });
  commands.dispatchThreads(values.width, values.height);
}
