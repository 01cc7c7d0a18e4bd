// Brings the world, and the frame's copy of the objects on the GPU, up to date with the groups.
// Records go from the cache straight to the upload ring. Making one again costs less than keeping it in memory.
import type { PassContext } from '../frame/declarations.js';
import { kernels, SPAN_WORDS } from '../gpu/kernels.js';
import { type BufferRange, type GpuBuffer, rangeOf } from '../gpu/resources.js';
import { PART_WORDS } from './group-parts.js';
import type { GroupView } from './group-rows.js';
import type { DrawSource } from './library.js';
import { type Disturbance, isDisturbed } from './live-rows.js';
import { CELL_ROWS, cellsFor } from './shared-table.js';
import { LIGHT_WORDS, OBJECT_WORDS, type WorldView } from './world.js';

export interface TransformParams {
  groups: GroupView[];
  world: WorldView;
  source: DrawSource;
  disturbance: Disturbance;
  stamp: number;
  origin: Float64Array;
  /** The stamp of the frame that last moved the origin. */
  originStamp: number;
  /** The stamp of the frame that the GPU's copy holds. */
  since: number;
  /** Cells of no group, to be cleared in that copy: their next objects would take what is there for their past. */
  vacantCells: number[];
}

type Context = PassContext<TransformParams>;

/**
 * Chunks take every nth block, since changed cells tend to be neighbours. A block fills about this many of the world's,
 * which take longer than a worker's first call for a group does.
 */
const CELLS_A_BLOCK = 12;
/** Their records stay in the second-level cache. */
const CELLS_A_CALL = 16;
const CELL_WORDS = CELL_ROWS * OBJECT_WORDS;
export const CELL_BYTES = CELL_WORDS * 4;

export const cellsIn = (objects: GpuBuffer): number => Math.floor(objects.size / CELL_BYTES);
const partsOf = ({ cargo }: GroupView) => Math.max(cargo.parts.length / PART_WORDS, 1);
const lightsOf = ({ cargo }: GroupView) => cargo.lights.length / LIGHT_WORDS;
/** In the group's own cells. */
const blockSizeOf = (group: GroupView) => Math.ceil(CELLS_A_BLOCK / (partsOf(group) + lightsOf(group)));
export const blocksOf = (group: GroupView): number => Math.ceil(cellsFor(group.count) / blockSizeOf(group));

/** This worker's scratch. */
const records = new Float32Array(new SharedArrayBuffer(CELLS_A_CALL * CELL_BYTES));
const [objectSpans, lightSpans] = [0, 1].map(() => new Uint32Array(CELLS_A_CALL * SPAN_WORDS));

/** Gathers spans, so that one call into C++ serves several. */
class SpanQueue {
  private length = 0;

  constructor(
    private readonly words: Uint32Array,
    private readonly run: (spans: Uint32Array) => void,
  ) {}

  /** A cell of the group fills a cell of the world for each of its parts, or lights. */
  add(group: GroupView, ownCell: number, firstCell: number, items: number): void {
    const { words } = this;
    for (let item = 0; item < items; item++) {
      words[this.length++] = ownCell * CELL_ROWS;
      words[this.length++] = Math.min(CELL_ROWS, group.count - ownCell * CELL_ROWS);
      words[this.length++] = firstCell + item;
      words[this.length++] = item;
      if (this.length === words.length) this.flush();
    }
  }

  flush(): void {
    if (this.length > 0) this.run(this.words.subarray(0, this.length));
    this.length = 0;
  }
}

function copyCells({ commands, resources }: Context, staged: BufferRange, from: number, to: number, count: number) {
  const { buffer } = resources.objects as BufferRange;
  // The cells past its end have no objects.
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
  const cellOf = (span: number) => spans[span * SPAN_WORDS + 2];
  for (let first = 0, end = 1; first < count; first = end++) {
    while (end < count && cellOf(end) === cellOf(end - 1) + 1) end++;
    copyCells(context, staged, first, cellOf(first), end - first);
  }
}

function transformGroup(context: Context, group: GroupView, firstBlock: number): void {
  const { params, chunks } = context;
  const { stamp, originStamp, since } = params;
  const stamps = params.world.cells.stamp;
  const cells = cellsFor(group.count);
  const partsEach = partsOf(group);
  const lightsEach = lightsOf(group);
  const blockSize = blockSizeOf(group);
  const lights = new SpanQueue(lightSpans, (spans) => kernels.transformLights(params, group, spans));
  const objects = new SpanQueue(objectSpans, (spans) => {
    kernels.transformObjects(params, group, spans, records);
    sendRecords(context, spans);
  });

  for (let block = firstBlock; block * blockSize < cells; block += chunks) {
    for (let own = block * blockSize; own < Math.min((block + 1) * blockSize, cells); own++) {
      const cell = group.places.cell[own];
      const isEdited = Math.max(group.stamps[own], originStamp) > stamps[cell];
      if (isEdited || isDisturbed(params, cell, partsEach)) stamps.fill(stamp, cell, cell + partsEach);
      if (stamps[cell] <= since) continue;
      objects.add(group, own, cell, partsEach);
      lights.add(group, own, group.places.lightCell[own], lightsEach);
    }
  }
  lights.flush();
  objects.flush();
}

export default function transform(context: Context): void {
  const { params, chunk, chunks } = context;
  // Blocks are counted through all the groups.
  let block = chunk;
  for (const group of params.groups) {
    const blocks = blocksOf(group);
    if (block < blocks) transformGroup(context, group, block);
    block = (((block - blocks) % chunks) + chunks) % chunks;
  }
  if (chunk > 0 || params.vacantCells.length === 0) return;
  const zeros = context.upload(new Float32Array(CELL_WORDS));
  for (const cell of params.vacantCells) copyCells(context, zeros, 0, cell, 1);
}
