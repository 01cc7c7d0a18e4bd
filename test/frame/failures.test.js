import { describe, expect, test } from 'vitest';
import { computePass } from '../../dist/engine/frame/plan/compute-pass.js';
import { use } from '../../dist/engine/frame/plan/declarations.js';
import { addon } from '../../dist/engine/gpu/addon.js';
import { CommandAllocator } from '../../dist/engine/gpu/command-allocator.js';
import { Fence } from '../../dist/engine/gpu/fence.js';
import { createPipelineTable, removePipelines } from '../../dist/engine/gpu/shaders/shared-pipelines.js';
import { failure, shader } from '../support/common.js';
import { job, pixelAt, startLoop } from '../support/engine.js';
import { runFrame } from '../support/passes.js';

const desc = (name, usage) => ({ name, format: 'rgba8unorm', width: 4, height: 4, usage });

/** Frames that copy a streamed texture into a lasting one, with a pass in between that may misbehave. */
async function copyingFrames(loop) {
  const pipeline = await loop.createPipeline({ name: 'copy', compute: shader('copy.comp') });
  const source = loop.device.createTexture(desc('source', ['sampled']));
  const picture = loop.device.createTexture(desc('picture', ['storage', 'target']));
  loop.uploads.streamTexture(source, 0, new Uint8Array(64).fill(77));
  return async (params, declare = () => {}) => {
    let result;
    await runFrame(loop, (frame) => {
      frame.addPass({
        name: 'suspect',
        module: job('misbehave'),
        params,
        chunks: 3,
        uses: { target: use.clearedColor(picture) },
      });
      declare(frame);
      frame.addPass(
        computePass({
          name: 'copy',
          pipeline,
          threads: [4, 4],
          uses: { source: use.read(source), picture: use.write(picture) },
        }),
      );
      result = frame.readTexture(picture);
    });
    return pixelAt(await result, 2, 2);
  };
}

const unwritten = (frame) =>
  frame.addPass({
    name: 'early',
    module: job('misbehave'),
    uses: { input: use.read(frame.createTexture(desc('blank', ['sampled']))) },
  });
const missingModule = (frame) => frame.addJob({ name: 'lost', module: job('no-such-file') });
function throwsInDeclaration() {
  throw new Error('a mistake in a declaration');
}

describe.each([1, 3])('with %i workers, the frame after a failed one is right', (workers) => {
  test.each([
    ['a pass throws', { how: 'throws' }, undefined, failure('JOB_FAILED', /pass "suspect": a mistake in a job/)],
    ['a pass throws no error', { how: 'throwsBareObject' }, undefined, failure('JOB_FAILED', /null prototype/)],
    [
      'a pass throws and leaves a rejection',
      { how: 'throwsAndRejects' },
      undefined,
      failure('JOB_FAILED', /a mistake/),
    ],
    ['a worker dies', { how: 'exits' }, undefined, failure('THREAD_DIED', /pass "suspect"/)],
    ['a pass is async', { how: 'awaits' }, undefined, failure('JOB_FAILED', /promise/)],
    ['a list is left rendering', { how: 'leavesRenderingOpen' }, undefined, failure('BAD_PACKET', /endRendering/)],
    ['parameters hold a function', { how: 'nothing', callback() {} }, undefined, failure('BAD_ARGUMENT', /function/)],
    ['a module is missing', { how: 'nothing' }, missingModule, failure('JOB_FAILED', /no-such-file/)],
    ['the graph is impossible', { how: 'nothing' }, unwritten, failure('BAD_GRAPH', /"blank" before any pass/)],
    ['a declaration throws', { how: 'nothing' }, throwsInDeclaration, new Error('a mistake in a declaration')],
  ])('when %s', async (_, params, declare, expected) => {
    const run = await copyingFrames(await startLoop({ workers }));
    // The second is frozen before the first has failed, and needs the upload that the first carried.
    const [failed, next] = [run(params, declare), run({ how: 'nothing' })];
    await expect(failed).rejects.toEqual(expected);
    expect(await next).toEqual([77, 77, 77]);
    expect(await run({ how: 'nothing' })).toEqual([77, 77, 77]);
  });
});

const neverLoads = (frame) => frame.addJob({ name: 'stuck', module: job('never-loads') });

test.each([
  ['spins', 1, { how: 'spins' }, undefined, /pass "suspect"/],
  ['sleeps', 3, { how: 'sleeps' }, undefined, /pass "suspect"/],
  ['never loads', 2, { how: 'nothing' }, neverLoads, /job "stuck"/],
])('the watchdog names a job that %s, and the next frame is right', async (_, workers, params, declare, name) => {
  const run = await copyingFrames(await startLoop({ workers, jobTimeoutMs: 2000 }));
  const [failed, next] = [run(params, declare), run({ how: 'nothing' })];
  await expect(failed).rejects.toEqual(failure('JOB_TIMED_OUT', name));
  expect(await next).toEqual([77, 77, 77]);
});

