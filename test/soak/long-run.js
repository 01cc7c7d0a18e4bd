// Many small frames on an aged engine. Fails on a finding, a wrong picture, or anything that grows.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createEngine } from 'frameplan';
import { FRAMES_KEPT as STATS_KEPT, StatsCollector } from '../../dist/engine/cli/stats.js';
import { FlightRecorder, FRAMES_KEPT as TRACE_KEPT } from '../../dist/engine/diagnostics/flight-recorder.js';
import { ageCounters, ageHandles } from './ageing.js';
import { createChurn, PERIOD } from './churn.js';
import { visit } from './visit.js';

const MAX_CHECKPOINTS = 10;
const WORKERS = [1, 4, 2, 3];
const CHECKED_EVERY = 13;
/** A visit loads and compiles, so one in every period would take most of a long run's time. They come first in a stretch. */
const MAX_VISITS_PER_CHECKPOINT = 12;

/** How far each may rise from the end of the warm-up. Threads that come and go leave the C heap uneven. */
const HOST_SLACK = { residentMiB: 64, heapMiB: 4 };
const toMiB = (bytes) => Math.round(bytes / 2 ** 17) / 8;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

export async function longRun({ backend, frames, layer, youngHandles }) {
  const started = performance.now();
  if (!youngHandles) ageHandles({ backend });
  const [recorder, stats] = [new FlightRecorder(), new StatsCollector()];
  const engine = await createEngine({ backend, workers: 2, validate: layer || 'contract', listener: recorder });
  const wanted = frames ?? (engine.info.adapterKind === 'software' ? 9_000 : 100_000);
  const checkpoints = Math.max(3, Math.min(Math.floor(wanted / PERIOD), MAX_CHECKPOINTS));
  const stretch = Math.ceil(wanted / checkpoints / PERIOD) * PERIOD;
  const churn = createChurn(engine);
  ageCounters(engine, churn.scene, stretch);
  console.log(`${engine.info.adapter}, ${engine.info.backend}: ${stretch * checkpoints} frames`);

  async function render(number) {
    const { options, middle } = churn.advance(number);
    const isChecked = number % CHECKED_EVERY === 0;
    const frame = await engine.frame({ ...options, ...(isChecked && { view: 'albedo', readback: true }) });
    // A failure here is an unhandled rejection, which ends the run.
    const done = frame.done.then(async (report) => {
      stats.add(report, 0);
      assert.ok(report.cpuMs > 0 && report.cpuMs < 3_600_000, 'the threads share one clock');
      if (!isChecked) return;
      const { pixels, width, height } = await frame.picture;
      const at = ((height >> 1) * width + (width >> 1)) * 4;
      assert.deepEqual([...pixels.subarray(at, at + 3)], middle, `the middle of frame ${number}`);
    });
    return { done };
  }

  /** With one worker and an idle GPU, so that nothing depends on who took which job. */
  async function measure() {
    // A decoder's garbage rises and falls by more than the slack, until its idle thread exits.
    while (stats.samples.length === STATS_KEPT && engine.models.pool.piscina.threads.length > 0) await setTimeout(100);
    await engine.setWorkers(1);
    for (let frame = 0; frame < 4; frame++) await (await engine.runPasses(() => {})).done;
    collectGarbage();
    const { rss, heapUsed } = process.memoryUsage();
    const { reservedBytes, handleCount } = engine.loop.device;
    return {
      seconds: Math.round((performance.now() - started) / 1000),
      residentMiB: toMiB(rss),
      heapMiB: toMiB(heapUsed),
      gpuMiB: toMiB(reservedBytes),
      handles: handleCount,
      traceFrames: recorder.timelines.length,
      statsFrames: stats.samples.length,
    };
  }

  const measures = [];
  for (let checkpoint = 0, number = 0; checkpoint < checkpoints; checkpoint++) {
    const change = engine.setWorkers(WORKERS[checkpoint % WORKERS.length]);
    let last;
    for (const end = number + stretch; number < end; number++) {
      // The scene is edited and the next frame frozen while the workers still record this one.
      if (number % PERIOD === PERIOD / 2 && number % stretch < MAX_VISITS_PER_CHECKPOINT * PERIOD) await visit(engine);
      const recording = last;
      last = render(number);
      await recording;
    }
    await Promise.all([change, (await last).done]);
    measures.push(await measure());
    console.log(`${number} frames:`, JSON.stringify(measures.at(-1)));
  }
  await engine.dispose();

  assert.ok(recorder.timelines.length <= TRACE_KEPT && stats.samples.length <= STATS_KEPT, 'the history is unbounded');
  const warm = measures.slice(0, Math.ceil(checkpoints / 2));
  const isWarm = warm.at(-1).statsFrames === STATS_KEPT;
  if (!isWarm) console.log('The stats were still filling halfway through, so the memory of the process is not judged.');
  const settled = warm.filter(({ statsFrames }) => !isWarm || statsFrames === STATS_KEPT);
  for (const [name, slack] of Object.entries({ gpuMiB: 0, handles: 0, ...(isWarm && HOST_SLACK) })) {
    const bound = Math.max(...settled.map((each) => each[name])) + slack;
    assert.ok(measures.at(-1)[name] <= bound, `${name} grew past ${bound} after the warm-up`);
  }
}
