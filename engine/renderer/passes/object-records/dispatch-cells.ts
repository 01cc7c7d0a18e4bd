// Lists cells for store.comp.glsl or expand.comp.glsl, and dispatches a workgroup for each. Worker.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import { limits } from '../../../gpu/protocol.js';
import type { BufferRange } from '../../../gpu/resources.js';
import type { Expansion } from '../../../scene/gpu-scene.js';
import { cellsIn } from '../../../scene/jobs/transform-job.js';

export interface CellDispatch {
  pipeline: Pipeline;
  /** Those that this frame has sent, or those that its copy has missed. */
  cells: 'sent' | 'missed';
}

const ENTRY_WORDS = 3;

/** This worker's scratch. */
let entries = new Uint32Array(0);

function listSent({ world, version }: Expansion): number {
  const { cells, cellCount } = world;
  let length = 0;
  for (let cell = 0; cell < cellCount; cell++) {
    if (cells.version[cell] !== version || cells.recordWords[cell] === 0) continue;
    entries[length++] = cell;
    entries[length++] = cells.sentTo[cell];
    entries[length++] = cells.sentWords[cell];
  }
  return length;
}

function listMissed({ world, since, clearsVacantCells }: Expansion, copy: BufferRange): number {
  const { cells } = world;
  const cellCount = Math.min(world.cellCount, cellsIn(copy.buffer));
  let length = 0;
  for (let cell = 0; cell < cellCount; cell++) {
    const version = cells.version[cell];
    if (version <= since && !(version === 0 && clearsVacantCells)) continue;
    entries[length++] = cell;
    entries[length++] = cells.recordWords[cell] === 0 ? 0 : cells.count[cell];
    entries[length++] = cells.recordWords[cell];
  }
  return length;
}

export default function dispatchCells(context: PassContext<CellDispatch, Expansion>): void {
  const { commands, resources, upload, params, values } = context;
  const room = values.world.cellCount * ENTRY_WORDS;
  if (entries.length < room) entries = new Uint32Array(room * 2);
  const length = params.cells === 'sent' ? listSent(values) : listMissed(values, resources.newObjects as BufferRange);
  if (length === 0) return;
  const entryCount = length / ENTRY_WORDS;
  const rows = Math.ceil(entryCount / limits.dispatchGroups);
  const entriesAcross = Math.ceil(entryCount / rows);
  commands.setPipeline(params.pipeline);
  commands.bind({ ...resources, entries: upload(entries.subarray(0, length)) });
  commands.setConstants({ entryCount, entriesAcross });
  commands.dispatch(entriesAcross, rows);
}
