// Copies the camera's draw table to the device, and chooses the instances to draw early.

import { FrameplanError } from '../../../common/errors.js';
import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { BufferRange } from '../../../gpu/resources.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { readTable } from '../raster/draw-table.js';
import { dispatchInRows } from '../raster/record-table.js';

/** `choice` in early.comp.glsl. */
const [ALL, SEEN_BEFORE, NONE] = [0, 1, 2];

export interface EarlyParams {
  early: Pipeline;
  cullsOccluded: boolean;
}

export default function recordEarly(context: PassContext<EarlyParams, ViewValues>): void {
  const { commands, resources, params, values } = context;
  const { uploaded, drawWords, instanceCount, triangleCount } = readTable(values.lists.tables.camera);
  const room = (resources.draws as BufferRange).size;
  if (uploaded.size > room)
    throw new FrameplanError('LIMIT_EXCEEDED', `the draws of a view take at most ${room / 2 ** 20} MiB`);

  commands.setPipeline(params.early);
  commands.bind({ ...resources, uploaded });
  const choice = !params.cullsOccluded ? ALL : values.age > 0 ? SEEN_BEFORE : NONE;
  // The late phase counts what it lets through.
  const totals = choice === ALL ? [instanceCount, triangleCount] : [0, 0];
  commands.setConstants({ drawWords, tableWords: drawWords > 0 ? uploaded.size / 4 : 0, choice, totals });
  dispatchInRows(commands, uploaded.size / 4);
}
