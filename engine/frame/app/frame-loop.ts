import { asError, checkInteger, FrameplanError, fromPortable } from '../../common/errors.js';
import type { Device } from '../../gpu/device.js';
import type { CheckDepth, Pipeline, PipelineDesc } from '../../gpu/pipelines.js';
import type { GpuResource, GpuTexture } from '../../gpu/resources.js';
import { now } from '../../jobs/clock.js';
import { JobTable } from '../../jobs/job-table.js';
import { MAX_JOB_TIMEOUT_MS } from '../../jobs/watchdog.js';
import { resolveWorkerCount } from '../../jobs/worker-count.js';
import { Bucket, MAX_FRAMES_IN_FLIGHT, Stage } from '../plan/bucket.js';
import { FramePlan } from '../plan/frame-plan.js';
import type { FrameReport } from '../plan/frame-report.js';
import type { AppMonitor } from '../plan/monitors.js';
import type { FrameOutline } from '../plan/plan-outline.js';
import { FigureReader } from '../plan/report-encoding.js';
import { createSharedState, type SharedState } from '../plan/shared-state.js';
import type { SubmitMessage } from '../plan/submit-messages.js';
import { clearsOf } from '../upload/clears.js';
import { type TransferKind, Transfers } from '../upload/transfers.js';
import { UploadQueue } from '../upload/upload-queue.js';
import { BindlessSlots } from './bindless-slots.js';
import type { DispatchFaults } from './dispatcher.js';
import { Dispatcher } from './dispatcher.js';
import { FrameDependences } from './frame-dependences.js';
import type { FrameListener } from './frame-listener.js';
import { FramePool } from './frame-pool.js';
import { LiveObjects } from './live-objects.js';
import { ResourcePool } from './memory/resource-pool.js';
import { TransientTargets } from './memory/transient-targets.js';
import { WorkAcquirer } from './memory/work-acquirer.js';
import type { FrozenWork } from './pending-frame.js';
import { type Frame, FrameHandle, PendingFrame, SUCCESS } from './pending-frame.js';
import { SubmitThread } from './submit-thread.js';
import { UnreportedErrors } from './unreported-errors.js';
import { WaitingLine } from './waiting-line.js';
import { checkWatch, Reloader } from './watch/reloader.js';
import type { WatchOptions } from './watch/source-watcher.js';
import { readWholeTick } from './whole-tick.js';

export const MAX_UPLOAD_RING_MIB = 1024;

const disposal = () => new FrameplanError('DISPOSED', 'the engine has been disposed of');

/** Validation, and any fault to inject. */
export interface AppInstruments {
  monitor: AppMonitor;
  faults?: DispatchFaults;
  threads: SharedState['instruments'];
}

export interface FrameLoopOptions {
  /** 1 to 64. The default, `auto`, follows the cores that the process may use. */
  workers?: number | 'auto';
  /** How many frames the CPU may run ahead of the GPU: 1 to 4, and 2 by default. */
  framesInFlight?: number;
  /** 1 to 1024, and 64 by default. Streaming sends an eighth of it a frame. */
  uploadRingMiB?: number;
  /** Whether transient targets share memory. They do by default. */
  aliasing?: boolean;
  /** A pass or system that runs this long fails its frame with `JOB_TIMED_OUT`. 30,000 by default. */
  jobTimeoutMs?: number;
  /** Reloads surfaces, pipelines, systems and pass modules when their files change. */
  watch?: boolean | WatchOptions;
  /** @internal */
  listener?: FrameListener;
  /** @internal */
  instruments?: AppInstruments;
}

/**
 * Runs frames on the app thread. `frame`, `prepare` and `start` send a frame out. `endRecording` and `complete` handle
 * its submission and its completion.
 */
