// A shadow map's first pass: it builds the draw table, and starts each viewport from the cache.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { cacheOf, depthLayoutOf, type RasterTarget, viewportsOf } from '../raster/raster-target.js';
import recordTable, { type TableParams } from '../raster/record-table.js';
import { type CacheEntries, NONE } from './cache-state.js';

/** `Cells` in restore.comp.glsl. */
function cellsOf(target: RasterTarget, values: ViewValues, { restored, starts }: CacheEntries): Uint32Array {
  const { cellSize, layers } = target;
  const columns = target.width / cellSize;
  const cells = new Uint32Array(layers * columns ** 2 * 2);
  for (const [index, { x, y, layer, width }] of viewportsOf(target, values).entries()) {
    if ((restored[index] ?? NONE) === NONE) continue;
    for (let down = 0; down < width; down += cellSize) {
      for (let across = 0; across < width; across += cellSize) {
        const cell = (layer * columns + (y + down) / cellSize) * columns + (x + across) / cellSize;
        cells[cell * 2] = starts[restored[index]] + down * width + across;
        cells[cell * 2 + 1] = width;
      }
    }
  }
  return cells;
}

export default function recordRestore(context: PassContext<TableParams & { restore: Pipeline }, ViewValues>): void {
  const { commands, resources, upload, params, values } = context;
  const { target } = params;
  recordTable(context);
  const entries = cacheOf(target, values);
  if (!entries) return;

  const { pitch, layerWords } = depthLayoutOf(target);
  commands.setPipeline(params.restore);
  commands.bind({ ...resources, cells: upload(cellsOf(target, values, entries)) });
  commands.setConstants({ size: target.width, cellSize: target.cellSize, pitch, layerWords });
  commands.dispatchThreads(target.width, target.height, target.layers);
}
