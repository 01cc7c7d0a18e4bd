import { FrameplanError } from '../common/errors.js';
import type { Engine } from '../engine.js';
import { MAX_WORKERS } from '../jobs/job-table.js';
import type { CameraOptions } from '../scene/camera.js';
import { FlyControls } from '../window/fly-controls.js';
import type { Input } from '../window/input.js';
import { OrbitControls } from '../window/orbit-controls.js';
import { fitToScreen, openWindow, type Window, type WindowFrame } from '../window/window.js';
import type { RenderFlags } from './flags.js';
import { frameOptionsOf, type RunResult, type Show } from './show.js';
import { StatsCollector, withUpdate } from './stats.js';
import { TitleFigures } from './title-figures.js';

const controlKinds = {
  fly: { Controls: FlyControls, help: 'WASD flies, E and Q go up and down, Shift is fast, a drag looks around' },
  orbit: { Controls: OrbitControls, help: 'A drag orbits, a right drag pans, the wheel zooms' },
};

/** Leaves the camera to the show until the first input, and from then on overrides where the show puts it. */
function steeringOf({ camera, controls: kind = 'fly' }: Show) {
  if (kind === 'none') return undefined;
  const controls = new controlKinds[kind].Controls(camera);
  let steered: CameraOptions | undefined;
  return (frame: WindowFrame) => {
    Object.assign(camera, steered);
    if (!controls.update(frame)) return;
    const { position, lookAt, up, height } = camera;
    steered = { position, lookAt, up, height };
  };
}

/** Starting a worker pool is slow, so key presses accumulate and the changes are applied one at a time. */
class WorkerKeys {
  /** Resolves when the last change has been made. */
  settled = Promise.resolve();
  private wanted: number;

  constructor(private readonly engine: Engine) {
    this.wanted = engine.workers;
  }

  update(input: Input): void {
    const more = input.presses('Equal') + input.presses('NumpadAdd');
    const fewer = input.presses('Minus') + input.presses('NumpadSubtract');
    if (more === fewer) return;
    this.wanted = Math.max(1, Math.min(this.wanted + more - fewer, MAX_WORKERS));
    this.settled = this.settled
      .then(() => (this.wanted === this.engine.workers ? undefined : this.engine.setWorkers(this.wanted)))
      .catch((error: Error) => console.error(`The workers stay as they were. ${error.message}`));
  }
}

/** If no window can be opened, prints the reason and sets a default `--out` for the headless run. */
export async function openWindowOrExplain(
  name: string,
  engine: Engine,
  show: Pick<Show, 'size'>,
  flags: RenderFlags,
): Promise<Window | undefined> {
  let reason = 'There is no display';
  try {
    if (process.platform === 'win32' || process.env.DISPLAY) {
      return await openWindow(engine, {
        title: name,
        size: flags.size ?? fitToScreen(show.size),
        vsync: flags.vsync === 'on',
      });
    }
  } catch (error) {
    if (!(error instanceof FrameplanError) || error.code !== 'NO_WINDOW') throw error;
    reason = `No window can be opened (${error.detail})`;
  }
  flags.out ??= `${name}.png`;
  console.error(`${reason}, so ${name} renders headless and writes ${flags.out}.`);
  return undefined;
}

/** Renders in real time until the window is closed, `interrupted` fires or `--frames` is reached. */
export async function runInWindow(
  name: string,
  engine: Engine,
  window: Window,
  show: Show,
  flags: RenderFlags,
  interrupted: AbortSignal,
  firstFrame: number,
): Promise<RunResult> {
  const { scene, controls = 'fly' } = show;
  const collector = new StatsCollector();
  const figures = new TitleFigures();
  const steer = steeringOf(show);
  const workerKeys = new WorkerKeys(engine);
  // Reports arrive in the order of their frames.
  const updateTimes: number[] = [];
  // `update` is not called while the window is minimised, so the interruption needs its own listener.
  interrupted.addEventListener('abort', () => window.close());
  const help = controls === 'none' ? '' : `${controlKinds[controls].help}, `;
  console.error(`${help}+ and - change workers, Esc quits.`);

  const last = await window.run(
    {
      ...frameOptionsOf(show, flags.view),
      readback: flags.out !== undefined,
      onReport(engineReport, frameMs) {
        const report = withUpdate(engineReport, updateTimes.shift() ?? 0);
        collector.add(report, frameMs);
        const text = figures.add(report, frameMs);
        if (text) window.title = `${name} | ${text} | ${engine.info.backend}`;
      },
    },
    (frame) => {
      const { input, number } = frame;
      const start = performance.now();
      if (input.pressed('Escape') || firstFrame + number + 1 === flags.frames || interrupted.aborted) window.close();
      show.update(firstFrame + number, scene.time, frame);
      steer?.(frame);
      workerKeys.update(input);
      updateTimes.push(performance.now() - start);
    },
  );
  await workerKeys.settled;
  return { stats: collector.summarize(engine, scene, window.size), picture: await last.picture };
}