export class FrameLoop {
  readonly framesInFlight: number;
  readonly shared: SharedState;
  readonly uploads: UploadQueue;
  readonly transfers = new Transfers();
  readonly dependences = new FrameDependences();
  /** Called as any frame is frozen, before its own work. */
  onFreeze: ((frame: PendingFrame) => void) | undefined;
  readonly bindless: BindlessSlots;
  readonly objects: LiveObjects;
  readonly reloader: Reloader | undefined;
  /** The scratch pool's contents are discarded between uses. The history pool keeps what views drew before. */
  readonly scratchPool = new ResourcePool(this);
  readonly historyPool = new ResourcePool(this);
  /** The number of the next frame to be frozen. */
  frameNumber = 0;
  /** The number of the frame that is acquiring its resources, or last did. */
  acquiringFrame = 0;
  /** Counts retirements. While it is unchanged, every resource that frames took from the pools still exists. */
  retirements = 0;
  /** The report of the last frame that completed. */
  latestReport: FrameReport | undefined;
  private readonly clears: TransferKind<GpuTexture>;
  private readonly buckets: Bucket[];
  private readonly dispatcher: Dispatcher;
  private readonly acquirer: WorkAcquirer;
  private readonly submitThread: SubmitThread;
  private readonly listener: FrameListener | undefined;
  private readonly monitor: AppMonitor | undefined;
  private readonly jobTimeoutMs: number;
  private pool: FramePool;
  /** Calls of `setWorkers` are numbered, since a later pool may be ready sooner. */
  private poolsAsked = 0;
  private poolInUse = 0;
  /** Pools that `setWorkers` has replaced, kept until their last pipeline is compiled. */
  private readonly leavingPools = new Set<FramePool>();
  /** Frozen and not yet completed, oldest first. The first `preparedCount` of them have their GPU memory. */
  private readonly frames: PendingFrame[] = [];
  private preparedCount = 0;
  private readonly line = new WaitingLine();
  /** The frame that has been prepared and whose jobs have not ended. */
  private recording: PendingFrame | undefined;
  private recordingPool: FramePool;
  private figures = new FigureReader();
  private isFreezing = false;
  private readonly unreported = new UnreportedErrors();
  /** Once set, every later frame fails with it. */
  private stopped: Error | undefined;
  private isDisposed = false;

  /** @internal */
  constructor(
    readonly device: Device,
    {
      workers = 'auto',
      framesInFlight = 2,
      uploadRingMiB = 64,
      aliasing = true,
      jobTimeoutMs = 30_000,
      watch,
      listener,
      instruments,
    }: FrameLoopOptions,
  ) {
    const workerCount = resolveWorkerCount(workers);
    this.framesInFlight = checkInteger('framesInFlight', framesInFlight, 1, MAX_FRAMES_IN_FLIGHT);
    const ringBytes = checkInteger('uploadRingMiB', uploadRingMiB, 1, MAX_UPLOAD_RING_MIB) * 2 ** 20;
    this.jobTimeoutMs = checkInteger('jobTimeoutMs', jobTimeoutMs, 1, MAX_JOB_TIMEOUT_MS);
    const watchOptions = checkWatch(watch);
    this.listener = listener;
    this.monitor = instruments?.monitor;

    this.shared = createSharedState(device, ringBytes, framesInFlight);
    this.shared.keepsLog = listener !== undefined;
    this.shared.instruments = instruments?.threads;
    this.buckets = this.shared.buckets.map((memory) => new Bucket(memory, 'app thread'));
    this.objects = new LiveObjects(device);
    this.uploads = new UploadQueue(this.transfers, ringBytes, this.shared.overflowCap);
    this.clears = clearsOf(this.objects);
    this.bindless = new BindlessSlots(device, (action) => this.afterFramesInFlight(action));
    device.onOutOfMemory = () => this.scratchPool.evictOldest() || this.historyPool.evictOldest();

    this.reloader = watchOptions && new Reloader(this, watchOptions);
    this.shared.watch = this.reloader?.settings;
    this.pool = this.recordingPool = this.createPool(workerCount);
    this.submitThread = new SubmitThread(this.shared, (error) => this.stop(error));
    const transients = new TransientTargets(device, aliasing, this.scratchPool, (texture) => this.retire(texture));
    this.dispatcher = new Dispatcher(device, this.shared, transients, this.submitThread, instruments?.faults ?? {});
    this.acquirer = new WorkAcquirer(this.dispatcher, this.transfers, [this.scratchPool, this.historyPool]);
    this.followFrames().catch((error) => this.stop(error));
  }

  /** The threads have loaded. */
  get ready(): Promise<unknown> {
    return Promise.all([this.pool.ready, this.submitThread.ready]);
  }

  get workers(): number {
    return this.pool.size;
  }

  get isValidating(): boolean {
    return this.monitor !== undefined;
  }

  async createPipeline(desc: PipelineDesc): Promise<Pipeline> {
    this.checkRunning();
    return this.objects.addPipeline(await this.pool.compile(desc).finally(() => this.checkNotDisposed()));
  }

