import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Constants } from '../../../gpu/command-encoder.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';

export interface TintedParams {
  meshPass: MeshPass;
  constants: Constants;
}

export default function recordTinted({ commands, resources, params, values }: PassContext<TintedParams, ViewValues>) {
  commands.setPipeline(variantOf(values.lists.source, params.meshPass, undefined, 0));
  commands.bind(resources);
  commands.setConstants(params.constants);
  commands.dispatchThreads(values.width, values.height);
}
