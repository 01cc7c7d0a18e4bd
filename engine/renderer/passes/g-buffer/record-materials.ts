import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { BufferRange } from '../../../gpu/resources.js';
import { rangeOf } from '../../../gpu/resources.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';
import { PipelineBinder } from '../draws/pipeline-binder.js';
import { ARGUMENT_BYTES } from '../raster/batch-recorder.js';
import { readTable } from '../raster/draw-table.js';

/** Also in tiles.glsl. */
export const [TILE_LISTS, TILE_PIXELS] = [24, 16];

export interface MaterialParams {
  background: Pipeline;
  materials: MeshPass;
}

/** The indirect arguments that cover a material variant's tiles. */
export const tileArgumentsOf = ({ tileArguments }: PassContext<unknown>['resources'], variant: number): BufferRange =>
  rangeOf((tileArguments as BufferRange).buffer, (variant % TILE_LISTS) * ARGUMENT_BYTES, ARGUMENT_BYTES);

export default function recordMaterials(context: PassContext<MaterialParams, ViewValues>): void {
  const { commands, resources, params, values } = context;
  const { source, tables } = values.lists;
  const pipelines = readTable(tables.camera).variants.map(({ pipelineKey, features }) =>
    variantOf(source, params.materials, source.pipelineKeys[pipelineKey].surface, features),
  );
  const binder = new PipelineBinder(commands, resources);
  for (const [variant, pipeline] of [params.background, ...pipelines].entries()) {
    binder.use(pipeline);
    commands.setConstants({ variant });
    commands.dispatchIndirect(tileArgumentsOf(resources, variant));
  }
}