  /** Compiles its shaders on a worker, and makes nothing. */
  async checkPipeline(desc: PipelineDesc, depth: CheckDepth): Promise<void> {
    this.checkRunning();
    await this.pool.check(desc, depth).finally(() => this.checkNotDisposed());
  }

  /**
   * Calls `freeze` before it returns, and resolves when the frame has been submitted. If `freeze` throws, the frame
   * still runs its transfers and its fallback. The frame's times count from `start`.
   */
  frame<Inputs>(freeze?: (frame: PendingFrame) => FrozenWork<Inputs> | undefined, start = now()): Promise<Frame> {
    try {
      this.checkCanFreeze('a frame');
      this.unreported.throwFirst();
    } catch (error) {
      return Promise.reject(error);
    }
    const frame = new PendingFrame(this.frameNumber++, this.pool.size, start);
    if (this.frames.push(frame) === 1) this.submitThread.holdProcess(true);
    this.uploads.take(frame.number);
    this.onFreeze?.(frame);
    this.isFreezing = true;
    try {
      frame.work = freeze?.(frame) as FrozenWork<unknown> | undefined;
    } catch (thrown) {
      frame.error = asError(thrown);
    }
    this.isFreezing = false;
    this.transfers.seal(frame.number);
    this.line.join(frame);
    frame.freezeEnd = now();
    this.advance();
    return frame.submitted.promise;
  }

  /** Fills a new texture with zeros, before any frame can read it. It needs the `target` usage. */
  clear(texture: GpuTexture): void {
    this.transfers.add(this.clears, [texture]);
  }

  /** Runs `action` once no frame that has been frozen so far can use the GPU. */
  afterFramesInFlight(action: () => void): void {
    this.afterFrame(this.frameNumber - 1, action);
  }

  /** Calls `read` when the latest frame's jobs have ended, and before any later frame's begin. */
  afterLatestJobs<Result>(read: () => Result): Promise<Result> {
    const frame = this.frames.length > this.preparedCount ? this.frames.at(-1) : this.recording;
    return new Promise((resolve, reject) => {
      if (frame) frame.hooks.push({ recorded: () => resolve(read()), completed: reject });
      else resolve(read());
    });
  }

  /** As `afterLatestJobs`, but at once, between two ticks. See whole-tick.ts. */
  readWholeTick(read: (version: number) => void): void {
    readWholeTick(this.recording, this.shared.jobs, this.jobTimeoutMs, read);
  }

  /** Frames that are already frozen can still use the object. After the loop stops, the device frees every object. */
  destroy(object: GpuResource | Pipeline): void {
    if (this.stopped) return;
    this.objects.remove(object, this.frameNumber);
    if (object.kind !== 'pipeline') this.uploads.cancel(object);
    this.afterFramesInFlight(() => this.device.destroy(object));
  }

  /** Destroys a resource that frames take when they are prepared, once the frames prepared so far have completed. */
  retire(resource: GpuResource): void {
    this.retireAfter(this.frameNumber - this.frames.length + this.preparedCount - 1, () =>
      this.device.destroy(resource),
    );
  }

  retireAfter(frame: number, destroy: () => void): void {
    this.retirements++;
    this.afterFrame(frame, destroy);
  }

  /** Destroys a texture and gives back its bindless slot. */
  releaseSampled(texture: GpuResource, slot: number): void {
    this.bindless.remove(slot);
    this.destroy(texture);
  }

  /** Takes effect between two frames. It does not wait for the GPU. Of calls that overlap, the last wins. */
  async setWorkers(workers: number | 'auto'): Promise<void> {
    this.checkRunning();
    const next = this.createPool(resolveWorkerCount(workers));
    const call = ++this.poolsAsked;
    await next.ready;
    const isWanted = !this.stopped && call > this.poolInUse;
    const previous = isWanted ? this.pool : next;
    if (isWanted) [this.pool, this.poolInUse] = [next, call];
    this.leavingPools.add(previous);
    await Promise.allSettled([this.recording?.submitted.promise, ...previous.compiling]);
    if (this.leavingPools.delete(previous)) await previous.destroy();
  }

  /** Waits for the GPU to finish every frame. For resizing and shutdown alone. */
  async flush(): Promise<void> {
    await Promise.allSettled(this.frames.map(({ done }) => done.promise));
  }

