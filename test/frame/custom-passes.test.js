import { use } from 'frameplan';
import { expect, test } from 'vitest';
import { failure, shader } from '../support/common.js';
import { job, startEngine } from '../support/engine.js';
import { quadDesc } from '../support/shapes.js';

test("a user's pass is recorded in chunks on the workers, through the public interface alone", async () => {
  const engine = await startEngine();
  const pipeline = await engine.createPipeline(quadDesc);
  const corners = engine.createBuffer('corners', Float32Array.of(-1, -1, 3, -1, -1, 3));
  let picture;
  const frame = await engine.runPasses((graph) => {
    const target = graph.createTexture({
      name: 'target',
      format: 'rgba8unorm',
      width: 5,
      height: 1,
      usage: ['target'],
    });
    const uses = { target: use.clearedColor(target), corners: use.geometry(corners) };
    graph.addPass({ name: 'stripes', module: new URL(job('stripes')), params: { pipeline }, chunks: 4, uses });
    picture = graph.readTexture(target);
  });
  for (const object of [corners, pipeline]) engine.destroy(object);

  expect([...(await picture).pixels.filter((_, at) => at % 4 === 0)]).toEqual([1, 2, 3, 4, 0]);
  expect((await frame.done).drawCalls).toBe(4);
  expect(() => engine.destroy(corners)).toThrow(failure('STALE_HANDLE', /"corners"/));
});

/** Passes that each add 1 to a counter on the GPU for every chunk. */
async function startCounting() {
  const engine = await startEngine();
  const [pipeline, show] = await Promise.all(
    ['count-up', 'show-count'].map((name) => engine.createPipeline({ name, compute: shader(`${name}.comp`) })),
  );
  const counter = engine.createBuffer('counter', new Uint32Array(1));
  const uses = { counter: use.modify(counter) };
  const run = ({ passes = 1, chunks = 1, ...params }) =>
    engine.runPasses((graph) => {
      for (let pass = 0; pass < passes; pass++)
        graph.addPass({ name: 'count', module: job('count-up'), params: { pipeline, ...params }, chunks, uses });
    });
  async function read() {
    let result;
    await engine.runPasses((graph) => {
      const picture = graph.createTexture({
        name: 'count',
        format: 'rgba8unorm',
        width: 1,
        height: 1,
        usage: ['storage'],
      });
      const uses = { counter: use.read(counter), picture: use.write(picture) };
      graph.addDispatch({ name: 'show', pipeline: show, threads: [1], uses });
      result = graph.readTexture(picture);
    });
    return (await result).pixels[0];
  }
  return { run, read };
}

test('when one chunk throws, the GPU runs none of the pass', async () => {
  const { run, read } = await startCounting();
  await expect(run({ chunks: 3, badChunk: 2 })).rejects.toEqual(failure('JOB_FAILED', /pass "count"/));
  expect(await read()).toBe(0);
  await run({});
  expect(await read()).toBe(1);
});

test('a frame takes 8,192 passes and 7,168 binds, and one more of either is refused by name', async () => {
  const { run, read } = await startCounting();
  await expect(run({ passes: 8193 })).rejects.toEqual(failure('LIMIT_EXCEEDED', /8192 passes/));
  await expect(run({ binds: 7169 })).rejects.toEqual(failure('LIMIT_EXCEEDED', /7168 times/));
  await run({ binds: 7168 });
  expect(await read()).toBe(1);
  expect(await (await run({ passes: 8192, binds: 0 })).done).toHaveProperty('passMs.count');
});

test('pipelines that are being compiled outlast a change of workers, and end with the engine', async () => {
  const engine = await startEngine({ workers: 1 });
  const compile = (count) =>
    Array.from({ length: count }, () => engine.createPipeline({ name: 'fill', compute: shader('fill.comp') }));
  // The old pool has a queue until the moment that it is replaced.
  const [replaced, { pool }] = [engine.setWorkers(2), engine.loop];
  const queued = [];
  const refill = async () => {
    while (engine.loop.pool === pool) await queued[queued.push(compile(1)[0]) - 1];
  };
  await Promise.all([replaced, refill(), refill(), refill()]);
  expect(await Promise.all(queued)).toEqual(queued.map(() => expect.objectContaining({ kind: 'pipeline' })));

  const defines = { N: () => 1 };
  await expect(engine.createPipeline({ name: 'odd', compute: shader('fill.comp'), defines })).rejects.toEqual(
    failure('BAD_ARGUMENT', /plain data/),
  );
  const abandoned = Promise.allSettled(compile(20));
  await engine.dispose();
  expect((await abandoned).at(-1).reason).toEqual(failure('DISPOSED'));
});
