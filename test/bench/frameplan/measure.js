import { createEngine } from '../../../dist/engine/index.js';
import { FRAMES_IN_FLIGHT, plus, timeFrames } from '../time-frames.js';

/** An exposure of 1, as the peers have. */
export const EV100 = Math.log2(1 / 1.2);
/** The peers draw none of these. */
const EFFECTS_LEFT_OUT = [
  'contactShadows',
  'bouncedLight',
  'ambientOcclusion',
  'reflections',
  'volumetricFog',
  'antiAliasing',
  'bloom',
  'toneMap',
];
export const noEffects = Object.fromEntries(EFFECTS_LEFT_OUT.map((name) => [name, false]));

/**
 * Times the frames, and renders one more for its picture. `build` is given the engine, and returns a frame's `update`,
 * if it has one, and its `render`.
 */
export async function measure({ workers, adapter, frames }, build, engineOptions = {}) {
  const engine = await createEngine({ workers, adapter, framesInFlight: FRAMES_IN_FLIGHT, ...engineOptions });
  const { update = () => {}, render } = await build(engine);
  const completions = [];
  let firstFrameMs;
  let submitted;
  // A frame is frozen when `render` returns, so the next update runs while the workers record it.
  const times = await timeFrames(frames, update, async () => {
    await submitted;
    submitted = render(false);
    completions.push(submitted.then(({ done }) => done));
    // This clock starts with the process.
    firstFrameMs ??= completions[0].then(() => Math.round(performance.now()));
  });
  await submitted;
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
