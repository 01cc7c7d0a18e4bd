import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Model } from '../../assets/model.js';
import type { DecodedModel } from '../../assets/model-loader.js';
import { FrameplanError } from '../../common/errors.js';
import type { Engine } from '../../engine.js';
import type { FrameReport } from '../../frame/plan/frame-report.js';
import type { Still } from '../../renderer/still.js';
import type { SceneOptions } from '../../scene/environment.js';
import { Progress } from '../progress.js';
import type { Bookmark, RunResult, Show } from '../show.js';
import { StatsCollector } from '../stats.js';
import { tell } from '../terminal.js';
import type { ModelFlags } from './flags.js';
import { InputsGuard } from './inputs-guard.js';
import { framesOf, HEADLESS_STEP, loadSurroundings, showModel } from './model-show.js';
import type { PictureNames } from './picture-names.js';

export const loadOptionsOf = ({ scene, allowFolder }: ModelFlags) => ({ scene, allowFolders: allowFolder });

export const warningsOf = ({ name, warnings }: Model) => warnings.map((warning) => `warning: ${name}: ${warning}`);

/** Reports a still as one frame: its last frame, with the upload totals of all its frames. */
function reportOfStill(reports: readonly FrameReport[]): FrameReport {
  const sum = (key: 'uploadedBytes' | 'overflowBytes') => reports.reduce((total, report) => total + report[key], 0);
  return { ...reports[reports.length - 1], uploadedBytes: sum('uploadedBytes'), overflowBytes: sum('overflowBytes') };
}

/** A command's inputs and its results so far. It is kept when the engine is replaced. */
export interface Order {
  readonly files: readonly string[];
  readonly flags: ModelFlags;
  readonly names: PictureNames;
  readonly written: Set<string>;
  /** Indices into `files`. */
  readonly failed: Set<number>;
}

/** Renders files headless, one after another, with one engine. A file that fails is reported and skipped. */
export class Batch {
  private readonly collector = new StatsCollector();
  private readonly progress: Progress;
  private readonly frames: number;
  private readonly guard: InputsGuard;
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
    const { files, flags } = this.order;
    const first = Math.floor(bookmark.frame / this.frames);
    let next = this.decode(first);
    const around = await loadSurroundings(this.engine, flags);
    try {
      for (let index = first; index < files.length && !this.interrupted.aborted; index++) {
        bookmark.frame = index * this.frames;
        // The next file decodes in the background, but is installed in order, so that runs are deterministic.
        const [decoded, isLast] = [next, index === files.length - 1];
        if (!isLast) next = this.decode(index + 1);
        await this.renderFile(index, decoded, around).catch((error) => this.skipFailedFile(index, error));
        this.progress.show((index + 1) * this.frames);
      }
    } finally {
      this.progress.end();
    }
    if (this.order.failed.size < files.length)
      return { stats: this.collector.summarize(this.engine, this.last, this.last.size), picture: undefined };
    throw new FrameplanError('BAD_MODEL', 'no file gave a picture', { remedy: 'The errors above say why.' });
  }

  private decode(index: number): Promise<DecodedModel> {
    const decoded = this.engine.models.decode(this.order.files[index], {
      ...loadOptionsOf(this.order.flags),
      signal: this.interrupted,
    });
    decoded.catch(() => {}); // The error is handled when `renderFile` awaits it.
    return decoded;
  }

  private say(message: string): void {
    this.progress.clear();
    tell(message);
  }

  /** Reports and skips a failed file. Rethrows if the file did not cause the error, or is the only input. */
  private skipFailedFile(index: number, error: unknown): void {
    if (error === this.interrupted.reason) return;
    const isOfFile = error instanceof FrameplanError && !error.diagnosis && error.code !== 'WRITE_FAILED';
    if (!isOfFile || this.order.files.length === 1) throw error;
    this.engine.loop.checkRunning();
    this.order.failed.add(index);
    const file = this.order.files[index];
    this.say(
      error.detail.startsWith(file) ? error.message : `${error.code}: ${file}: ${error.detail}\n${error.remedy}`,
    );
  }

  private async renderFile(index: number, decoded: Promise<DecodedModel>, around: SceneOptions): Promise<void> {
    const model = await this.engine.models.install(await decoded);
    try {
      for (const warning of warningsOf(model)) this.say(warning);
      const show = showModel(this.engine, model, around, this.order.flags, false);
      await this.renderFrames(index, show).finally(() => show.scene.dispose());
    } finally {
      model.dispose();
    }
  }

  private async renderFrames(index: number, show: ReturnType<typeof showModel>): Promise<void> {
    const { engine, collector } = this;
    const { names } = this.order;
    const { scene, camera, size, quality } = show;
    const options = { scene, camera, size, quality, view: this.order.flags.view };
    let failure: unknown;
    for (let frame = 0, isLast = false; !isLast; frame++) {
      const start = performance.now();
      isLast = frame === this.frames - 1 || this.interrupted.aborted;
      show.update(frame, frame * HEADLESS_STEP);
      if (isLast || names.isNumbered) {
        const still = await engine.render(options);
        collector.add(reportOfStill(still.reports), performance.now() - start);
        await this.save(still, names.pathOf(index, frame));
      } else {
        const { done } = await engine.frame(options);
        const frameMs = performance.now() - start;
        done.then(
          (report) => collector.add(report, frameMs),
          (error) => {
            failure ??= error;
          },
        );
      }
      if (failure) throw failure;
      if (!isLast) this.progress.show(index * this.frames + frame + 1);
    }
    this.last = { objectCount: scene.objectCount, lightCount: scene.lightCount, size };
  }

  private async save(still: Still, path: string): Promise<void> {
    await this.guard.check(path);
    await mkdir(dirname(path), { recursive: true }).catch(() => {}); // `save` reports any failure.
    await still.save(path);
    this.order.written.add(path);
  }
}
