// A gate is a fence that only the test signals. A queue that waits for it holds its frames in flight for as long as
// the test likes, so anything that is reused early is reused for certain.

import { expect, onTestFinished, test } from 'vitest';
import { use } from '../../dist/engine/frame/plan/declarations.js';
import { addon } from '../../dist/engine/gpu/addon.js';
import { Fence } from '../../dist/engine/gpu/fence.js';
import { readBuffer } from '../../dist/engine/gpu/resources.js';
import { failure, shader } from '../support/common.js';
import { cubeScene, job, sharedCounters, solidImage, startGatedEngine, startLoop } from '../support/engine.js';
import { holdPass, latestPlan, runFrame } from '../support/passes.js';

/** Long enough for a queue that is not held to finish a tiny frame. */
const HELD_MS = 300;

function closedGate(loop) {
  const fence = Fence.create(loop.device.handle, 'gate');
  const open = () => fence.completedValue === 0 && fence.signal(1);
  onTestFinished(open);
  return { until: fence.at(1), open };
}

/** Each frame uploads its own numbers by the copy queue, scales them with its own constants, and reads them back. */
async function scalingFrames(loop, words) {
  const pipeline = await loop.createPipeline({ name: 'scale', compute: shader('scale.comp') });
  const started = sharedCounters(1);
  const create = (name, memory) => loop.device.createBuffer({ name, size: words * 4, memory });
  function start(number, configure = () => {}) {
    const [source, result, readback] = [create('source'), create('result'), create('readback', 'readback')];
    loop.uploads.writeBuffer(source, 0, new Uint32Array(words).fill(number + 1));
    const frame = runFrame(loop, (builder) => {
      const params = { pipeline, started, factor: 100, addend: number };
      builder.addPass({
        name: 'scale',
        module: job('scale'),
        params,
        uses: { source: use.read(source), result: use.write(result) },
      });
      builder.addPass({
        name: 'read',
        module: job('copy-buffer'),
        uses: { source: use.copySource(result), destination: use.copyDest(readback) },
      });
      configure(builder);
    });
    async function check() {
      const report = await (await frame).done;
      const found = new Uint32Array(words);
      readBuffer(readback, 0, found);
      expect(new Set(found)).toEqual(new Set([(number + 1) * 100 + number]));
      return report;
    }
    return { frame, source, check };
  }
  return { start, started };
}

test.each([1, 2, 3, 4])(
  'the CPU runs exactly %i frames ahead, and each keeps its allocators, tables and constants',
  async (framesInFlight) => {
    const loop = await startLoop({ framesInFlight });
    const gate = closedGate(loop);
    const { start, started } = await scalingFrames(loop, 64);
    const frames = Array.from({ length: framesInFlight + 2 }, (_, number) =>
      start(number, (frame) => number === 0 && frame.gate('scale', gate.until)),
    );

    await frames[framesInFlight - 1].frame;
    const isSubmitted = await Promise.race([
      frames[framesInFlight].frame.then(() => true),
      new Promise((resolve) => setTimeout(resolve, HELD_MS, false)),
    ]);
    expect({ isSubmitted, started: started[0] }).toEqual({ isSubmitted: false, started: framesInFlight });

    gate.open();
    for (const frame of frames) await frame.check();
  },
);

test('upload space stays taken until the copy fence, and what does not fit overflows', async () => {
  const loop = await startLoop({ framesInFlight: 3, uploadRingMiB: 1 });
  const gate = closedGate(loop);
  const { start } = await scalingFrames(loop, 160 * 1024);
  const held = [0, 1, 2].map((number) => start(number, (frame) => number === 0 && frame.gate('upload', gate.until)));
  await held[2].frame;

  gate.open();
  const reports = await Promise.all(held.map((frame) => frame.check()));
  expect(reports.map(({ overflowBytes }) => overflowBytes > 0)).toEqual([false, true, true]);
  expect((await start(3).check()).overflowBytes).toBe(0);
});

test('a destroyed resource and a removed descriptor live until the frames before have completed', async () => {
  const loop = await startLoop();
  const gate = closedGate(loop);
  const { start } = await scalingFrames(loop, 64);
  const texture = loop.device.createTexture({
    name: 'texture',
    format: 'rgba8unorm',
    width: 1,
    height: 1,
    usage: ['sampled'],
  });
  const slot = loop.bindless.add(texture);

  const first = start(0, (frame) => frame.gate('scale', gate.until));
  await first.frame;
  loop.destroy(first.source);
  loop.bindless.remove(slot);
  // Its new buffers would take the destroyed one's memory.
  const second = start(1);
  await second.frame;
  expect(loop.device.placements.has(first.source)).toBe(true);
  expect(loop.bindless.add(texture)).not.toBe(slot);

  gate.open();
  await Promise.all([first.check(), second.check()]);
  expect(() => addon.destroy(first.source.handle)).toThrow(failure('STALE_HANDLE'));
  expect(loop.bindless.add(texture)).toBe(slot);
});

test('holding the copy queue stalls the G-buffer pass, and not the shadows', async () => {
  const engine = await startGatedEngine();
  const { loop } = engine;
  const gate = closedGate(loop);
  const { material, frame, centre } = cubeScene(engine);
  material.set({ texture: engine.createAtlas({ width: 8, height: 8, pages: 1 }).stream(solidImage(8, [0, 255, 0])) });
  holdPass(loop, 'stream', gate.until);
  const pending = frame({ view: 'lit' });
  const plan = latestPlan(loop);
  const signalAfter = (pattern) =>
    plan.batches().find(({ tasks }) => tasks.some((task) => pattern.test(plan.tasks[task].name))).signal;
  await pending;

  const graphics = new Fence(loop.shared.fences.graphics);
  // Where the queues are one, the gate holds everything behind it.
  if (engine.info.dedicatedCopyQueue) expect(graphics.wait(signalAfter(/shadow/), 10_000)).toBe(true);
  expect(graphics.wait(signalAfter(/G-buffer/), HELD_MS)).toBe(false);

  gate.open();
  expect(await centre()).toEqual([0, 255, 0]);
});

test('a gate can be opened while other threads watch the fences behind it, frame after frame', async () => {
  const loop = await startLoop({ workers: 1 });
  const gate = Fence.create(loop.device.handle, 'gate');
  for (let value = 1; value <= 40; value++) {
    const frame = await runFrame(loop, (builder) => {
      builder.addPass({ name: 'held', module: job('misbehave'), params: { how: 'nothing' }, uses: {}, keep: true });
      builder.gate('held', gate.at(value));
    });
    gate.signal(value);
    await expect(frame.done).resolves.toHaveProperty('passMs.held');
  }
});
