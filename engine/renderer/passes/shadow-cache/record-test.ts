// The pass that tests a shadow map's casters against what the cache holds.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { readTable } from '../raster/draw-table.js';
import { cacheOf, depthLayoutOf, type RasterTarget, testedCastersOf, viewportsOf } from '../raster/raster-target.js';
import { dispatchInRows } from '../raster/record-table.js';
import { NONE } from './cache-state.js';

/** `Viewport` in test-casters.comp.glsl. */
const VIEWPORT_WORDS = 20;

export interface TestParams {
  target: RasterTarget;
  test: Pipeline;
}

export default function recordTest({
  commands,
  resources,
  upload,
  params,
  values,
}: PassContext<TestParams, ViewValues>): void {
  const { target, test } = params;
  const table = readTable(values.lists.tables[target.table]);
  const casterCount = testedCastersOf(target, values, table);
  if (casterCount === 0) return;

  const { pitch, layerRows } = depthLayoutOf(target);
  const restored = cacheOf(target, values)?.restored;
  const viewports = viewportsOf(target, values);
  const words = new Float32Array(viewports.length * VIEWPORT_WORDS);
  for (const [index, { matrix, x, y, layer, width }] of viewports.entries()) {
    words.set(matrix, index * VIEWPORT_WORDS);
    words.set(
      [x, layer * layerRows + y, width, Number((restored?.[index] ?? NONE) !== NONE)],
      index * VIEWPORT_WORDS + 16,
    );
  }
  commands.setPipeline(test);
  commands.bind({ ...resources, draws: table.uploaded, viewports: upload(words) });
  commands.setConstants({ drawCount: table.drawCount, casterCount, pitch });
  dispatchInRows(commands, casterCount);
}
