// Records the compute passes before and after the sweeps.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Constants } from '../../../gpu/command-encoder.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { listOf } from '../../views/view-lists.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';
import { instanceCountOf } from './draw-order.js';

export interface PixelParams {
  meshPass: MeshPass;
  /** For the resolve, which alone runs with no blended object in view. It also gets their count. */
  constants?: Constants;
}

export default function recordPixels({ commands, resources, params, values }: PassContext<PixelParams, ViewValues>) {
  const objectCount = instanceCountOf(listOf(values.lists, 'blended'));
  if (objectCount === 0 && !params.constants) return;
  commands.setPipeline(variantOf(values.lists.source, params.meshPass, undefined, 0));
  commands.bind(resources);
  if (params.constants) commands.setConstants({ ...params.constants, objectCount });
  commands.dispatchThreads(values.width, values.height);
}