  /** Finishes the frames in flight and ends the threads. Then it throws any error that nobody has seen. */
  async dispose(): Promise<void> {
    this.isDisposed = true;
    this.reloader?.files.close();
    this.stopped ??= disposal();
    await this.flush();
    this.monitor?.close();
    const pools = [this.pool, ...this.leavingPools];
    this.leavingPools.clear();
    await Promise.all([...pools.map((pool) => pool.destroy()), this.submitThread.stop()]);
    this.reloader?.close();
    this.unreported.throwFirst();
  }

  /** For edits that need no GPU. They may go on after a device loss, which the next frame reports. */
  checkNotDisposed(): void {
    if (this.isDisposed) throw disposal();
  }

  checkRunning(): void {
    const { stopped } = this;
    if (!stopped) return;
    this.unreported.forget(stopped);
    throw stopped;
  }

  /** For calls that start a frame or end the engine. Users' code runs during a freeze, as a pass's `declare`. */
  checkNotFreezing(call: string): void {
    if (this.isFreezing) throw new FrameplanError('NESTED_CALL', `${call} cannot start inside a pass's declare`);
  }

  /** For the start of a call. One that is let in may freeze any number of frames, so that no still is cut short. */
  checkCanStartFrame(call: string): void {
    this.checkCanFreeze(call);
    this.line.checkRoom(this.frames.length);
  }

  private checkCanFreeze(call: string): void {
    if (this.isFreezing) this.checkNotFreezing(call);
    if (this.stopped) this.checkRunning();
  }

  /**
   * A frame is prepared when the previous one's jobs have ended, and starts when its bucket's last frame has completed.
   */
  private advance(): void {
    try {
      if (!this.recording && this.frames.length > this.preparedCount) this.prepare(this.frames[this.preparedCount]);
      if (this.recording?.isStarted === false && this.preparedCount <= this.framesInFlight) this.start(this.recording);
    } catch (error) {
      this.stop(asError(error));
    }
  }

  /** Writes nothing to the bucket, so it can run before the bucket is free, while the freeze's data is in the cache. */
  private prepare(frame: PendingFrame): void {
    const bucket = this.buckets[frame.number % this.framesInFlight];
    frame.prepareStart = now();
    this.acquiringFrame = frame.number;
    const work = this.acquirer.acquire(frame, bucket, this.pool.size, this.preparedCount > 0);
    if (!work) return;
    frame.outline = this.dispatcher.write(frame, bucket, work);
    this.preparedCount++;
    this.recording = frame;
    this.recordingPool = this.pool;
    frame.prepareEnd = now();
  }

  private start(frame: PendingFrame): void {
    const outline = frame.outline as FrameOutline;
    frame.dispatchStart = now();
    frame.isStarted = true;
    this.monitor?.enterFrame(new FramePlan(outline));
    this.dispatcher.start(frame, outline, this.buckets[outline.binding.slot], this.recordingPool);
    frame.dispatchEnd = now();
  }

  /** Follows the buckets' stages, for as long as the engine lives. */
  private async followFrames(): Promise<void> {
    const { submitThread, buckets, frames, framesInFlight } = this;
    const { messages } = submitThread;
    while (!submitThread.isStopped) {
      let start = now();
      messages.takeSignal();
      const { recording } = this;
      const oldest = this.preparedCount > 0 && frames[0] !== recording ? frames[0] : undefined;
      const isCompleted = oldest && buckets[oldest.number % framesInFlight].stage === Stage.completed;
      const isSubmitted = recording?.isStarted && buckets[recording.number % framesInFlight].stage !== Stage.started;
      // Read messages after the stages, since a message is posted before the stage change that it belongs to.
      for (let message = messages.take(); message; message = messages.take()) this.receive(message);

      if (isCompleted && oldest === frames[0]) {
        this.complete(oldest, start);
      } else if (isSubmitted) {
        const lateWorkers = this.recordingPool.whenWorkersLeave();
        if (lateWorkers) start = await lateWorkers.then(now);
        if (recording === this.recording) this.endRecording(recording, start);
      } else {
        await messages.waitAsync();
      }
    }
  }

  private receive(message: SubmitMessage): void {
    if (message.type === 'logged') this.listener?.logged(message.entries);
    if (message.type === 'fatal') this.stop(fromPortable(message.error));
    if (message.type === 'unsent' && this.recording) {
      this.recording.unsent = message.unsent;
      this.recording.submitError = message.error;
    }
    const frame = 'frame' in message ? this.frameOf(message.frame) : undefined;
    if (frame && message.type === 'names') frame.names = message.names;
    if (frame && message.type === 'gpuTimes') frame.gpuTimes = message.gpuTimes;
  }