test('a job that compiles one pipeline after another is not stuck', async () => {
  const loop = await startLoop({ workers: 1, jobTimeoutMs: 2000 });
  const run = await copyingFrames(loop);
  const table = createPipelineTable({ device: loop.device.handle, backend: loop.device.backend });
  const desc = { name: 'copy', compute: shader('copy.comp') };
  expect(await run({ how: 'compiles', table, desc, count: 30, ms: 100 })).toEqual([77, 77, 77]);
  expect(removePipelines(table, 0, 30)).toHaveLength(30);
});

test.each([
  ['at once', () => {}],
  [
    'when the watchdog has ended it',
    (loop) => expect.poll(() => loop.pool.lateError, { timeout: 30_000 }).toBeDefined(),
  ],
])('an endless promise that a job left behind fails one frame, which comes %s', async (_, waitFor) => {
  const loop = await startLoop({ workers: 1, jobTimeoutMs: 2000 });
  const run = await copyingFrames(loop);
  await run({ how: 'spinsLater' });
  loop.pool.dismiss();
  await waitFor(loop);
  await expect(run({ how: 'nothing' })).rejects.toEqual(failure('JOB_TIMED_OUT', /left behind/));
  expect(await run({ how: 'nothing' })).toEqual([77, 77, 77]);
});

test("a dead worker's handles come back", async () => {
  const loop = await startLoop({ workers: 1, framesInFlight: 1 });
  const run = await copyingFrames(loop);
  const counts = [];
  for (let death = 0; death < 3; death++) {
    await expect(run({ how: 'exits' })).rejects.toEqual(failure('THREAD_DIED'));
    for (let frame = 0; frame < 2; frame++) await run({ how: 'nothing' });
    counts.push(loop.device.handleCount);
  }
  expect(counts[2]).toBe(counts[1]);
});

test("a job's error carries its own stack", async () => {
  const run = await copyingFrames(await startLoop());
  await expect(run({ how: 'throws' })).rejects.toHaveProperty('stack', expect.stringContaining('misbehave.js'));
});

test('an access that was not declared is an error', async () => {
  const loop = await startLoop();
  const run = await copyingFrames(loop);
  const texture = loop.device.createTexture(desc('secret', ['target']));
  await expect(run({ how: 'rendersUndeclared', texture })).rejects.toEqual(
    failure('UNDECLARED_ACCESS', /"secret" as colorTarget/),
  );
});

test('a pass reaches the mips that it declared, for the purpose that it declared', async () => {
  const loop = await startLoop();
  const texture = loop.device.createTexture({ ...desc('chain', ['target', 'sampled']), width: 8, height: 8, mips: 3 });
  const uses = { first: use.clearedColor(texture, { mip: 0 }), last: use.clearedColor(texture, { mip: 2 }) };
  const render = (mips, more) =>
    runFrame(loop, (frame) =>
      frame.addPass({
        name: 'mips',
        module: job('misbehave'),
        params: { how: 'rendersToMips', mips },
        uses: { ...uses, ...more },
      }),
    );
  expect(await (await render([2, 0, 2])).done).toHaveProperty('passMs.mips');
  for (const more of [{}, { middle: use.read(texture, { mip: 1 }) }])
    await expect(render([2, 1], more)).rejects.toEqual(failure('UNDECLARED_ACCESS', /"chain" as colorTarget/));
});

test("a worker may not signal, claim the queues, or touch another thread's list or allocator", async () => {
  const loop = await startLoop();
  const run = await copyingFrames(loop);
  const device = loop.device.handle;
  const allocator = new CommandAllocator(device, 'graphics', 'the app thread').handle;
  const handles = {
    device,
    allocator,
    list: addon.openList(allocator, 'foreign'),
    fence: Fence.create(device, 'bystander').handle,
  };
  for (const how of ['signals', 'claimsQueues', 'recordsIntoList', 'resetsAllocator']) {
    await expect(run({ how, ...handles }), how).rejects.toEqual(failure('WRONG_THREAD'));
  }
  expect(() => addon.submit(device, 'graphics', {})).toThrow(failure('WRONG_THREAD'));
  expect(() => addon.readTimestamp(device, 'graphics', 0)).toThrow(failure('WRONG_THREAD'));
  expect(addon.completedValue(handles.fence)).toBe(0);
});

test('an error after submission goes to `done`, or to the next frame if nobody asked', async () => {
  const loop = await startLoop();
  const failCompletion = () => {
    loop.device.checkFindings = () => {
      delete loop.device.checkFindings;
      throw new Error('found late');
    };
    loop.device.info.validating = true;
  };
  failCompletion();
  await expect((await runFrame(loop)).done).rejects.toThrow('found late');

  failCompletion();
  await runFrame(loop);
  await loop.flush();
  await expect(runFrame(loop)).rejects.toThrow('found late');
  await (await runFrame(loop)).done;
});
