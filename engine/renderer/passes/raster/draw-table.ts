// The draws of one raster target, as the GPU reads them (draw-table.glsl) and as its passes record them.

import { pin } from '../../../gpu/pin.js';
import type { BufferRange } from '../../../gpu/resources.js';
import { rangeOf, uploadBufferAt } from '../../../gpu/resources.js';

export const TABLE_DRAW_WORDS = 12;
/** Of batches, and of material variants. */
export const MAX_BATCHES = 4096;

/** The draws of one viewport that share a pipeline. */
export interface Batch {
  viewport: number;
  pipelineKey: number;
  features: number;
  firstId: number;
  endId: number;
  firstDraw: number;
  endDraw: number;
  /** Its share of the list of primitives that are left to the hardware. */
  listStart: number;
  listCapacity: number;
}

export interface MaterialVariant {
  pipelineKey: number;
  features: number;
}

export interface DrawTable {
  /** In upload memory, until the frame's fence. */
  uploaded: BufferRange;
  /** The word at which its instances start. */
  drawWords: number;
  drawCount: number;
  instanceCount: number;
  triangleCount: number;
  /** Whether the compute rasterizer draws any of it. */
  usesCompute: boolean;
  batches: Batch[];
  /** The draws' flags count these from 1. */
  variants: MaterialVariant[];
}

/**
 * Where the worker that built a table leaves it for those that record its other passes. Every frame reuses it, since
 * one frame's jobs run at a time.
 */
export interface SharedDrawTable {
  readonly words: Uint32Array;
}

const [HEADER_WORDS, BATCH_WORDS, VARIANT_WORDS] = [11, 9, 2];
const USES_COMPUTE = 8;

export const createSharedDrawTable = (): SharedDrawTable =>
  pin({
    words: new Uint32Array(new SharedArrayBuffer((HEADER_WORDS + MAX_BATCHES * (BATCH_WORDS + VARIANT_WORDS)) * 4)),
  });

export function publishTable({ words }: SharedDrawTable, table: DrawTable): void {
  const { uploaded, drawWords, drawCount, instanceCount, triangleCount, usesCompute, batches, variants } = table;
  const { buffer, offset, size } = uploaded;
  words.set([buffer.handle, buffer.size, offset, size, drawWords, drawCount, instanceCount, triangleCount]);
  words.set([Number(usesCompute), batches.length, variants.length], USES_COMPUTE);
  let at = HEADER_WORDS;
  for (const batch of batches) {
    const { viewport, pipelineKey, features, firstId, endId, firstDraw, endDraw, listStart, listCapacity } = batch;
    words.set([viewport, pipelineKey, features, firstId, endId, firstDraw, endDraw, listStart, listCapacity], at);
    at += BATCH_WORDS;
  }
  for (const { pipelineKey, features } of variants) {
    words[at++] = pipelineKey;
    words[at++] = features;
  }
}

/** Any thread, between two frames' jobs. */
export const usedCompute = ({ words }: SharedDrawTable): boolean => words[USES_COMPUTE] === 1;

export function readTable({ words }: SharedDrawTable): DrawTable {
  let at = 0;
  const next = () => words[at++];
  const buffer = uploadBufferAt('draw table', next(), next());
  const uploaded = rangeOf(buffer, next(), next());
  const table: DrawTable = {
    uploaded,
    drawWords: next(),
    drawCount: next(),
    instanceCount: next(),
    triangleCount: next(),
    usesCompute: next() === 1,
    batches: [],
    variants: [],
  };
  const [batchCount, variantCount] = [next(), next()];
  while (table.batches.length < batchCount) {
    table.batches.push({
      viewport: next(),
      pipelineKey: next(),
      features: next(),
      firstId: next(),
      endId: next(),
      firstDraw: next(),
      endDraw: next(),
      listStart: next(),
      listCapacity: next(),
    });
  }
  while (table.variants.length < variantCount) table.variants.push({ pipelineKey: next(), features: next() });
  return table;
}
