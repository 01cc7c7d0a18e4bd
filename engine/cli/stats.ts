import type { Diagnosis } from '../common/diagnosis.js';
import type { Engine, EngineInfo } from '../engine.js';
import type { FrameReport, WorkerReport } from '../frame/plan/frame-report.js';
import type { Scene } from '../scene/scene.js';

/** A long run keeps only this many of its last frames for the percentiles. */
export const FRAMES_KEPT = 4096;
/** The fraction of frames skipped as warm-up: they include the JIT, the first uploads and driver compilation. */
const WARM_UP_SHARE = 1 / 3;
/** A multiple of every number of frames in flight, so that a stretch holds whole cycles of short and long frames. */
const STRETCH_FRAMES = 12;

export interface Percentiles {
  p50: number;
  p99: number;
}

export interface FrameTimes extends Percentiles {
  mean: number;
}

const timings = ['cpuMs', 'slotWaitMs', 'appThreadMs', 'gpuMs'] as const;
const medians = [
  'drawCalls',
  'instancesDrawn',
  'trianglesDrawn',
  'visibleLights',
  'transientBytes',
  'transientSavedBytes',
] as const;
type Sample = FrameReport & { frameMs: number; processorMs: number };

/** What `--stats` writes. */
export interface RunStats
  extends EngineInfo,
    Record<(typeof timings)[number], Percentiles>,
    Record<(typeof medians)[number], number> {
  workers: number;
  framesInFlight: number;
  frames: number;
  size: readonly [number, number];
  objects: number;
  lights: number;
  frameMs: FrameTimes;
  /** The processor time of all threads, as a mean: systems count it too coarsely for percentiles. */
  processorMs: number;
  /** These three are sums over the run. */
  uploadedBytes: number;
  overflowBytes: number;
  perWorker: WorkerReport[];
  /** Medians. */
  phaseMs: Record<string, number>;
  passMs: Record<string, number>;
  /** With `--diagnose`. */
  diagnoses?: Diagnosis[];
}

const rounded = (ms: number) => Math.round(ms * 1000) / 1000;

export function percentiles(values: readonly number[]): Percentiles {
  const sorted = Float64Array.from(values).sort();
  const at = (share: number) => rounded(sorted[Math.ceil(share * sorted.length) - 1] ?? 0);
  return { p50: at(0.5), p99: at(0.99) };
}

export const mean = (values: readonly number[]) =>
  rounded(values.reduce((sum, value) => sum + value, 0) / Math.max(values.length, 1));

/**
 * Summarizes the times of consecutive frames. Frames in flight can start in bursts, and the median of single frames
 * would then be the short time or the long one, so `p50` is that of stretches. `p99` is of single frames, to show hitches.
 */
export function frameTimes(frameMs: readonly number[]): FrameTimes {
  const length = Math.min(STRETCH_FRAMES, frameMs.length);
  const stretches = Array.from({ length: frameMs.length - length + 1 }, (_, at) =>
    mean(frameMs.slice(at, at + length)),
  );
  return { p50: percentiles(stretches).p50, p99: percentiles(frameMs).p99, mean: mean(frameMs) };
}

export const afterWarmUp = <Value>(samples: readonly Value[]) =>
  samples.slice(Math.floor(samples.length * WARM_UP_SHARE));

/** The processor time that all the threads of this process have used, in ms. */
export function processorTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The app's own update comes before the engine's clock starts, but the frame waits for it all the same. */
export const withUpdate = (report: FrameReport, updateMs: number): FrameReport => ({
  ...report,
  cpuMs: report.cpuMs + updateMs,
  appThreadMs: report.appThreadMs + updateMs,
});

const recordOf = <Key extends string, Value>(keys: readonly Key[], valueAt: (key: Key) => Value) =>
  Object.fromEntries(keys.map((key) => [key, valueAt(key)])) as Record<Key, Value>;

function mediansOf(records: readonly Record<string, number>[]): Record<string, number> {
  const names = new Set(records.flatMap((record) => Object.keys(record)));
  return Object.fromEntries(
    Array.from(names, (name) => [name, percentiles(records.map((record) => record[name] ?? 0)).p50]),
  );
}

export class StatsCollector {
  private readonly samples: Sample[] = [];
  private readonly totals = { frames: 0, uploadedBytes: 0, overflowBytes: 0 };
  private readonly perWorker: WorkerReport[] = [];
  private processorMark: number;

  constructor(private readonly processorClock = processorTime) {
    this.processorMark = processorClock();
  }

  /** `frameMs` is the time from the start of the frame to the start of the next. */
  add(report: FrameReport, frameMs: number): void {
    const processorMs = this.processorClock() - this.processorMark;
    this.processorMark += processorMs;
    this.samples[this.totals.frames++ % FRAMES_KEPT] = { ...report, frameMs, processorMs };
    this.totals.uploadedBytes += report.uploadedBytes;
    this.totals.overflowBytes += report.overflowBytes;
    report.perWorker.forEach((worker, index) => {
      this.perWorker[index] ??= { jobs: 0, lists: 0, draws: 0, busyMs: 0 };
      for (const key of ['jobs', 'lists', 'draws', 'busyMs'] as const) this.perWorker[index][key] += worker[key];
    });
  }

  summarize(
    engine: Engine,
    scene: Pick<Scene, 'objectCount' | 'lightCount'>,
    size: readonly [number, number],
  ): RunStats {
    const steady = this.steadySamples();
    const spread = (key: (typeof timings | typeof medians)[number]) => percentiles(steady.map((sample) => sample[key]));
    return {
      ...engine.info,
      workers: engine.workers,
      framesInFlight: engine.loop.framesInFlight,
      size,
      objects: scene.objectCount,
      lights: scene.lightCount,
      ...recordOf(medians, (key) => spread(key).p50),
      ...this.totals,
      frameMs: frameTimes(steady.map(({ frameMs }) => frameMs)),
      ...recordOf(timings, spread),
      processorMs: mean(steady.map(({ processorMs }) => processorMs)),
      phaseMs: mediansOf(steady.map(({ phaseMs }) => phaseMs)),
      passMs: mediansOf(steady.map(({ passMs }) => passMs)),
      perWorker: this.perWorker.map((worker) => ({ ...worker, busyMs: rounded(worker.busyMs) })),
    };
  }

  /** Oldest first. */
  private steadySamples(): Sample[] {
    const { samples, totals } = this;
    if (totals.frames <= FRAMES_KEPT) return afterWarmUp(samples);
    const oldest = totals.frames % FRAMES_KEPT;
    return [...samples.slice(oldest), ...samples.slice(0, oldest)];
  }
}
