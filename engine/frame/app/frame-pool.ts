import { randomUUID } from 'node:crypto';
import { BroadcastChannel } from 'node:worker_threads';
import { FrameplanError, fromPortable } from '../../common/errors.js';
import { addon } from '../../gpu/addon.js';
import { Doorbell } from '../../gpu/doorbell.js';
import { pin } from '../../gpu/pin.js';
import type { CheckDepth, Pipeline, PipelineDesc } from '../../gpu/pipelines.js';
import { JobTable } from '../../jobs/job-table.js';
import { JobWatch, LEFTOVERS, type RunningJob } from '../../jobs/job-watch.js';
import type { PlanWriter } from '../../jobs/plan-codec.js';
import { Standby } from '../../jobs/standby.js';
import { Watchdog } from '../../jobs/watchdog.js';
import { usableCores } from '../../jobs/worker-count.js';
import { WorkerPool } from '../../jobs/worker-pool.js';
import { describeTask, FramePlan } from '../plan/frame-plan.js';
import type { PlanMessage } from '../plan/plan-encoding.js';
import type { FrameOutline } from '../plan/plan-outline.js';
import type { CheckResult, CompileResult, FrameTask, FrameTaskResult, PoolSettings } from '../plan/pool-tasks.js';
import type { SharedState } from '../plan/shared-state.js';

/** About 0.2 ms. */
const SPINS_WITH_SPARE_CORES = 20_000;
/** A worker that dies more often than this in one frame, outside any system, would fail in later frames too, so the engine stops. */
const MAX_RESTARTS = 3;
/**
 * Waiting workers keep the process alive, so they return to the pool after one to two times this long with no frame.
 */
const MAX_STANDBY_MS = 100;

interface RunningFrame {
  outline: FrameOutline;
  writer: PlanWriter;
  error: FrameplanError | undefined;
}

const describe = ({ task }: RunningJob, frame: RunningFrame | undefined) =>
  task === LEFTOVERS || !frame
    ? 'a promise or timer that a pass or system left behind'
    : describeTask(new FramePlan(frame.outline).tasks[task]);

/** The app thread's end of the Piscina pool. */
export class FramePool {
  readonly ready: Promise<unknown>;
  readonly compiling = new Set<Promise<unknown>>();
  private readonly pool: WorkerPool;
  private readonly table: JobTable;
  private readonly watch = new JobWatch();
  private readonly watchdog: Watchdog;
  private readonly standby = new Standby();
  private readonly channel: BroadcastChannel;
  /** Runs while any worker is in a task. An interval is cheaper than resetting a timeout every frame. */
  private idleTimer: NodeJS.Timeout | undefined;
  private hasHadFrame = false;
  /** Each worker's running Piscina task. */
  private readonly tasks: (Promise<void> | undefined)[] = [];
  /** For each worker whose last task is still ending, the task that follows it. */
  private readonly queuedTasks: (Promise<void> | undefined)[] = [];
  /** The dictionary version that each worker had when its last task ended, by thread id. */
  private readonly versions = new Map<number, number>();
  /** The plan buffer and dictionary version that every waiting worker has. */
  private known: { planBuffer?: Float64Array; version: number } = { version: 0 };
  private running: RunningFrame | undefined;
  private isDestroyed = false;
  /** A watchdog error raised between two frames. The next frame fails with it. */
  private lateError: FrameplanError | undefined;

  constructor(
    private readonly shared: SharedState,
    readonly size: number,
    private readonly jobTimeoutMs: number,
    /** Called when workers cannot run at all, so the frame would never end. */
    private readonly onFatal: (error: FrameplanError) => void,
  ) {
    const settings: PoolSettings = {
      standby: this.standby.memory,
      jobWatch: this.watch.memory,
      // Every copy of this package in the process shares the channels' names.
      channel: `frameplan pool ${randomUUID()}`,
      workerCount: size,
      // Spinning on a core that another thread needs would only delay the job that is being waited for.
      spins: size + 2 <= usableCores() ? SPINS_WITH_SPARE_CORES : 0,
    };
    this.channel = new BroadcastChannel(settings.channel).unref();
    this.pool = new WorkerPool(new URL('../../../workers/pool-worker.js', import.meta.url), size, { shared, settings });
    this.table = new JobTable(shared.jobs);
    this.watchdog = new Watchdog(this.watch, size, jobTimeoutMs, (job) => this.endStuck(job));
    this.ready = this.pool.runOnEach('default', undefined);
  }

