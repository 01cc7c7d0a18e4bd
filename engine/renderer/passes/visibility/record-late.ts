import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { BufferRange } from '../../../gpu/resources.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { readTable } from '../raster/draw-table.js';
import { dispatchInRows } from '../raster/record-table.js';

export default function recordLate({ commands, resources, params, values }: PassContext<Pipeline, ViewValues>): void {
  const { drawCount, instanceCount } = readTable(values.lists.tables.camera);
  const seenWords = (resources.seenObjects as BufferRange).size / 4;
  commands.setPipeline(params);
  commands.bind(resources);
  commands.setConstants({ drawCount, instanceCount, seenWords });
  dispatchInRows(commands, Math.max(instanceCount, seenWords));
}
