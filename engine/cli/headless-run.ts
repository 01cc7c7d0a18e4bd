import type { Engine } from '../engine.js';
import type { RenderFlags } from './flags.js';
import { Progress } from './progress.js';
import { frameOptionsOf, HEADLESS_STEP, type RunResult, type Show } from './show.js';
import { StatsCollector, withUpdate } from './stats.js';

/** Renders the frames back to back. When `interrupted` fires, the next frame is the last. */
export async function runHeadless(
  engine: Engine,
  show: Show,
  flags: RenderFlags,
  interrupted: AbortSignal,
  firstFrame: number,
): Promise<RunResult> {
  const { scene } = show;
  const { frames = show.frames, size = show.size, view } = flags;
  const collector = new StatsCollector();
  const progress = new Progress(`${engine.workers} worker${engine.workers > 1 ? 's' : ''}`, frames);
  let failure: unknown;

  try {
    for (let number = firstFrame; ; number++) {
      const start = performance.now();
      const isLast = number === frames - 1 || interrupted.aborted;
      show.update(number, scene.time, { deltaTime: HEADLESS_STEP, size });
      const updateMs = performance.now() - start;
      const frame = await engine.frame({
        ...frameOptionsOf(show, view),
        size,
        deltaTime: HEADLESS_STEP,
        readback: isLast && flags.out !== undefined,
      });
      const frameMs = performance.now() - start;
      const collected = frame.done.then(
        (report) => {
          collector.add(withUpdate(report, updateMs), frameMs);
          progress.show(number + 1);
        },
        (error) => {
          failure ??= error;
        },
      );
      if (isLast) await collected;
      if (failure) throw failure;
      if (isLast) return { stats: collector.summarize(engine, scene, size), picture: await frame.picture };
    }
  } finally {
    progress.end();
  }
}