  async compile(desc: PipelineDesc): Promise<Pipeline> {
    const result = await this.runCompiler<CompileResult>('compile', desc, desc);
    if ('error' in result) throw fromPortable(result.error);
    return pin(result.pipeline);
  }

  async check(desc: PipelineDesc, depth: CheckDepth): Promise<void> {
    const { error } = await this.runCompiler<CheckResult>('check', desc, { desc, depth });
    if (error) throw fromPortable(error);
  }

  private runCompiler<Result>(name: string, desc: PipelineDesc, input: object): Promise<Result> {
    this.standby.addOtherTasks(1);
    this.dismiss();
    const task = this.pool.run<Result>(name, input);
    this.compiling.add(task);
    return task
      .catch((cause: Error) => {
        if (cause?.name === 'DataCloneError')
          throw new FrameplanError('BAD_ARGUMENT', `pipeline "${desc.name}" takes only plain data: ${cause.message}`);
        throw new FrameplanError('THREAD_DIED', `a worker died in pipeline "${desc.name}": ${cause}`, { cause });
      })
      .finally(() => {
        this.compiling.delete(task);
        this.standby.addOtherTasks(-1);
      });
  }

  /** Starts every worker on the frame in the plan buffer. */
  start(outline: FrameOutline, writer: PlanWriter): void {
    this.running = { outline, writer, error: this.lateError };
    if (this.lateError) this.table.fail();
    this.lateError = undefined;
    let waiting = 0;
    for (let workerIndex = 0; workerIndex < this.size; workerIndex++)
      if (this.standby.isWaiting(workerIndex)) waiting++;
    this.announce(writer, waiting > 0);
    if (waiting === this.size) this.standby.callAll(this.size);
    else this.callEach(writer);
  }

  /** A worker may still be in the frame after the last job ends. If so, the promise resolves when all have left. */
  whenWorkersLeave(): Promise<unknown> | undefined {
    for (let workerIndex = 0; workerIndex < this.size; workerIndex++) {
      const busy =
        this.queuedTasks[workerIndex] ?? (this.standby.isWorking(workerIndex) && this.standby.whenDone(workerIndex));
      if (busy) return busy.then(() => this.whenWorkersLeave());
    }
    return undefined;
  }

  /** Call when every worker has left the frame. Returns the error of a job, if one failed. */
  finish(): FrameplanError | undefined {
    const error = this.running?.error;
    this.running = undefined;
    this.hasHadFrame = true;
    if (this.standby.hasOtherTasks) this.dismiss();
    return error;
  }

  async destroy(): Promise<void> {
    this.isDestroyed = true;
    clearInterval(this.idleTimer);
    this.channel.close();
    await this.pool.destroy();
    // glibc keeps what a thread has freed, and the next pool's threads seldom get the same arenas.
    addon.trimHeap();
  }

  /** Tells the waiting workers of a new plan buffer or dictionary. A steady frame has neither. */
  private announce(writer: PlanWriter, isAnyWaiting: boolean): void {
    const { buffer: planBuffer, version } = writer;
    if (planBuffer === this.known.planBuffer && version === this.known.version) return;
    if (isAnyWaiting)
      this.channel.postMessage({ planBuffer, dictionary: writer.updateFor(this.known.version) } satisfies PlanMessage);
    this.known = { planBuffer, version };
  }

  /** Wakes the waiting workers, and gives each of the others a Piscina task. */
  private callEach(writer: PlanWriter): void {
    const oldest = Math.min(...this.pool.threadIds.map((id) => this.versions.get(id) ?? 0), Number.MAX_SAFE_INTEGER);
    const message = { planBuffer: writer.buffer, dictionary: writer.updateFor(oldest) };
    for (let workerIndex = 0; workerIndex < this.size; workerIndex++) {
      const previous = this.tasks[workerIndex];
      if (this.standby.isWaiting(workerIndex)) this.standby.call(workerIndex);
      else if (!previous) this.giveTask(workerIndex, message);
      // Wait for the old task to end: a worker that was just dismissed would mistake the call for its own.
      else this.queuedTasks[workerIndex] = previous.then(() => this.giveTask(workerIndex, message));
    }
  }

