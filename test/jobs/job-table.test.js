import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JobTable, NOTHING_LEFT, NOTHING_READY, ONLY_FILLER } from '../../dist/engine/jobs/job-table.js';
import { seeded } from '../support/common.js';

function numbered(tasks) {
  let jobs = 0;
  return tasks.map(({ chunks = 1, after = [] }) => {
    jobs += chunks;
    return { chunks, after, firstJob: jobs - chunks };
  });
}

const reset = (table, tasks) => table.reset(tasks.length, tasks.at(-1).firstJob + tasks.at(-1).chunks);

test('filler is taken only on request, and work that was waited for is no filler', () => {
  const tasks = numbered([{}, {}, { after: [0] }, { after: [1] }, {}]);
  const table = new JobTable();
  reset(table, tasks);
  expect([table.claim(tasks, 0, false), table.claim(tasks, 1, false)]).toEqual([0, 1]);
  expect(table.claim(tasks, 2, false)).toBe(ONLY_FILLER);

  table.finish(tasks, 1, true);
  expect(table.claim(tasks, 1, false)).toBe(3);
  expect(table.claim(tasks, 2, true)).toBe(4);
  expect(table.claim(tasks, 3, false)).toBe(NOTHING_READY);

  table.finish(tasks, 0, true);
  expect(table.claim(tasks, 0, false)).toBe(2);
  expect(table.claim(tasks, 3, false)).toBe(NOTHING_LEFT);
});

test('the submit thread is woken by the last task that it waits for, or by what a skipped task waits for', () => {
  const tasks = numbered([{}, {}, {}, { chunks: 0, after: [0] }]);
  const table = new JobTable();
  reset(table, tasks);
  const awaited = () => [0, 1, 2].filter((task) => table.isAwaited(task));
  for (const worker of [0, 1, 2]) table.claim(tasks, worker, true);
  expect(awaited()).toEqual([0, 1, 2]);
  for (const last of [0, 2, 1]) {
    expect([table.finishedOrAwait(tasks, [1, 2, 3]), awaited()]).toEqual([false, [last]]);
    table.finish(tasks, last, true);
  }
  expect(table.finishedOrAwait(tasks, [1, 2, 3])).toBe(true);
});

const WORKERS = 3;

test('a worker takes the same chunks of every task, whoever comes first, and then those that others have left', () => {
  const tasks = numbered([{ chunks: 6 }, { chunks: 6 }]);
  const app = new JobTable();
  const workers = Array.from({ length: WORKERS }, () => new JobTable(app.memory, WORKERS));
  const chunksTakenBy = (indices) =>
    indices.map((workerIndex) =>
      [workers[workerIndex].claim(tasks, workerIndex, true), workers[workerIndex].claimedChunk].join(':'),
    );
  reset(app, tasks);
  expect(chunksTakenBy([2, 1, 0, 0, 1, 2])).toEqual(['0:4', '0:2', '0:0', '0:1', '0:3', '0:5']);
  expect(chunksTakenBy([0, 2, 2, 2, 2, 1])).toEqual(['1:0', '1:4', '1:5', '1:1', '1:2', '1:3']);
});

const taskLists = fc
  .array(fc.record({ chunks: fc.nat(3), after: fc.array(fc.nat(), { maxLength: 2 }) }), { minLength: 1, maxLength: 10 })
  .map((tasks) =>
    numbered(tasks.map(({ chunks, after }, index) => ({ chunks, after: index ? after.map((n) => n % index) : [] }))),
  );
const turnLists = fc.array(fc.tuple(fc.nat(WORKERS - 1), fc.boolean()), { maxLength: 60 });

test('frame after frame, each job is claimed once, and after all that it waits for', () => {
  const app = new JobTable();
  const workers = Array.from({ length: WORKERS }, () => new JobTable(app.memory, WORKERS));
  const inTurn = Array.from({ length: 200 }, (_, turn) => [turn % WORKERS, true]);
  fc.assert(
    fc.property(taskLists, turnLists, (tasks, turns) => {
      reset(app, tasks);
      const [running, ended, claimed] = [[], tasks.map(() => 0), []];
      for (const [workerIndex, takesFiller] of [...turns, ...inTurn]) {
        if (running[workerIndex] >= 0) ended[running[workerIndex]]++;
        workers[workerIndex].finish(tasks, workerIndex, true);
        running[workerIndex] = workers[workerIndex].claim(tasks, workerIndex, takesFiller);
        const task = tasks[running[workerIndex]];
        if (!task) continue;
        // A task that is left out passes on what it waits for.
        const awaited = ({ after }) => after.flatMap((each) => (tasks[each].chunks > 0 ? each : awaited(tasks[each])));
        expect(awaited(task).filter((earlier) => ended[earlier] < tasks[earlier].chunks)).toEqual([]);
        claimed.push(task.firstJob + workers[workerIndex].claimedChunk);
      }
      const { firstJob, chunks } = tasks.at(-1);
      expect(claimed.sort((a, b) => a - b)).toEqual([...Array(firstJob + chunks).keys()]);
    }),
    seeded,
  );
});
