// Keeps the versions of users' modules and pipelines, and gives each frame the newest that has not failed.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BroadcastChannel } from 'node:worker_threads';
import { FrameplanError, fromPortable, shown } from '../../../common/errors.js';
import { checkKeys } from '../../../common/options.js';
import { pin } from '../../../gpu/pin.js';
import type { Pipeline, PipelineDesc } from '../../../gpu/pipelines.js';
import { DISPATCH_MODULE, type Dispatch } from '../../plan/compute-pass.js';
import {
  mapPipelines,
  type Rejection,
  type ReloadedPipeline,
  type Version,
  type WatchSettings,
  withVersions,
} from '../../plan/reloads.js';
import type { Sources } from './source-files.js';
import { readBaseline, SourceWatcher, type WatchOptions } from './source-watcher.js';

/** The first version and the latest ones. An earlier one may have a mistake too, if no frame ran it. */
const KEPT_VERSIONS = 4;

interface PipelineMaker {
  createPipeline(desc: PipelineDesc): Promise<Pipeline>;
  destroy(pipeline: Pipeline): void;
}

/** The versions of one module or pipeline, newest first, and what frames are given for them. */
class History<Code> {
  versions: Version<Code>[] = [];
  private combined: Code | undefined;

  constructor(
    private readonly combine: (versions: Version<Code>[]) => Code,
    private readonly free: (version: Version<Code>) => void,
  ) {}

  get current(): Code {
    this.combined ??= this.combine(this.versions);
    return this.combined;
  }

  add(version: Version<Code>): void {
    this.versions = [version, ...this.versions];
    this.drop((_, at) => at >= KEPT_VERSIONS - 1);
  }

  /** The first version always stays. */
  drop(isDropped: (version: Version<Code>, at: number) => boolean): void {
    const dropped = this.versions.slice(0, -1).filter(isDropped);
    this.versions = this.versions.filter((each) => !dropped.includes(each));
    this.combined = undefined;
    for (const each of dropped) this.free(each);
  }
}

export function checkWatch(watch: boolean | WatchOptions = false): WatchOptions | undefined {
  if (typeof watch === 'boolean') return watch ? {} : undefined;
  checkKeys('watch', watch, { onReload: 0, onError: 0 });
  for (const [name, value] of Object.entries(watch))
    if (value !== undefined && typeof value !== 'function')
      throw new FrameplanError('BAD_ARGUMENT', `watch.${name} must be a function, not ${shown(value)}`);
  return watch;
}

export class Reloader {
  readonly files: SourceWatcher;
  readonly settings: WatchSettings;
  private readonly channel: BroadcastChannel;
  private readonly modules = new Map<string, History<string>>();
  private readonly pipelines = new Map<Pipeline, History<Pipeline>>();
  private readonly systems = new WeakMap<object, readonly { module: string }[]>();
  private readonly removeFolder = () => rmSync(this.settings.folder, { recursive: true, force: true });
  private versionCount = 0;

  constructor(
    private readonly maker: PipelineMaker,
    options: WatchOptions,
  ) {
    const folder = mkdtempSync(join(tmpdir(), 'frameplan-watch-'));
    this.settings = { folder, channel: `frameplan watch ${randomUUID()}` };
    this.files = new SourceWatcher(options);
    this.channel = new BroadcastChannel(this.settings.channel);
    this.channel.onmessage = (message) => this.reject((message as MessageEvent).data);
    this.channel.unref();
    process.once('exit', this.removeFolder);
  }

  /** The URL that workers load for a user's module. It is watched from the first call on. */
  currentModule(url: string): string {
    return url.startsWith('file:') ? (this.modules.get(url) ?? this.watchModule(url)).current : url;
  }

  /** Returns the same array until a module changes, so that frames keep their plan. */
  currentSystems<Shape extends { module: string }>(shapes: readonly Shape[]): readonly Shape[] {
    const known = this.systems.get(shapes) as readonly Shape[] | undefined;
    if (known?.every(({ module }, at) => module === this.currentModule(shapes[at].module))) return known;
    const current = shapes.map((shape) => ({ ...shape, module: this.currentModule(shape.module) }));
    this.systems.set(shapes, current);
    return current;
  }

  /** A pass's parameters with the current version of each pipeline. */
  currentParams(user: string, module: string | undefined, params: unknown): unknown {
    if (module === DISPATCH_MODULE) this.checkConstants(user, params as Dispatch);
    return mapPipelines(params, (pipeline) => this.pipelines.get(pipeline)?.current ?? pipeline);
  }

  /** The pipeline that it returns stands for every later version. */
  async createPipeline(desc: PipelineDesc): Promise<Pipeline> {
    const baseline = readBaseline('compute' in desc ? [desc.compute] : [desc.vertex, desc.fragment ?? ''], 'glsl');
    const first = await this.maker.createPipeline(desc);
    const history = new History<Pipeline>(
      (versions) => (versions.length > 1 ? pin<ReloadedPipeline>({ ...versions[0].code, versions }) : first),
      ({ code }) => this.maker.destroy(code),
    );
    history.add({ number: this.versionCount++, code: first });
    this.pipelines.set(first, history);
    const isWanted = () => this.pipelines.has(first);
    const reload = async () => {
      const code = await this.maker.createPipeline(desc);
      if (isWanted()) history.add({ number: this.versionCount++, code });
      else this.maker.destroy(code);
    };
    this.files.add(baseline, reload, isWanted);
    return first;
  }

  /** Destroys the later versions of a pipeline that the user has destroyed. */
  forget(pipeline: Pipeline): void {
    this.pipelines.get(pipeline)?.drop(() => true);
    this.pipelines.delete(pipeline);
  }

  /** Call once the workers have ended, since they read the folder. */
  close(): void {
    this.files.close();
    this.channel.close();
    process.off('exit', this.removeFolder);
    this.removeFolder();
  }

  private watchModule(url: string): History<string> {
    const numbersOf = (versions: Version<string>[]) => versions.map(({ number }) => number);
    // Frames that are already frozen may yet load a dropped version, so its sources stay.
    const history = new History<string>(
      (versions) => withVersions(url, numbersOf(versions)),
      () => {},
    );
    const reload = (sources: Sources) => {
      const number = this.versionCount++;
      writeFileSync(join(this.settings.folder, `${number}.json`), JSON.stringify(sources));
      history.add({ number, code: url });
    };
    const baseline = readBaseline([url], 'module');
    reload(baseline.sources);
    this.files.add(baseline, reload);
    this.modules.set(url, history);
    return history;
  }

  /** A constant that nothing sets would fail no job. */
  private checkConstants(user: string, dispatch: Dispatch): void {
    const { pipeline, constants } = dispatch;
    const [newest, earlier] = this.pipelines.get(pipeline)?.versions ?? [];
    const unset = earlier && newest.code.constants.find(({ name }) => constants?.[name] === undefined);
    if (!unset) return;
    this.pipelines.get(pipeline)?.drop((each) => each === newest);
    const error = new FrameplanError('BAD_ARGUMENT', `${user} gives no value for the constant "${unset.name}"`);
    // The user's code must not run inside the freeze.
    queueMicrotask(() => this.files.onError(error));
    this.checkConstants(user, dispatch);
  }

  /** Every worker may report the same mistake, and only the first report finds its version. */
  private reject({ failed, kept, error }: Rejection): void {
    const histories = [...this.modules.values(), ...this.pipelines.values()];
    const history = histories.find(({ versions }) => versions.some(({ number }) => number === failed));
    if (!history) return;
    history.drop(({ number }) => number > kept && number <= failed);
    this.files.onError(fromPortable(error));
  }
}
