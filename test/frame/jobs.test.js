import { expect, onTestFinished, test, vi } from 'vitest';
import { addon } from '../../dist/engine/gpu/addon.js';
import { failure, shader } from '../support/common.js';
import { job, sharedCounters, startLoop } from '../support/engine.js';
import { runFrame } from '../support/passes.js';

async function runChain(loop) {
  const [counts, seen] = [sharedCounters(2), sharedCounters(40)];
  const frame = await runFrame(loop, (builder) => {
    const first = builder.addJob({ name: 'first', module: job('count'), chunks: 100, params: { counts, own: 0 } });
    builder.addJob({
      name: 'second',
      module: job('count'),
      chunks: 40,
      after: [first],
      params: { counts, seen, own: 1, watched: 0 },
    });
  });
  expect([...counts]).toEqual([100, 40]);
  expect(new Set(seen)).toEqual(new Set([100]));
  return frame.done;
}

test.each([1, 2, 5])(
  '%i workers run every chunk once, in order of dependence, from at most one Piscina task each',
  async (workers) => {
    const loop = await startLoop({ workers });
    const run = vi.spyOn(loop.pool.pool, 'run');
    for (let frame = 1; frame <= 20; frame++) {
      const { perWorker } = await runChain(loop);
      expect(perWorker.reduce((sum, { jobs }) => sum + jobs, 0)).toBe(140);
      expect(run.mock.calls.length).toBeLessThanOrEqual(workers);
      run.mockClear();
    }
  },
);

test('workers wait for the next frame in their tasks, and go back to the pool when none comes', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const loop = await startLoop({ workers: 3 });
  const run = vi.spyOn(loop.pool.pool, 'run');
  // Each of these frames has new shared arrays, which must reach the waiting workers.
  for (let frame = 0; frame < 10; frame++) await runChain(loop);
  expect(run).toHaveBeenCalledTimes(3);

  // The first tick finds that there have been frames, and the second that there has been none since.
  vi.runOnlyPendingTimers();
  vi.runOnlyPendingTimers();
  const dismissed = run.mock.results.map(({ value }) => value);
  await runChain(loop);
  await Promise.all(dismissed);
  expect(run).toHaveBeenCalledTimes(6);
});

test('a pipeline compiles while frames follow each other', async () => {
  const loop = await startLoop({ workers: 1 });
  await runChain(loop);
  let pipeline;
  const compiling = loop.createPipeline({ name: 'fill', compute: shader('fill.comp') }).then((result) => {
    pipeline = result;
  });
  while (!pipeline) await runChain(loop);
  await compiling;
  expect(pipeline.kind).toBe('pipeline');
});

test('the pool changes size between frames, and departed workers leave no handle behind', async () => {
  const loop = await startLoop({ workers: 3 });
  const before = loop.device.handleCount;
  const pass = {
    name: 'empty',
    module: job('misbehave'),
    params: { how: 'nothing' },
    chunks: 16,
    uses: {},
    keep: true,
  };
  await Promise.all([runFrame(loop, (frame) => frame.addPass(pass)), loop.setWorkers(1)]);
  expect((await runChain(loop)).perWorker).toHaveLength(1);
  expect(loop.device.handleCount).toBe(before);
});

test('of calls of setWorkers that overlap, the last wins', async () => {
  const loop = await startLoop();
  await Promise.all([loop.setWorkers(6), loop.setWorkers(1)]);
  expect((await runChain(loop)).perWorker).toHaveLength(1);
});

test('a frame is submitted while the app thread is busy', async () => {
  const loop = await startLoop();
  const frame = runFrame(loop, (builder) =>
    builder.addPass({ name: 'empty', module: job('misbehave'), params: { how: 'nothing' }, uses: {}, keep: true }),
  );
  expect(addon.waitForFence(loop.shared.fences.graphics, 1, 30_000)).toBe(true);
  await frame;
});

test('a disposed loop refuses frames', async () => {
  const loop = await startLoop();
  await loop.dispose();
  await expect(runFrame(loop)).rejects.toEqual(failure('DISPOSED'));
});