  /** The frame's jobs have ended and its batches are on their queues, so `frame()` settles and the next is prepared. */
  private endRecording(frame: PendingFrame, start: number): void {
    const jobError = this.recordingPool.finish();
    const error = frame.error ?? jobError ?? (frame.submitError && fromPortable(frame.submitError));
    // The edits have left the staging copies, so every later picture would be wrong.
    if (error && this.dispatcher.hasLostEdits(frame)) {
      this.stop(error);
      return;
    }
    frame.error = error;
    frame.isObserved = error !== undefined;
    if (this.listener) this.tellListener(this.listener, frame);
    this.recording = undefined;
    this.line.leave(frame);
    this.dependences.recorded(frame, this.frameNumber);

    const outcome = error ? this.dispatcher.failureOf(frame) : SUCCESS;
    for (let at = 0; at < frame.hooks.length; at++) frame.hooks[at].recorded?.(outcome);
    if (error) frame.submitted.reject(error);
    else frame.submitted.resolve(new FrameHandle(frame));
    frame.returnMs = now() - start;
    this.advance();
  }

  /** The oldest frame's fence points have completed, so its bucket is free and `done` settles. */
  private complete(frame: PendingFrame, start: number): void {
    const bucket = this.buckets[frame.number % this.framesInFlight];
    this.frames.shift();
    this.preparedCount--;
    if (frame.gpuTimes) this.listener?.completed(frame.number, frame.gpuTimes);
    this.monitor?.frameCompleted(new FramePlan(frame.outline as FrameOutline));
    const error = frame.error ?? (this.device.info.validating ? this.findings() : undefined);
    for (let at = 0; at < frame.hooks.length; at++) frame.hooks[at].completed?.(error);
    for (let at = 0; at < bucket.retired.length; at++) bucket.retired[at]();
    // The caller may hold the frame for a long time, and that must not keep the scene alive.
    frame.hooks = [];
    frame.retired = bucket.retired = [];
    frame.work = frame.fallback = frame.outline = undefined;
    if (this.frames.length === 0) this.submitThread.holdProcess(false);

    if (frame.names) this.figures = new FigureReader(frame.names);
    if (error) {
      frame.done.reject(error);
      this.unreported.add(frame, error);
    } else {
      const report = this.figures.read(bucket.figures, frame);
      this.latestReport = report;
      frame.done.resolve(report);
      report.appThreadMs += now() - start;
    }
    this.advance();
  }

  /** Nothing more will be submitted or reclaimed. */
  private stop(error: Error): void {
    this.stopped ??= error;
    this.device.quarantine();
    this.monitor?.close();
    if (this.listener && this.recording?.isStarted) this.tellListener(this.listener, this.recording);
    this.recordingPool.finish();
    this.recording = undefined;
    this.preparedCount = 0;
    for (const frame of this.frames.splice(0)) {
      frame.submitted.reject(error);
      frame.done.reject(error);
      for (const hooks of frame.hooks.splice(0)) hooks.completed?.(error);
      this.unreported.add(frame, error);
    }
    this.submitThread.holdProcess(false);
  }

  private tellListener(listener: FrameListener, frame: PendingFrame): void {
    listener.recorded({
      plan: new FramePlan(frame.outline as FrameOutline),
      freeze: { start: frame.freezeStart, end: frame.freezeEnd },
      prepare: { start: frame.prepareStart, end: frame.prepareEnd },
      dispatch: { start: frame.dispatchStart, end: frame.dispatchEnd },
      table: new JobTable(this.shared.jobs),
    });
  }

  /** Runs `action` once that frame has completed. After the loop stops, the device frees everything instead. */
  private afterFrame(number: number, action: () => void): void {
    const frame = this.frameOf(number);
    if (frame) frame.retired.push(action);
    else if (!this.stopped) action();
  }

  private frameOf(number: number): PendingFrame | undefined {
    return this.frames[number - (this.frameNumber - this.frames.length)];
  }

  private createPool(size: number): FramePool {
    return new FramePool(this.shared, size, this.jobTimeoutMs, (error) => this.stop(error));
  }

  private findings(): Error | undefined {
    try {
      this.device.checkFindings();
      return undefined;
    } catch (error) {
      return error as Error;
    }
  }
}
