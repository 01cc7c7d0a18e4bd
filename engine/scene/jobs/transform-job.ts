// Brings the world's objects up to date with the groups, and stages what changed of their records for record-upload.ts.
import type { Vec3 } from '../../common/values.js';
import type { JobContext } from '../../frame/plan/declarations.js';
import { kernels } from '../../gpu/addon.js';
import { SPAN_WORDS } from '../../gpu/kernels.js';
import type { GpuBuffer } from '../../gpu/resources.js';
import type { DrawSource, Invalidation } from '../../resources/library.js';
import { PART_WORDS } from '../group-parts.js';
import { CELL_ROWS } from '../storage/columns.js';
import { OBJECT_WORDS, type WorldView } from '../storage/world.js';
import { growBounds } from './displaced.js';
import { isInvalidated } from './live-rows.js';
import {
  CELLS_PER_BLOCK,
  CELLS_PER_CALL,
  type ChangedGroups,
  cellOfSpan,
  type ItemsOf,
  type Transformer,
  transformBlocks,
  transformChunk,
} from './spans.js';

export interface TransformParams extends ChangedGroups {
  world: WorldView;
  source: DrawSource;
  invalidation: Invalidation;
  version: number;
  origin: Vec3;
  /** The version of the frame that last made every cell anew. */
  resetAt: number;
  /** The cells that the GPU has room for. Any others have no objects. */
  cellLimit: number;
}

type Stage = JobContext<unknown>['stage'];

const CELL_WORDS = CELL_ROWS * OBJECT_WORDS;
export const CELL_BYTES = CELL_WORDS * 4;

/** Of the cells' `staged` column. */
export const STAGED_WORDS = 3;

export const cellsIn = (objects: GpuBuffer): number => Math.floor(objects.size / CELL_BYTES);
export const partsOf: ItemsOf = ({ prefab }) => Math.max(prefab.parts.length / PART_WORDS, 1);

/** This worker's scratch. */
const records = new Float32Array(new SharedArrayBuffer(CELLS_PER_CALL * CELL_BYTES));

/** The records of consecutive cells land together at the first cell's place, since each fits in its own. */
function stageRecords(params: TransformParams, stage: Stage, spans: Uint32Array): void {
  const { recordWords, sentWords, sentTo, staged, version } = params.world.cells;
  const count = spans.length / SPAN_WORDS;
  for (let span = 0, start = 0; span < count; ) {
    const firstCell = cellOfSpan(spans, span);
    // A longer run would be likelier to miss the gap before the ring's end.
    const end = Math.min(span + CELLS_PER_BLOCK, count);
    let runWords = 0;
    let keptWords = 0;
    for (let cell = firstCell; span < end && cellOfSpan(spans, span) === cell; span++, cell++) {
      version[cell] = params.version;
      staged[cell * STAGED_WORDS + 2] = 0;
      sentTo[cell] = firstCell * CELL_WORDS + runWords;
      runWords += sentWords[cell];
      if (cell < params.cellLimit) keptWords = runWords;
      else recordWords[cell] = 0;
    }
    if (keptWords > 0) {
      const { buffer, offset, size } = stage(records.subarray(start, start + keptWords));
      staged.set([buffer.handle, offset, size], firstCell * STAGED_WORDS);
    }
    start += runWords;
  }
}

function transformerOf(params: TransformParams, stage: Stage): Transformer {
  const versions = params.world.cells.version;
  const scene = { world: params.world, source: params.source, origin: new Float64Array(params.origin) };
  return {
    versions,
    version: params.version,
    itemsOf: partsOf,
    firstCellOf: (group, own) => group.places.cell[own],
    isStale: (group, own, cell, parts) =>
      Math.max(group.versions[own], params.resetAt) > versions[cell] || isInvalidated(params, cell, parts),
    run(group, spans) {
      kernels.transformObjects(scene, group, spans, records);
      if (params.source.hasDisplacement)
        for (let span = 0; span < spans.length / SPAN_WORDS; span++)
          growBounds(params.world, params.source, cellOfSpan(spans, span));
      stageRecords(params, stage, spans);
    },
  };
}

/** For a group's last system: transforms the cells that it has just written, while they are in this core's cache. */
export function transformWritten(
  params: TransformParams,
  stage: Stage,
  groupId: number,
  first: number,
  end: number,
): void {
  const at = params.groups.findIndex(({ id }) => id === groupId);
  const blocks = { first, end, size: end - first, stride: end - first };
  if (at >= 0) transformBlocks(params.groups[at], params.moves[at], blocks, transformerOf(params, stage));
}

export default function transform({ params, stage, chunk, chunks }: JobContext<TransformParams>): void {
  transformChunk(params, chunk, chunks, transformerOf(params, stage));
}
