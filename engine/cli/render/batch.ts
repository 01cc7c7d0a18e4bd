import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { FrameplanError } from '../../common/errors.js';
import type { Engine } from '../../engine.js';
import type { FrameReport } from '../../frame/plan/frame-report.js';
import type { Still } from '../../renderer/still.js';
import { formatOf } from '../../renderer/stills/picture-formats.js';
import type { SceneOptions } from '../../scene/environment.js';
import { Progress } from '../progress.js';
import { type Bookmark, HEADLESS_STEP, type RunResult, type Show } from '../show.js';
import { StatsCollector } from '../stats.js';
import { tell } from '../terminal.js';
import { DecodeAhead, isSmall } from './decode-ahead.js';
import { FileResult } from './file-result.js';
import type { ModelFlags } from './flags.js';
import { InputsGuard } from './inputs-guard.js';
import { framesOf, loadSurroundings, showModel } from './model-show.js';
import type { PictureNames } from './picture-names.js';

/** One still is on the GPU, one is being recorded, and one waits. More are being encoded, as far as memory allows. */
const [MAX_RENDERING, MAX_UNSAVED, MAX_UNSAVED_PIXELS] = [3, 12, 2 ** 24];

/** A small file takes one frame, and a larger one more for its uploads. */
export const BATCH_FRAMES_IN_FLIGHT = 4;

/** For one picture of fewer triangles, levels of detail take longer to make than they save. They are half of decoding. */
const FEWEST_FOR_LODS = 2 ** 17;

export const loadOptionsOf = ({ scene, allowFolder }: ModelFlags) => ({ scene, allowFolders: allowFolder });

export const warningsOf = (file: string, warnings: readonly string[]) =>
  warnings.map((warning) => `warning: ${file}: ${warning}`);

const summed = ['uploadedBytes', 'overflowBytes', 'cpuMs', 'appThreadMs', 'gpuMs'] as const;

/** Reports a still as one frame: its last frame, with the times and uploads of all its frames. */
function reportOfStill(reports: readonly FrameReport[]): FrameReport {
  const total = { ...reports[reports.length - 1] };
  for (const report of reports.slice(0, -1)) for (const key of summed) total[key] += report[key];
  return total;
}

/** A command's inputs and its results so far. It is kept when the engine is replaced. */
export interface Order {
  readonly files: readonly string[];
  readonly flags: ModelFlags;
  readonly names: PictureNames;
  readonly written: Set<string>;
  /** Indices into `files`: of those that have an error, and of those that were drawn, but not as authored. */
  readonly failed: Set<number>;
  readonly inexact: Set<number>;
  /** By index: the files that have had no line of `--json`, with a result if they were begun. */
  readonly unreported: Map<number, FileResult | undefined>;
}

export const createOrder = (files: readonly string[], flags: ModelFlags, names: PictureNames): Order => ({
  files,
  flags,
  names,
  written: new Set(),
  failed: new Set(),
  inexact: new Set(),
  unreported: new Map(files.map((_, index) => [index, undefined])),
});

/** Prints the lines of `--json` that a run left out because `error` ended it. */
export function reportRest({ files, unreported }: Order, error: unknown): void {
  for (const [index, result] of unreported)
    console.log(JSON.stringify(result ?? Object.assign(new FileResult(index, files[index]), { error })));
}

async function shorten(queue: Promise<unknown>[], length: number): Promise<void> {
  while (queue.length > length) await queue.shift();
}

/**
 * Renders files headless, with one engine. While one is on the GPU, later ones are decoded and earlier ones encoded.
 * They are drawn and reported in order. A file that fails is reported and skipped.
 */
export class Batch {
  /** The milliseconds that the loop over the files has spent in each step, or waiting for each stage. */
  readonly spentMs = { decoding: 0, installing: 0, framing: 0, freezing: 0, disposing: 0, rendering: 0, saving: 0 };
  private readonly collector = new StatsCollector();
  private readonly progress: Progress;
  private readonly frames: number;
  private readonly guard: InputsGuard;
  /** Of the pictures in each stage, oldest first. They never reject. */
  private readonly rendering: Promise<unknown>[] = [];
  private readonly unsaved: Promise<unknown>[] = [];
  /** Resolves when the files so far have been reported. */
  private reported: Promise<unknown> = Promise.resolve();
  /** An error that ends the run. */
  private fatal: unknown;
  /** That of the last picture. */
  private folder: { path: string; made: Promise<unknown> } | undefined;
  private lapStart = 0;
  private lastFrameEnd = 0;
  /** The last file's counts and size, for the statistics. */
  private last = { objectCount: 0, lightCount: 0, size: [0, 0] as Show['size'] };

  constructor(
    private readonly engine: Engine,
    private readonly order: Order,
    private readonly interrupted: AbortSignal,
  ) {
    this.frames = framesOf(order.flags);
    this.guard = new InputsGuard(order.files, order.flags);
    this.progress = new Progress('render', order.files.length * this.frames, this.frames > 1 ? 'frame' : 'file');
  }

