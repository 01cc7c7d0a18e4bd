// Records a pass that is one dispatch, as compute-pass.ts does, but with a pipeline that is compiled on first use.

import recordDispatch, { type Dispatch } from '../../../frame/plan/compute-pass.js';
import type { PassContext } from '../../../frame/plan/declarations.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { type MeshPass, variantOf } from './mesh-pass.js';

export interface LateDispatch extends Omit<Dispatch, 'pipeline'> {
  meshPass: MeshPass;
  features?: number;
}

export default function recordLateDispatch(context: PassContext<LateDispatch, ViewValues>): void {
  const { commands, resources, params, values, imported } = context;
  const pipeline = variantOf(values.lists.source, params.meshPass, undefined, params.features ?? 0);
  recordDispatch({ commands, resources, params: { ...params, pipeline }, values, imported });
}
