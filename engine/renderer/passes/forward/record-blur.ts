// Records one mip of the picture that rough glass shows.

import type { PassContext } from '../../../frame/plan/declarations.js';
import { Feature } from '../../../resources/draw-features.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { listOf } from '../../views/view-lists.js';
import { featuresWith } from '../draws/listed-features.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';

export interface BlurParams {
  meshPass: MeshPass;
  width: number;
  height: number;
}

export const showsGlass = ({ lists }: ViewValues): boolean =>
  featuresWith(lists.source, listOf(lists, 'blended'), Feature.transmissive) !== 0;

export default function recordBlur({ commands, resources, params, values }: PassContext<BlurParams, ViewValues>) {
  if (!showsGlass(values)) return;
  commands.setPipeline(variantOf(values.lists.source, params.meshPass, undefined, 0));
  commands.bind(resources);
  commands.setConstants({ highlightDamping: 0 });
  commands.dispatchThreads(params.width, params.height);
}
