// A raster target's first pass: it builds the draw table, and empties what the rasterizers fill.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { CommandEncoder } from '../../../gpu/command-encoder.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { buildTable, type TableOptions } from './build-table.js';
import { type DrawTable, publishTable, readTable } from './draw-table.js';
import {
  cacheOf,
  depthLayoutOf,
  isRedrawing,
  type RasterTarget,
  rasterizesInCompute,
  viewportsOf,
} from './raster-target.js';

/** A shader finds its index as `y * 65536 + x`. */
const THREADS_PER_ROW = 65536;

export interface TableParams extends Omit<TableOptions, 'listCapacity'> {
  target: RasterTarget;
  reset: Pipeline;
  /** An earlier sample of the frame has built the table. */
  isBuilt?: boolean;
}

/** For more threads than one dimension of a dispatch can hold. */
export function dispatchInRows(commands: CommandEncoder, threads: number): void {
  commands.dispatchThreads(Math.min(threads, THREADS_PER_ROW), Math.ceil(threads / THREADS_PER_ROW));
}

function makeTable(context: PassContext<TableParams, ViewValues>): DrawTable {
  const { params, values } = context;
  const { target, hardware, materials } = params;
  const options = { hardware, materials, listCapacity: target.listCapacity };
  const built = buildTable(context, values.lists.source, viewportsOf(target, values), options);
  const table = { ...built, usesCompute: rasterizesInCompute(target, values, built.triangleCount) };
  publishTable(values.lists.tables[target.table], table);
  return table;
}

export default function recordTable(context: PassContext<TableParams, ViewValues>): void {
  const { commands, resources, params, values } = context;
  const { target, reset, isBuilt } = params;
  const table = isBuilt ? readTable(values.lists.tables[target.table]) : makeTable(context);
  const { words, spareWords } = depthLayoutOf(target);
  // The cache fills all but the spare viewport.
  const depthStart = cacheOf(target, values) ? words / 4 : 0;
  const depthSize = isRedrawing(target, values) ? spareWords / 4 : table.usesCompute ? words / 4 - depthStart : 0;
  const counters = table.batches.length * 2;
  commands.setPipeline(reset);
  commands.bind(resources);
  commands.setConstants({ depthStart, depthSize, counters });
  dispatchInRows(commands, Math.max(depthSize, counters));
}
