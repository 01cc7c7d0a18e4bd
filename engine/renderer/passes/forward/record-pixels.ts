// Records the compute passes before and after the sweeps.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { listOf } from '../../views/view-lists.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';
import { instanceCountOf } from './draw-order.js';

export interface PixelParams {
  meshPass: MeshPass;
  /** Its results are read even if no blended object is in view. Its shader is told how many are. */
  alwaysRuns: boolean;
}

export default function recordPixels({ commands, resources, params, values }: PassContext<PixelParams, ViewValues>) {
  const objectCount = instanceCountOf(listOf(values.lists, 'blended'));
  if (objectCount === 0 && !params.alwaysRuns) return;
  commands.setPipeline(variantOf(values.lists.source, params.meshPass, undefined, 0));
  commands.bind(resources);
  if (params.alwaysRuns) commands.setConstants({ objectCount });
  commands.dispatchThreads(values.width, values.height);
}
