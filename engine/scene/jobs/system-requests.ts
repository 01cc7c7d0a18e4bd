// The spawns and removals that a system asks for. Workers queue them, and the app thread applies them to the staging
// copy after the frame's last job, in an order that does not depend on which worker came first.

import { checkInteger, FrameplanError } from '../../common/errors.js';
import { pin } from '../../gpu/pin.js';
import { columnNumbers, type RowNumbers } from '../group-columns.js';
import type { GroupRows } from '../group-rows.js';
import type { ColumnLayout } from '../storage/columns.js';

const [SPAWNS, REMOVALS, FINISHED_BATCHES] = [0, 1, 2];

/** `mesh` and `material` are indices here, such as `mesh.index` or what the columns of those names hold. */
export type SpawnValues = Readonly<Record<string, number | boolean | ArrayLike<number> | undefined>>;

/** Reused by every frame, since one frame's jobs run at a time. */
export interface Requests {
  readonly counts: Int32Array;
  /** A flag for each row. */
  readonly removed: Uint8Array;
  /** Each record is the requesting chunk's number, then the columns. NaN marks a column that was not given. */
  readonly spawns: Float64Array;
  readonly spawnWords: number;
  readonly fields: Readonly<Record<string, { offset: number; width: number }>>;
}

/** Returns `previous` if it is large enough. */
export function fitRequests(
  previous: Requests | undefined,
  rows: number,
  layout: ColumnLayout,
  spawns: number,
): Requests {
  if (previous && previous.removed.length >= rows) return previous;
  const removed = new Uint8Array(new SharedArrayBuffer(rows * 2));
  if (previous) return pin({ ...previous, removed });

  let spawnWords = 1;
  const fields: Record<string, { offset: number; width: number }> = {};
  for (const [name, [, width]] of Object.entries(layout)) {
    if (name === 'alive') continue;
    fields[name] = { offset: spawnWords, width };
    spawnWords += width;
  }
  return pin({
    counts: new Int32Array(new SharedArrayBuffer(12)),
    removed,
    spawns: new Float64Array(new SharedArrayBuffer(spawns * spawnWords * 8)),
    spawnWords,
    fields,
  });
}

/** On a worker. */
export function requestRemoval({ counts, removed }: Requests, rows: number, row: number): void {
  removed[checkInteger('the row to remove', row, 0, rows - 1)] = 1;
  counts[REMOVALS] = 1;
}

/** On a worker. */
export function requestSpawn(requests: Requests, most: number, chunk: number, values: SpawnValues): void {
  const { counts, spawns, spawnWords, fields } = requests;
  const given = Object.entries(values).flatMap(([name, value]) => {
    if (value === undefined) return [];
    if (!Object.hasOwn(fields, name)) throw new FrameplanError('BAD_ARGUMENT', `spawn has no column "${name}" to set`);
    return { offset: fields[name].offset, numbers: columnNumbers(name, value, fields[name].width, 1) };
  });
  const index = Atomics.add(counts, SPAWNS, 1);
  if (index >= most) {
    throw new FrameplanError('LIMIT_EXCEEDED', `the system may spawn at most ${most} objects in this frame`, {
      remedy: "Raise its `maxSpawns`, and stay within the scene's limits.",
    });
  }
  const record = spawns.subarray(index * spawnWords, (index + 1) * spawnWords).fill(Number.NaN);
  record[0] = chunk;
  for (const { offset, numbers } of given) record.set(numbers, offset);
}

/** On a worker, after a batch's last step. */
export function finishBatch({ counts }: Requests): void {
  Atomics.add(counts, FINISHED_BATCHES, 1);
}

/** Empties the queue. If one of the batches failed the requests are incomplete, and are all dropped. */
export function applyRequests(requests: Requests, batches: number, own: GroupRows, target?: GroupRows): void {
  const { counts, removed, spawns, spawnWords, fields } = requests;
  const failed = counts[FINISHED_BATCHES] !== batches;
  counts[FINISHED_BATCHES] = 0;
  if (counts[SPAWNS] === 0 && counts[REMOVALS] === 0) return;
  for (let row = counts[REMOVALS] ? removed.indexOf(1) : -1; row >= 0; row = removed.indexOf(1, row)) {
    removed[row] = 0;
    if (!failed) own.remove(row);
  }

  const length = failed || !target ? 0 : counts[SPAWNS];
  counts.fill(0);
  // The sort is stable, and each chunk queued its spawns in order.
  const starts = Array.from({ length }, (_, index) => index * spawnWords).sort((a, b) => spawns[a] - spawns[b]);
  for (const start of starts) {
    const numbers: RowNumbers = {};
    for (const name in fields) {
      const at = start + fields[name].offset;
      if (!Number.isNaN(spawns[at])) numbers[name] = spawns.subarray(at, at + fields[name].width);
    }
    target?.add([0], numbers);
  }
}