  private giveTask(workerIndex: number, message: PlanMessage): void {
    this.queuedTasks[workerIndex] = undefined;
    this.idleTimer ??= setInterval(() => this.dismissIfIdle(), MAX_STANDBY_MS).unref();
    this.watchdog.guard();
    this.standby.call(workerIndex);
    this.tasks[workerIndex] = this.runTask(workerIndex, message).finally(() => {
      this.tasks[workerIndex] = undefined;
      this.standby.vacate(workerIndex);
      if (!this.tasks.some(Boolean)) this.rest();
    });
  }

  /** Resolves when the worker's task has ended, which may be many frames later. */
  private async runTask(workerIndex: number, message: PlanMessage, restarts = 0): Promise<void> {
    const task: FrameTask = { ...message, workerIndex };
    const first = this.running;
    const outcome = await this.pool.run<FrameTaskResult>('runFrames', task).catch((cause: unknown) => ({ cause }));
    const frame = this.standby.isWorking(workerIndex) && !this.isDestroyed ? this.running : undefined;
    if ('worker' in outcome && outcome.version !== undefined) {
      this.watch.clear(workerIndex);
      this.versions.set(outcome.worker, outcome.version);
      if (frame) frame.error ??= outcome.error && fromPortable(outcome.error);
      return;
    }
    if (!frame) return this.watch.clear(workerIndex);

    let restartsInFrame = frame === first ? restarts : 0;
    if ('cause' in outcome) {
      if (this.abandonSystemOf(frame, workerIndex)) restartsInFrame--;
      const error = this.releaseJobOf(frame, workerIndex, outcome.cause);
      frame.error ??= error;
      if (restartsInFrame >= MAX_RESTARTS) return this.onFatal(error);
    }
    // The replacement helps to end the frame, since it may be the only worker.
    const { writer } = frame;
    return this.runTask(
      workerIndex,
      { planBuffer: writer.buffer, dictionary: writer.updateFor(0) },
      restartsInFrame + 1,
    );
  }

  /** A failed frame's systems still run, except one that a worker has died in. Returns whether there was one. */
  private abandonSystemOf(frame: RunningFrame, workerIndex: number): boolean {
    const { task = LEFTOVERS } = this.watch.lastJobOf(workerIndex) ?? {};
    const { essential, imports } = frame.outline.plan.tasks[task] ?? {};
    if (essential && imports) this.table.abandon(task);
    return Boolean(essential && imports);
  }

  /** Ends the job of a worker that has died, and returns the frame's error. */
  private releaseJobOf(frame: RunningFrame, workerIndex: number, cause: unknown): FrameplanError {
    const job = this.watch.runningJobOf(workerIndex);
    const place = job ? describe(job, frame) : `frame ${frame.outline.number}`;
    this.watch.clear(workerIndex);
    this.table.fail();
    this.table.noteDeath();
    if (this.table.finish(new FramePlan(frame.outline).tasks, workerIndex, false))
      new Doorbell(this.shared.doorbell).ring();
    return new FrameplanError('THREAD_DIED', `a worker died in ${place}: ${cause}`, { cause });
  }

  private endStuck(job: RunningJob): void {
    const { running } = this;
    const detail = `${describe(job, running)} was still running after ${this.jobTimeoutMs} ms`;
    const error = new FrameplanError('JOB_TIMED_OUT', detail);
    if (running) {
      running.error ??= error;
      this.table.fail();
    } else {
      this.lateError = error;
    }
    this.pool.terminate(job.thread);
  }

  /** Stops the timers, once no worker is in a task. */
  private rest(): void {
    this.watchdog.rest();
    clearInterval(this.idleTimer);
    this.idleTimer = undefined;
  }

  private dismissIfIdle(): void {
    if (!this.hasHadFrame && !this.running) this.dismiss();
    this.hasHadFrame = false;
  }

  private dismiss(): void {
    for (let workerIndex = 0; workerIndex < this.size; workerIndex++)
      if (this.standby.isWaiting(workerIndex)) this.standby.vacate(workerIndex);
  }
}
