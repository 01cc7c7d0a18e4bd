// A shadow map's first pass: it builds the draw table, and starts each viewport from the cache.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { cacheOf, depthLayoutOf, spareViewportOf } from '../raster/raster-target.js';
import recordTable, { type TableParams } from '../raster/record-table.js';
import { NONE } from './cache-state.js';

/** This worker's scratch. */
const restored = new Uint32Array(4);
const restoredBytes = new Int8Array(restored.buffer);

export default function recordRestore(context: PassContext<TableParams & { restore: Pipeline }, ViewValues>): void {
  const { commands, resources, params, values } = context;
  const { target } = params;
  recordTable(context);
  const layers = cacheOf(target, values);
  if (!layers) return;

  const { pitch, layerWords } = depthLayoutOf(target);
  restoredBytes.fill(NONE).set(layers.restored);
  commands.setPipeline(params.restore);
  commands.bind(resources);
  commands.setConstants({ restored, size: target.width, columns: target.columns, pitch, layerWords });
  commands.dispatchThreads(target.width, target.height, spareViewportOf(target) + Number(layers.redrawn[0] !== NONE));
}