  /** Throws if no file gives a picture. */
  async run(bookmark: Bookmark): Promise<RunResult> {
    const { engine, interrupted } = this;
    const { files, flags, unreported } = this.order;
    const first = Math.floor(bookmark.frame / this.frames);
    const options = { ...loadOptionsOf(flags), signal: interrupted };
    const decoder = new DecodeAhead(files.slice(first), (file) =>
      engine.models.decode(file, options, this.frames === 1 ? FEWEST_FOR_LODS : 0),
    );
    const around = await loadSurroundings(engine, flags);
    this.lapStart = this.lastFrameEnd = performance.now();
    for (let index = first; index < files.length && !interrupted.aborted && !this.fatal; index++) {
      const result = new FileResult(index, files[index]);
      if (unreported.has(index)) unreported.set(index, result);
      await result.track(this.startFile(result, decoder, around));
      this.reported = Promise.all([this.reported, result.finished])
        .then(() => this.fatal ?? this.report(result, bookmark))
        .catch((error) => {
          this.fatal = error;
        });
    }
    await this.reported;
    this.progress.end();
    if (this.fatal) throw this.fatal;
    if (this.order.failed.size < files.length)
      return { stats: this.collector.summarize(engine, this.last, this.last.size), picture: undefined };
    throw new FrameplanError('BAD_MODEL', 'no file gave a picture', { remedy: 'The errors above say why.' });
  }

  private lap(step: keyof Batch['spentMs']): void {
    const start = this.lapStart;
    this.lapStart = performance.now();
    this.spentMs[step] += this.lapStart - start;
  }

  private say(message: string): void {
    this.progress.clear();
    tell(message);
  }

  /** Throws the file's error if the file did not cause it, or is the only input. */
  private report(result: FileResult, bookmark: Bookmark): void {
    const { index, file, pictures, warnings, error } = result;
    const { files, flags, written, failed, inexact } = this.order;
    if (error !== undefined && error === this.interrupted.reason) return;
    // A new engine takes the file up again if this one has stopped.
    if (error !== undefined) this.engine.loop.checkRunning();
    for (const path of pictures) written.add(path);
    for (const warning of warningsOf(file, warnings)) this.say(warning);
    if (flags.json) console.log(JSON.stringify(result));
    this.order.unreported.delete(index);
    if (error !== undefined) {
      const isOfFile = error instanceof FrameplanError && !error.diagnosis && error.code !== 'WRITE_FAILED';
      if (!isOfFile || files.length === 1) throw error;
      failed.add(index);
      this.say(
        error.detail.startsWith(file) ? error.message : `${error.code}: ${file}: ${error.detail}\n${error.remedy}`,
      );
    } else if (warnings.length > 0) {
      inexact.add(index);
    }
    bookmark.frame = Math.min(index + 1, files.length - 1) * this.frames;
    this.progress.show((index + 1) * this.frames);
  }

  /** Resolves when the file's frames are frozen. By then its model is disposed of, so no picture depends on another file. */
  private async startFile(result: FileResult, decoder: DecodeAhead, around: SceneOptions): Promise<void> {
    const decoded = await decoder.next();
    this.lap('decoding');
    // A large model has the GPU's memory to itself.
    await shorten(this.rendering, isSmall(decoded) ? MAX_RENDERING - 1 : 0);
    this.lap('rendering');
    const model = await this.engine.models.install(decoded);
    this.lap('installing');
    try {
      result.warnings = model.warnings;
      const show = showModel(this.engine, { model, data: decoded.data }, around, this.order.flags, false);
      this.lap('framing');
      await this.startFrames(result, show).finally(() => show.scene.dispose());
    } finally {
      model.dispose();
      this.lap('disposing');
    }
    if (!isSmall(decoded)) await shorten(this.rendering, 0);
  }

  private async startFrames(result: FileResult, show: ReturnType<typeof showModel>): Promise<void> {
    const { engine } = this;
    const { names, flags } = this.order;
    const { scene, camera, size, quality, effects } = show;
    const options = { scene, camera, size, quality, effects, view: flags.view };
    const mostUnsaved = Math.min(Math.ceil(MAX_UNSAVED_PIXELS / (size[0] * size[1])), MAX_UNSAVED);
    for (let frame = 0, isLast = false; !isLast && result.error === undefined; frame++) {
      if (this.fatal) throw this.fatal;
      await shorten(this.rendering, MAX_RENDERING - 1);
      this.lap('rendering');
      await shorten(this.unsaved, mostUnsaved - 1);
      this.lap('saving');
      isLast = frame === this.frames - 1 || this.interrupted.aborted;
      show.update(frame, frame * HEADLESS_STEP);
      if (isLast || names.isNumbered) {
        const path = names.pathOf(result.index, frame);
        const still = engine.render({ ...options, hdr: formatOf(path) === 'exr', bitDepth: flags.bitDepth });
        this.rendering.push(result.track(still.then(({ reports }) => this.count(reportOfStill(reports)))));
        this.unsaved.push(result.track(this.save(still, path).then(() => result.wrote(frame, path))));
      } else {
        this.rendering.push(result.track(engine.frame(options).then(async ({ done }) => this.count(await done))));
      }
      this.lap('freezing');
      if (!isLast) this.progress.show(result.index * this.frames + frame + 1);
    }
    this.last = { objectCount: scene.objectCount, lightCount: scene.lightCount, size };
  }

  private count(report: FrameReport): void {
    const start = this.lastFrameEnd;
    this.lastFrameEnd = performance.now();
    this.collector.add(report, this.lastFrameEnd - start);
  }

  private async save(rendered: Promise<Still>, path: string): Promise<void> {
    const still = await rendered;
    await this.guard.check(path);
    const folder = dirname(path);
    // `save` reports any failure.
    if (folder !== this.folder?.path)
      this.folder = { path: folder, made: mkdir(folder, { recursive: true }).catch(() => {}) };
    await this.folder.made;
    await still.save(path);
  }
}
