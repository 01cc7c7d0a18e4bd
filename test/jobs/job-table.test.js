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

test('filler is taken only on request, and work that was waited for is no filler', () => {
  const tasks = numbered([{}, {}, { after: [0] }, { after: [1] }, {}]);
  const table = new JobTable();
  table.reset(tasks);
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

const SEATS = 3;

test('a seat takes the same chunks of every task, whoever comes first, and then those that others have left', () => {
  const tasks = numbered([{ chunks: 6 }, { chunks: 6 }]);
  const app = new JobTable();
  const workers = Array.from({ length: SEATS }, () => new JobTable(app.memory, SEATS));
  const chunksTakenBy = (seats) =>
    seats.map((seat) => [workers[seat].claim(tasks, seat, true), workers[seat].claimedChunk].join(':'));
  app.reset(tasks);
  expect(chunksTakenBy([2, 1, 0, 0, 1, 2])).toEqual(['0:4', '0:2', '0:0', '0:1', '0:3', '0:5']);
  expect(chunksTakenBy([0, 2, 2, 2, 2, 1])).toEqual(['1:0', '1:4', '1:5', '1:1', '1:2', '1:3']);
});

const taskLists = fc
  .array(fc.record({ chunks: fc.nat(3), after: fc.array(fc.nat(), { maxLength: 2 }) }), { minLength: 1, maxLength: 10 })
  .map((tasks) =>
    numbered(tasks.map(({ chunks, after }, index) => ({ chunks, after: index ? after.map((n) => n % index) : [] }))),
  );
const turnLists = fc.array(fc.tuple(fc.nat(SEATS - 1), fc.boolean()), { maxLength: 60 });

test('frame after frame, each job is claimed once, and after all that it waits for', () => {
  const app = new JobTable();
  const workers = Array.from({ length: SEATS }, () => new JobTable(app.memory, SEATS));
  const inTurn = Array.from({ length: 200 }, (_, turn) => [turn % SEATS, true]);
  fc.assert(
    fc.property(taskLists, turnLists, (tasks, turns) => {
      app.reset(tasks);
      const [running, ended, claimed] = [[], tasks.map(() => 0), []];
      for (const [seat, takesFiller] of [...turns, ...inTurn]) {
        if (running[seat] >= 0) ended[running[seat]]++;
        workers[seat].finish(tasks, seat, true);
        running[seat] = workers[seat].claim(tasks, seat, takesFiller);
        const task = tasks[running[seat]];
        if (!task) continue;
        expect(task.after.filter((earlier) => ended[earlier] < tasks[earlier].chunks)).toEqual([]);
        claimed.push(task.firstJob + workers[seat].claimedChunk);
      }
      const { firstJob, chunks } = tasks.at(-1);
      expect(claimed.sort((a, b) => a - b)).toEqual([...Array(firstJob + chunks).keys()]);
    }),
    seeded,
  );
});
