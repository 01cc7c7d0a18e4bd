// A shadow map's last pass: it stores the entry of the cache that the frame drew, if there is one.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { cacheOf, type RasterTarget } from '../raster/raster-target.js';
import { NONE } from './cache-state.js';

export interface StoreParams {
  target: RasterTarget;
  store: Pipeline;
}

export default function recordStore({
  commands,
  resources,
  params,
  values,
}: PassContext<StoreParams, ViewValues>): void {
  const entries = cacheOf(params.target, values);
  if (!entries || entries.redrawn[0] === NONE) return;
  const entry = entries.redrawn[1];
  const size = Math.sqrt(entries.lengths[entry]);
  commands.setPipeline(params.store);
  commands.bind(resources);
  commands.setConstants({ start: entries.starts[entry], size });
  commands.dispatchThreads(size, size);
}
