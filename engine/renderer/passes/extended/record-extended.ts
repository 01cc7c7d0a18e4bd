import type { PassContext } from '../../../frame/plan/declarations.js';
import { Feature } from '../../../resources/draw-features.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { featuresWith } from '../draws/listed-features.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';

export interface ExtendedParams {
  meshPass: MeshPass;
  hasOcclusion: number;
}

/** The variant that serves draws with any of these features. Only poses are too slow to compile unasked. */
export const extendedVariantOf = (features: number): number =>
  Feature.detailed | Feature.wide | (features & Feature.posed);

export default function recordExtended(context: PassContext<ExtendedParams, ViewValues>): void {
  const { commands, resources, params, values } = context;
  const { source, camera } = values.lists;
  const features = featuresWith(source, camera, Feature.extended);
  if (features === 0) return;
  commands.setPipeline(variantOf(source, params.meshPass, undefined, extendedVariantOf(features)));
  commands.bind(resources);
  commands.setConstants({ hasOcclusion: params.hasOcclusion });
  commands.dispatchThreads(values.width, values.height);
}
