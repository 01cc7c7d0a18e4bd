import { FrameplanError } from '../../common/errors.js';
import type { JobContext } from '../../frame/plan/declarations.js';
import { Change } from '../../gpu/kernels.js';
import type { Column } from '../storage/columns.js';
import { CELL_ROWS, cellsFor } from '../storage/columns.js';
import { GroupSight, type SeenGroup, type Sight } from './sights.js';
import { finishBatch, type Requests, requestRemoval, requestSpawn, type SpawnValues } from './system-requests.js';
import { type TransformParams, transformWritten } from './transform-job.js';

/**
 * What a system is called with. It may touch rows `begin` to `end - 1`, while other workers have the rest.
 * `Declared` names the columns in its `reads` and `writes`.
 */
export interface SystemBatch<Params = unknown, Declared extends string = string> {
  begin: number;
  end: number;
  /** The columns that it declared. A row of a vector takes consecutive elements. Removed rows have `alive` 0. */
  columns: Readonly<Record<Declared, Column>>;
  /** The groups that it `sees`, of which it may read any row. */
  seen: Readonly<Record<string, SeenGroup>>;
  /** In seconds, at the start of the step. */
  time: number;
  deltaTime: number;
  /** How many frames of the scene came before. */
  frame: number;
  params: Params;

  /**
   * Spawns and removals take effect when this frame's `frame()` resolves, in the order of the batches.
   *
   * @example
   * batch.spawn({ mesh: batch.columns.mesh[row], position: [0, 5, 0] });
   */
  spawn(values: SpawnValues): void;

  /**
   * Takes effect as `spawn` does.
   *
   * @example
   * if (batch.columns.position[row * 3 + 1] < 0) batch.remove(row);
   */
  remove(row: number): void;
}

export interface SystemParams extends Pick<SystemBatch, 'columns' | 'params' | 'frame'> {
  sights: [key: string, sight: Sight][];
  steps: { count: number; time: number; deltaTime: number };
  groupId: number;
  count: number;
  /** The group's cell versions, if the system writes. */
  versions: Float64Array | undefined;
  version: number;
  /** What it changes in every cell, if it writes. Less than everything is not noted in the cells' versions. */
  change: Change;
  requests: Requests;
  mostSpawns: number;
}

/** The prototype of a system's columns. It throws on access to a column that the system did not declare. */
const undeclared = new Proxy(
  {},
  {
    get(plain, name) {
      if (typeof name === 'symbol' || name in plain || name === 'toJSON') return Reflect.get(plain, name);
      const remedy = "Add it to the system's `reads` or `writes`, or to the `columns` that it `sees`.";
      throw new FrameplanError('UNDECLARED_ACCESS', `it uses the column "${name}", which it did not declare`, {
        remedy,
      });
    },
  },
);

const guarded = (columns: SystemBatch['columns']): typeof columns => Object.setPrototypeOf({ ...columns }, undeclared);

/** @internal Only a group's last system has `values`. */
export default function runSystem(context: JobContext<SystemParams, TransformParams | undefined>): unknown {
  const { params: job, values: transform, stage, chunk, chunks, imported } = context;
  const { params, frame, steps, count, versions, version, requests, mostSpawns } = job;
  const columns = guarded(job.columns);
  const seen = Object.fromEntries(job.sights.map(([key, sight]) => [key, new GroupSight(sight, guarded(sight.to))]));
  const firstCell = Math.floor((cellsFor(count) * chunk) / chunks);
  const endCell = Math.floor((cellsFor(count) * (chunk + 1)) / chunks);
  if (job.change === Change.everything) versions?.fill(version, firstCell, endCell);

  const begin = firstCell * CELL_ROWS;
  const end = Math.min(endCell * CELL_ROWS, count);
  const spawn = (values: SpawnValues) => requestSpawn(requests, mostSpawns, chunk, values);
  const remove = (row: number) => requestRemoval(requests, count, row);
  const { deltaTime } = steps;
  let result: unknown;
  for (let step = 0; step < steps.count; step++) {
    const time = steps.time + step * deltaTime;
    result = imported?.({
      begin,
      end,
      columns,
      seen,
      time,
      deltaTime,
      frame,
      params,
      spawn,
      remove,
    } satisfies SystemBatch);
  }
  finishBatch(requests);
  if (transform && versions) transformWritten(transform, stage, job.groupId, firstCell, endCell);
  return result;
}
