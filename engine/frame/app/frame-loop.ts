import { checkInteger, FrameplanError } from '../../common/errors.js';
import { merge } from '../../common/merge.js';
import type { Device } from '../../gpu/device.js';
import type { Pipeline, PipelineDesc } from '../../gpu/pipelines.js';
import type { GpuResource } from '../../gpu/resources.js';
import { now } from '../../jobs/clock.js';
import { MAX_JOB_TIMEOUT_MS } from '../../jobs/watchdog.js';
import { resolveWorkerCount } from '../../jobs/worker-count.js';
import { MAX_FRAMES_IN_FLIGHT, MAX_OVERFLOW_BYTES } from '../plan/bucket.js';
import { type FrameReport, reportPasses } from '../plan/frame-report.js';
import type { AppInstruments } from '../plan/instruments.js';
import { createSharedState, type SharedState } from '../plan/shared-state.js';
import { UploadQueue } from '../upload/upload-queue.js';
import { BindlessSlots } from './bindless-slots.js';
import { Dispatcher } from './dispatcher.js';
import type { FrameBuilder } from './frame-builder.js';
import type { FrameListener } from './frame-listener.js';
import { FramePool } from './frame-pool.js';
import { Freezer } from './freezer.js';
import { LiveObjects } from './live-objects.js';
import { type Frame, PendingFrame } from './pending-frame.js';
import { PlanCompiler } from './plan-compiler.js';
import { SubmitThread } from './submit-thread.js';
import { TransientTargets } from './transient-targets.js';

export const MAX_UPLOAD_RING_MIB = 1024;

const disposal = () => new FrameplanError('DISPOSED', 'the engine has been disposed of');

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
  /** @internal */
  listener?: FrameListener;
  /** @internal */
  instruments?: AppInstruments;
}

