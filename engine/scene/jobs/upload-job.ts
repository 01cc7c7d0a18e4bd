// Sends the cells of materials and poses that changed, and the lights in sight.

import type { PassContext } from '../../frame/plan/declarations.js';
import { type BufferRange, rangeOf } from '../../gpu/resources.js';
import { CELL_ROWS } from '../storage/columns.js';
import type { WorldView } from '../storage/world.js';
import { type LightCullParams, packVisibleLights, type ShadowedLights } from './visible-lights.js';

/** A longer run would be likelier to miss the gap before the ring's end. */
const LONGEST_RUN_CELLS = 64;

export interface TableUpload {
  /** The destination's name among the pass's resources. */
  resource: string;
  records: Float32Array | Uint32Array;
  rowWords: number;
  rows: number;
  versions: Float64Array;
  /** The version of the frame that the destination holds. */
  since: number;
}

export interface SceneUploadParams {
  tables: TableUpload[];
  world: WorldView;
  lightCull: LightCullParams;
  shadowed: ShadowedLights;
}

type Context = PassContext<SceneUploadParams>;

function uploadChangedCells({ commands, resources, upload }: Context, table: TableUpload): void {
  const { records, rowWords, rows, versions, since } = table;
  const { buffer } = resources[table.resource] as BufferRange;
  for (let first = 0, end = 0; first * CELL_ROWS < rows; first = end = Math.max(end, first + 1)) {
    while (end < first + LONGEST_RUN_CELLS && end * CELL_ROWS < rows && versions[end] > since) end++;
    if (end === first) continue;
    const words = records.subarray(first * CELL_ROWS * rowWords, Math.min(end * CELL_ROWS, rows) * rowWords);
    commands.copyBuffer(upload(words), rangeOf(buffer, words.byteOffset, words.byteLength));
  }
}

function uploadVisibleLights({ commands, resources, upload, params }: Context): void {
  const { buffer } = resources.lights as BufferRange;
  const lights = packVisibleLights(params.world, params.lightCull, params.shadowed);
  commands.copyBuffer(upload(lights), rangeOf(buffer, 0, lights.byteLength));
}

export default function uploadScene(context: Context): void {
  uploadVisibleLights(context);
  for (const table of context.params.tables) uploadChangedCells(context, table);
}
