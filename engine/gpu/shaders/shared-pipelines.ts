// Pipelines that workers compile on first use and share with each other. A draw blocks until its pipeline is ready.

import { FrameplanError } from '../../common/errors.js';
import { sharedArray } from '../../common/shared-array.js';
import { pin } from '../pin.js';
import { createPipeline, type Pipeline, type PipelineDesc, type PipelineTarget } from '../pipelines.js';

const MAX_PIPELINES = 4096;
/** Twice what the most resources and constants take. Only the pages that are written take memory. */
const SLOT_BYTES = 8192;
const LOCKS = 64;
/** A worker that has held a lock for this long may have died. At worst the pipeline is compiled twice. */
const LOCK_TIMEOUT_MS = 20_000;
const [FREE, CLAIMED] = [0, -1];
const NO_KEY = -1;

/** Pipelines by key, in shared memory. Any thread can add one, and the app thread removes them. */
export interface PipelineTable extends PipelineTarget {
  readonly keys: Float64Array;
  /** FREE, CLAIMED, or the length of the slot's JSON once that is complete. */
  readonly lengths: Int32Array;
  readonly bytes: Uint8Array;
  readonly locks: Int32Array;
}

export const createPipelineTable = ({ device, backend }: PipelineTarget): PipelineTable =>
  pin({
    device,
    backend,
    keys: sharedArray(Float64Array, MAX_PIPELINES).fill(NO_KEY),
    lengths: sharedArray(Int32Array, MAX_PIPELINES),
    bytes: new Uint8Array(new SharedArrayBuffer(MAX_PIPELINES * SLOT_BYTES)),
    locks: sharedArray(Int32Array, LOCKS),
  });

/** Call it before compiling, so that a refusal is quick. */
export function checkRoomForPipeline({ lengths }: PipelineTable): void {
  if (lengths.includes(FREE)) return;
  throw new FrameplanError('LIMIT_EXCEEDED', `an engine has at most ${MAX_PIPELINES} pipelines for its materials`, {
    remedy: 'Dispose of the surfaces that are no longer needed.',
  });
}

export function publishPipeline(table: PipelineTable, key: number, pipeline: Pipeline): void {
  const { keys, lengths, bytes } = table;
  const text = new TextEncoder().encode(JSON.stringify(pipeline));
  if (text.length > SLOT_BYTES)
    throw new FrameplanError('LIMIT_EXCEEDED', `the names in pipeline "${pipeline.name}" are too long`);
  let slot: number;
  do {
    checkRoomForPipeline(table);
    slot = Math.max(lengths.indexOf(FREE), 0);
  } while (Atomics.compareExchange(lengths, slot, FREE, CLAIMED) !== FREE);
  keys[slot] = key;
  bytes.set(text, slot * SLOT_BYTES);
  Atomics.store(lengths, slot, text.length);
}

function readSlot({ lengths, bytes }: PipelineTable, slot: number): Pipeline | undefined {
  const [start, length] = [slot * SLOT_BYTES, Atomics.load(lengths, slot)];
  return length > 0 ? JSON.parse(new TextDecoder().decode(bytes.slice(start, start + length))) : undefined;
}

export function findPipeline(table: PipelineTable, key: number): Pipeline | undefined {
  const slot = table.keys.indexOf(key);
  return slot < 0 ? undefined : readSlot(table, slot);
}

/** App thread, once no frame can use those keys. They must never be used again. Returns what is to be destroyed. */
export function removePipelines(table: PipelineTable, firstKey: number, endKey: number): Pipeline[] {
  const { keys, lengths } = table;
  const removed: Pipeline[] = [];
  for (let slot = 0; slot < MAX_PIPELINES; slot++) {
    const pipeline = keys[slot] >= firstKey && keys[slot] < endKey && readSlot(table, slot);
    if (!pipeline) continue;
    removed.push(pipeline);
    keys[slot] = NO_KEY;
    Atomics.store(lengths, slot, FREE);
  }
  return removed;
}

/** What this worker has read of the table. A worker serves one engine, so it sees one table. */
const known = new Map<number, Pipeline>();

let noteProgress = () => {};

/** Workers only. `listener` is called each time that this one has waited for a pipeline, or compiled it. */
export function onPipelineProgress(listener: () => void): void {
  noteProgress = listener;
}

/** Workers only. It blocks while the pipeline is compiled, here or by another worker. */
export function sharedPipeline(table: PipelineTable, key: number, describe: () => PipelineDesc): Pipeline {
  const ready = known.get(key);
  if (ready) return ready;
  // This drops the keys that have been removed. The others are read again.
  if (known.size === MAX_PIPELINES) known.clear();
  // The modulus is one less than a power of two, so that every bit of the key affects the result.
  const lock = key % (LOCKS - 1);
  while (Atomics.compareExchange(table.locks, lock, 0, 1) !== 0)
    if (Atomics.wait(table.locks, lock, 1, LOCK_TIMEOUT_MS) === 'timed-out') break;
  noteProgress();
  try {
    let pipeline = findPipeline(table, key);
    if (!pipeline) {
      checkRoomForPipeline(table);
      pipeline = createPipeline(table, describe());
      publishPipeline(table, key, pipeline);
      noteProgress();
    }
    known.set(key, pipeline);
    return pipeline;
  } finally {
    Atomics.store(table.locks, lock, 0);
    Atomics.notify(table.locks, lock);
  }
}
