import type { PassContext } from '../../../frame/plan/declarations.js';
import { Feature } from '../../../resources/draw-features.js';
import type { PipelineKey } from '../../../resources/materials/materials.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { featuresWith } from '../draws/listed-features.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';
import { PipelineBinder } from '../draws/pipeline-binder.js';
import { readTable } from '../raster/draw-table.js';

export interface ExtendedParams {
  meshPass: MeshPass;
  hasOcclusion: number;
}

/** The variant that serves draws with any of these features. Only poses are too slow to compile unasked. */
export const extendedVariantOf = (features: number): number =>
  Feature.detailed | Feature.wide | (features & (Feature.posed | Feature.displaced));

/** The surface that its variant needs. */
export const displacerOf = ({ surface }: PipelineKey): PipelineKey['surface'] =>
  surface?.displaces ? surface : undefined;

export default function recordExtended(context: PassContext<ExtendedParams, ViewValues>): void {
  const { commands, resources, params, values } = context;
  const { source, camera, tables } = values.lists;
  const binder = new PipelineBinder(commands, resources);
  const light = (variant: number, surface: PipelineKey['surface']) => {
    const features = featuresWith(source, camera, Feature.extended, (key) => displacerOf(key)?.id === surface?.id);
    if (features === 0) return;
    binder.use(variantOf(source, params.meshPass, surface, extendedVariantOf(features)));
    commands.setConstants({ hasOcclusion: params.hasOcclusion, variant });
    commands.dispatchThreads(values.width, values.height);
  };
  light(0, undefined);
  if (!source.hasDisplacement) return;
  for (const [index, { pipelineKey, features }] of readTable(tables.camera).variants.entries())
    if (features & Feature.displaced) light(index + 1, source.pipelineKeys[pipelineKey].surface);
}