/** Runs frames, on the app thread: freeze, wait for the slot, dispatch, and hear what became of them. */
export class FrameLoop {
  readonly framesInFlight: number;
  readonly shared: SharedState;
  readonly uploads: UploadQueue;
  readonly bindless: BindlessSlots;
  readonly transients: TransientTargets;
  readonly objects: LiveObjects;
  /** Of the last frame that completed. */
  latestReport: FrameReport | undefined;
  private readonly freezer: Freezer;
  private readonly dispatcher: Dispatcher;
  private readonly submitThread: SubmitThread;
  private readonly listener: FrameListener | undefined;
  private readonly instruments: AppInstruments;
  private readonly jobTimeoutMs: number;
  private pool: FramePool;
  /** Those that `setWorkers` has replaced, until their last pipeline is compiled. */
  private readonly leavingPools = new Set<FramePool>();
  /** Frozen and not yet completed, oldest first. */
  private readonly frames: PendingFrame[] = [];
  /** Those of `frames` that have not been dispatched. */
  private readonly waiting: PendingFrame[] = [];
  private recording: PendingFrame | undefined;
  /** What is destroyed during a freeze waits for that frame too. */
  private retiredInFreeze: (() => void)[] | undefined;
  private unreported: { frame: PendingFrame; error: Error }[] = [];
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
      listener,
      instruments = {},
    }: FrameLoopOptions,
    overflowCap = MAX_OVERFLOW_BYTES,
  ) {
    const workerCount = resolveWorkerCount(workers);
    this.framesInFlight = checkInteger('framesInFlight', framesInFlight, 1, MAX_FRAMES_IN_FLIGHT);
    const ringBytes = checkInteger('uploadRingMiB', uploadRingMiB, 1, MAX_UPLOAD_RING_MIB) * 2 ** 20;
    this.jobTimeoutMs = checkInteger('jobTimeoutMs', jobTimeoutMs, 1, MAX_JOB_TIMEOUT_MS);
    const later = (action: () => void) => this.afterFramesInFlight(action);

    this.shared = createSharedState(device, ringBytes, overflowCap);
    this.shared.keepsLog = listener !== undefined;
    this.listener = listener;
    this.shared.validation = instruments.validation;
    this.instruments = instruments;
    this.objects = new LiveObjects(device);
    this.uploads = new UploadQueue(ringBytes, overflowCap);
    this.bindless = new BindlessSlots(device, later);
    this.transients = new TransientTargets(device, aliasing, later);
    this.freezer = new Freezer(
      device,
      framesInFlight,
      new PlanCompiler(this.shared.fences, this.transients, instruments),
      this.uploads,
    );
    this.pool = new FramePool(this.shared, workerCount, jobTimeoutMs);
    this.submitThread = new SubmitThread(this.shared, {
      logged: (entries) => listener?.logged(entries),
      submitted: (outcome) => this.recording?.submitted.resolve(outcome),
      completed: (event) =>
        this.frames.find(({ frozen }) => frozen.plan.number === event.number)?.completed.resolve(event),
      failed: (error) => this.stop(error),
    });
    this.dispatcher = new Dispatcher(this.shared, this.submitThread, this.freezer.writer, listener);
  }

  /** The threads have loaded. */
  get ready(): Promise<unknown> {
    return Promise.all([this.pool.ready, this.submitThread.ready]);
  }

  get workers(): number {
    return this.pool.size;
  }

  /** The number of the next frame to be frozen. */
  get frameNumber(): number {
    return this.freezer.nextNumber;
  }

  async createPipeline(desc: PipelineDesc): Promise<Pipeline> {
    this.checkRunning();
    return this.objects.addPipeline(await this.pool.compile(desc).finally(() => this.checkNotDisposed()));
  }

  /**
   * Calls `declare` and freezes the frame before it returns. Resolves when the frame has been submitted.
   * The frame's times count from `start`.
   */
  async frame(declare: (frame: FrameBuilder) => void, start = now()): Promise<Frame> {
    this.checkRunning();
    this.throwUnreported();
    this.retiredInFreeze = [];
    const frozen = this.freezer.freeze(this.workers, (builder) => {
      declare(builder);
      this.instruments.seams?.afterDeclare?.(builder, this);
    });
    const frame = new PendingFrame(frozen, start, now());
    frame.retired.push(...this.retiredInFreeze);
    this.retiredInFreeze = undefined;
    this.frames.push(frame);
    this.waiting.push(frame);
    this.dispatchNext();
    return frame.recorded.promise;
  }

  /** Runs `action` once no frame that has been frozen so far can use the GPU. */
  afterFramesInFlight(action: () => void): void {
    const later = this.retiredInFreeze ?? this.frames.at(-1)?.retired;
    if (later) later.push(action);
    else action();
  }

  /** Calls `read` when the latest frame's jobs have ended, and before any later frame's begin. */
  afterLatestJobs<Result>(read: () => Result): Promise<Result> {
    const frame = (this.waiting.at(-1) ?? this.recording)?.frozen.builder;
    return new Promise((resolve, reject) => {
      if (!frame) return resolve(read());
      frame.whenRecorded.push(() => resolve(read()));
      frame.whenCompleted.push(reject);
    });
  }

  /** Frames that are already frozen can still use it. When the loop has stopped, the device frees them all. */
  destroy(object: GpuResource | Pipeline): void {
    if (this.stopped) return;
    this.objects.remove(object);
    if (object.kind !== 'pipeline') this.uploads.cancel(object);
    this.afterFramesInFlight(() => this.device.destroy(object));
  }

  /** Destroys a texture and gives back its bindless slot. */
  releaseSampled(texture: GpuResource, slot: number): void {
    if (this.stopped) return;
    this.bindless.remove(slot);
    this.destroy(texture);
  }

  /** Takes effect between two frames. It does not wait for the GPU. */
  async setWorkers(workers: number | 'auto'): Promise<void> {
    this.checkRunning();
    const next = new FramePool(this.shared, resolveWorkerCount(workers), this.jobTimeoutMs);
    await next.ready;
    const previous = this.stopped ? next : this.pool;
    if (!this.stopped) this.pool = next;
    this.leavingPools.add(previous);
    await Promise.allSettled([this.recording?.recorded.promise, ...previous.compiling]);
    if (this.leavingPools.delete(previous)) await previous.destroy();
  }

  /** Waits for the GPU to finish every frame. For resizing and shutdown alone. */
  async flush(): Promise<void> {
    await Promise.allSettled(this.frames.map(({ done }) => done.promise));
  }

  /** Finishes the frames in flight and ends the threads. Then it throws any error that nobody has seen. */
  async dispose(): Promise<void> {
    this.isDisposed = true;
    this.stopped ??= disposal();
    await this.flush();
    this.instruments.monitor?.close();
    const pools = [this.pool, ...this.leavingPools];
    this.leavingPools.clear();
    await Promise.all([...pools.map((pool) => pool.destroy()), this.submitThread.stop()]);
    this.throwUnreported();
  }

  /** For edits that need no GPU. They may go on after a device loss, which the next frame reports. */
  checkNotDisposed(): void {
    if (this.isDisposed) throw disposal();
  }

  checkRunning(): void {
    const { stopped } = this;
    if (!stopped) return;
    this.unreported = this.unreported.filter(({ error }) => error !== stopped);
    throw stopped;
  }

  private throwUnreported(): void {
    if (this.unreported.length === 0) return;
    // One error can fail several frames, and it is enough that one of them shows it.
    const seen = new Set(this.unreported.flatMap(({ frame, error }) => (frame.isObserved ? error : [])));
    this.unreported = this.unreported.filter(({ error }) => !seen.has(error));
    const first = this.unreported.shift();
    if (first) throw first.error;
  }

  /** A frame starts when the previous one's jobs have ended, and its slot's last frame has completed. */
  private dispatchNext(): void {
    const dispatched = this.frames.length - this.waiting.length;
    if (this.recording || dispatched >= this.framesInFlight) return;
    this.recording = this.waiting.shift();
    if (this.recording) this.run(this.recording).catch((error) => this.stop(error));
  }

  private async run(frame: PendingFrame): Promise<void> {
    this.instruments.monitor?.enterFrame(frame.frozen.plan);
    const { error, recording } = await this.dispatcher.record(frame, this.pool);
    this.recording = undefined;
    if (error) frame.recorded.reject(error);
    else frame.recorded.resolve(frame.handle);
    frame.isObserved = error !== undefined;
    this.dispatchNext();

    const { gpuTimes } = await frame.completed.promise;
    this.listener?.completed(frame.frozen.plan.number, gpuTimes);
    this.instruments.monitor?.frameCompleted(frame.frozen.plan);
    const failure = error ?? this.findings();
    for (const action of frame.frozen.builder.whenCompleted.splice(0)) action(failure);
    for (const action of frame.retired) action();
    this.frames.splice(this.frames.indexOf(frame), 1);
    if (failure) {
      frame.done.reject(failure);
      this.unreported.push({ frame, error: failure });
    } else {
      const { builder, plan } = frame.frozen;
      this.latestReport = merge(recording, builder.figures, reportPasses(plan, gpuTimes));
      frame.done.resolve(this.latestReport);
    }
    this.dispatchNext();
  }

  private findings(): Error | undefined {
    try {
      if (this.device.info.validating) this.device.checkFindings();
      return undefined;
    } catch (error) {
      return error as Error;
    }
  }

  private stop(error: Error): void {
    this.stopped ??= error;
    this.device.quarantine();
    this.instruments.monitor?.close();
    this.waiting.length = 0;
    for (const frame of this.frames.splice(0)) {
      frame.abort(error);
      for (const action of frame.frozen.builder.whenCompleted) action(error);
      this.unreported.push({ frame, error });
    }
  }
}
