import { createEngine } from '../../../dist/engine/index.js';
import { FRAMES_IN_FLIGHT, plus, timeFrames } from '../time-frames.js';

/**
 * Times the frames, and renders one more for its picture. `build` is given the engine, and returns a frame's `update`,
 * if it has one, and its `render`.
 */
export async function measure({ workers, adapter, frames }, build, engineOptions = {}) {
  const engine = await createEngine({ workers, adapter, framesInFlight: FRAMES_IN_FLIGHT, ...engineOptions });
  const { update = () => {}, render } = await build(engine);
  const completions = [];
  let firstFrameMs;
  const times = await timeFrames(frames, update, async () => {
    const { done } = await render(false);
    completions.push(done);
    // This clock starts with the process.
    firstFrameMs ??= done.then(() => Math.round(performance.now()));
  });
  update(frames);
  const picture = await (await render(true)).picture;
  const reports = await Promise.all(completions);
  await engine.dispose();

  const series = (name) => reports.map((report) => report[name]);
  return {
    ...times,
    cpuMs: plus(times.updateMs, series('cpuMs')),
    appThreadMs: plus(times.updateMs, series('appThreadMs')),
    engineAppThreadMs: series('appThreadMs'),
    ...Object.fromEntries(['gpuMs', 'drawCalls', 'uploadedBytes'].map((name) => [name, series(name)])),
    busyMs: reports.map(({ perWorker }) => perWorker.reduce((sum, worker) => sum + worker.busyMs, 0)),
    residentMiB: Math.round(process.resourceUsage().maxRSS / 1024),
    firstFrameMs: await firstFrameMs,
    picture,
  };
}
