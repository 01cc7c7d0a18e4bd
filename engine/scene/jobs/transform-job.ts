// Brings the world's objects, and the frame's copy of them on the GPU, up to date with the groups. Records go from the
// CPU cache straight to the upload ring, since recomputing one costs less than keeping it in memory.
import type { Vec3 } from '../../common/values.js';
import type { PassContext } from '../../frame/plan/declarations.js';
import { kernels } from '../../gpu/addon.js';
import { SPAN_WORDS } from '../../gpu/kernels.js';
import { type BufferRange, type GpuBuffer, rangeOf } from '../../gpu/resources.js';
import type { DrawSource, Invalidation } from '../../resources/library.js';
import { PART_WORDS } from '../group-parts.js';
import type { GroupView } from '../group-rows.js';
import { CELL_ROWS } from '../storage/columns.js';
import { OBJECT_WORDS, type WorldView } from '../storage/world.js';
import { isInvalidated } from './live-rows.js';
import { CELLS_PER_CALL, cellOfSpan, type ItemsOf, transformChunk } from './spans.js';

export interface TransformParams {
  groups: readonly GroupView[];
  world: WorldView;
  source: DrawSource;
  invalidation: Invalidation;
  version: number;
  origin: Vec3;
  /** The version of the frame that last moved the origin. */
  originVersion: number;
  /** The version of the frame that the GPU's copy holds. */
  since: number;
  /**
   * Cells with no group, to clear in that copy. New objects there would read stale data as their previous transform.
   */
  vacantCells: readonly number[];
}

type Context = PassContext<TransformParams>;

const CELL_WORDS = CELL_ROWS * OBJECT_WORDS;
export const CELL_BYTES = CELL_WORDS * 4;

export const cellsIn = (objects: GpuBuffer): number => Math.floor(objects.size / CELL_BYTES);
export const partsOf: ItemsOf = ({ prefab }) => Math.max(prefab.parts.length / PART_WORDS, 1);

/** This worker's scratch. */
const records = new Float32Array(new SharedArrayBuffer(CELLS_PER_CALL * CELL_BYTES));

function copyCells({ commands, resources }: Context, staged: BufferRange, from: number, to: number, count: number) {
  const { buffer } = resources.objects as BufferRange;
  // Cells past the end of the buffer have no objects.
  const size = Math.min(count, cellsIn(buffer) - to) * CELL_BYTES;
  if (size <= 0) return;
  commands.copyBuffer(
    rangeOf(staged.buffer, staged.offset + from * CELL_BYTES, size),
    rangeOf(buffer, to * CELL_BYTES, size),
  );
}

function sendRecords(context: Context, spans: Uint32Array): void {
  const count = spans.length / SPAN_WORDS;
  const staged = context.upload(records.subarray(0, count * CELL_WORDS));
  for (let first = 0, end = 1; first < count; first = end++) {
    while (end < count && cellOfSpan(spans, end) === cellOfSpan(spans, end - 1) + 1) end++;
    copyCells(context, staged, first, cellOfSpan(spans, first), end - first);
  }
}

export default function transform(context: Context): void {
  const { params, chunk, chunks } = context;
  const versions = params.world.cells.version;
  const scene = { world: params.world, source: params.source, origin: new Float64Array(params.origin) };
  transformChunk(params.groups, chunk, chunks, {
    itemsOf: partsOf,
    staleCellOf(group, own, parts) {
      const cell = group.places.cell[own];
      const isEdited = Math.max(group.versions[own], params.originVersion) > versions[cell];
      if (isEdited || isInvalidated(params, cell, parts)) versions.fill(params.version, cell, cell + parts);
      return versions[cell] > params.since ? cell : undefined;
    },
    run(group, spans) {
      kernels.transformObjects(scene, group, spans, records);
      sendRecords(context, spans);
    },
  });
  if (chunk > 0 || params.vacantCells.length === 0) return;
  const zeros = context.upload(new Float32Array(CELL_WORDS));
  for (const cell of params.vacantCells) copyCells(context, zeros, 0, cell, 1);
}
