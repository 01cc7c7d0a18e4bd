import type { Command } from 'commander';
import { FrameplanError } from '../common/errors.js';
import { createEngine } from '../create-engine.js';
import type { Engine } from '../engine.js';
import { MAX_FRAMES_IN_FLIGHT } from '../frame/plan/bucket.js';
import { runProgram } from './exit-code.js';
import type { RenderFlags } from './flags.js';
import { runHeadless } from './headless-run.js';
import { writeJson, writePicture } from './output.js';
import { RunDiagnostics } from './run-diagnostics.js';
import { type Bookmark, type BuildShow, type RunResult, resume } from './show.js';
import { scalingTable, summaryTable } from './tables.js';
import { openWindowOrExplain, runInWindow } from './window-run.js';

/** Give up after this many device losses with no progress, since the frame itself is then the cause. */
const MAX_CONSECUTIVE_LOSSES = 3;

/** What a command does with an engine. It starts at the bookmark, and ends early when `interrupted` fires. */
export type Run = (engine: Engine, interrupted: AbortSignal, bookmark: Bookmark) => Promise<RunResult>;

async function runOnce(
  flags: RenderFlags,
  workers: number | 'auto',
  run: Run,
  interrupted: AbortSignal,
  diagnostics: RunDiagnostics,
  bookmark: Bookmark,
): Promise<RunResult> {
  const { backend, adapter, validate, framesInFlight, uploadRing, inject } = flags;
  const engine = await createEngine({
    backend,
    adapter,
    validate,
    watch: flags.watch,
    workers,
    framesInFlight,
    uploadRingMiB: uploadRing,
    asyncCompute: flags.asyncCompute === 'on',
    occlusion: flags.occlusion === 'on',
    aliasing: flags.aliasing === 'on',
    fault: inject,
    listener: diagnostics.listener,
  });
  diagnostics.info = engine.info;
  if (validate && !engine.info.validating)
    console.error(`The ${engine.info.backend} validation layer is not installed; the contract validator runs alone.`);
  try {
    const result = await run(engine, interrupted, bookmark);
    await engine.dispose();
    if (!inject) return result;
    throw new FrameplanError('BAD_ARGUMENT', `the run ended with no finding for the fault ${inject}`, {
      remedy:
        'A fault needs a frame that it can break: 3 frames or more of the lit view, 2 in flight, with aliasing on.',
    });
  } catch (error) {
    await engine.dispose().catch(() => {}); // The first error is the cause.
    throw error;
  }
}

/** Runs once per worker count, each with a new engine, and outputs the statistics. Returns the last result. */
export async function runEach(name: string, flags: RenderFlags, run: Run, print = console.log): Promise<RunResult> {
  const interruption = new AbortController();
  process.on('SIGINT', () => interruption.abort());

  async function runThroughLosses(workers: number | 'auto'): Promise<RunResult> {
    const bookmark = { frame: 0, time: 0 };
    for (let losses = 0; ; ) {
      const diagnostics = new RunDiagnostics(name, flags);
      const from = bookmark.frame;
      try {
        return await diagnostics.watch(runOnce(flags, workers, run, interruption.signal, diagnostics, bookmark));
      } catch (error) {
        if (!(error instanceof FrameplanError) || error.code !== 'DEVICE_LOST') throw error;
        // The CPU runs ahead of the GPU, so only more frames than can be in flight count as progress.
        losses = bookmark.frame > from + MAX_FRAMES_IN_FLIGHT ? 1 : losses + 1;
        if (losses === MAX_CONSECUTIVE_LOSSES) throw error;
        console.error(`${error.code}: ${error.detail}\nA new engine carries on from frame ${bookmark.frame}.`);
      }
    }
  }

  const results: RunResult[] = [];
  for (const workers of flags.workers) {
    results.push(await runThroughLosses(workers));
    if (interruption.signal.aborted) break;
  }

  const runs = results.map(({ stats }) => stats);
  const { stats, picture } = results[results.length - 1];
  print(runs.length > 1 ? scalingTable(runs) : summaryTable(stats));
  if (flags.stats) await writeJson(flags.stats, runs.length > 1 ? { ...stats, sweep: runs } : stats);
  return { stats, picture };
}

async function runShow(name: string, flags: RenderFlags, build: BuildShow): Promise<void> {
  const { picture } = await runEach(name, flags, async (engine, interrupted, bookmark) => {
    const show = resume(await build(engine), bookmark);
    await engine.precompile(show.scene);
    const wantsWindow = !flags.headless && flags.workers.length === 1;
    const window = wantsWindow ? await openWindowOrExplain(name, engine, show, flags) : undefined;
    return window
      ? await runInWindow(name, engine, window, show, flags, interrupted, bookmark.frame).finally(() =>
          window.dispose(),
        )
      : await runHeadless(engine, show, flags, interrupted, bookmark.frame);
  });
  if (flags.out && picture) {
    await writePicture(flags.out, picture);
    console.log(`wrote ${flags.out}`);
  }
}

/**
 * Parses the process's arguments for a command from `createRenderCommand`, runs it, and sets the exit code.
 *
 * @example
 * import { createRenderCommand, runRenderCommand } from 'frameplan/cli';
 *
 * await runRenderCommand(createRenderCommand('empty', 'Shows a studio.'), async (engine) => {
 *   const scene = engine.createScene({ environment: 'studio' });
 *   return { scene, camera: scene.addCamera(), update() {}, size: [640, 360], frames: 60 };
 * });
 */
export function runRenderCommand(command: Command, build: BuildShow): Promise<void> {
  return runProgram(() => runShow(command.name(), command.parse().opts<RenderFlags>(), build));
}
