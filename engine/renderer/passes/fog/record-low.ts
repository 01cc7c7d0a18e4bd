import recordDispatch, { type Dispatch } from '../../../frame/plan/compute-pass.js';
import type { PassContext } from '../../../frame/plan/declarations.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';

export interface LowFogParams extends Pick<Dispatch, 'threads'> {
  meshPass: MeshPass;
}

export default function recordLow(context: PassContext<LowFogParams, ViewValues>): void {
  const { commands, resources, params, values, imported } = context;
  const pipeline = variantOf(values.lists.source, params.meshPass, undefined, 0);
  recordDispatch({ commands, resources, params: { pipeline, threads: params.threads }, values, imported });
}
