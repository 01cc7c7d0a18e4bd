// Records the compute passes before and after the sweeps.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Constants } from '../../../gpu/command-encoder.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { listOf } from '../../views/view-lists.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';
import { backgroundOf, showsGlass } from '../refraction/record-glass.js';
import { instanceCountOf } from './draw-order.js';

export interface PixelParams {
  meshPass: MeshPass;
  /** For the resolve, which alone runs with no blended object in view. It also gets their count. */
  constants?: Constants;
  /** What runs in its place while a transmissive object is in view. */
  refracting?: MeshPass;
}

export default function recordPixels({ commands, resources, params, values }: PassContext<PixelParams, ViewValues>) {
  const objectCount = instanceCountOf(listOf(values.lists, 'blended'));
  if (objectCount === 0 && !params.constants) return;
  const meshPass = params.refracting && showsGlass(values) ? params.refracting : params.meshPass;
  commands.setPipeline(variantOf(values.lists.source, meshPass, undefined, 0));
  commands.bind(resources);
  if (params.constants) commands.setConstants({ ...params.constants, objectCount, background: backgroundOf(values) });
  commands.dispatchThreads(values.width, values.height);
}
