import { randomUUID } from 'node:crypto';
import { BroadcastChannel } from 'node:worker_threads';
import { FrameplanError, fromPortable } from '../../common/errors.js';
import { Doorbell } from '../../gpu/doorbell.js';
import { pin } from '../../gpu/pin.js';
import type { Pipeline, PipelineDesc } from '../../gpu/pipelines.js';
import { JobTable } from '../../jobs/job-table.js';
import { JobWatch, LEFTOVERS, type RunningJob } from '../../jobs/job-watch.js';
import type { DictionaryUpdate, PlanWriter } from '../../jobs/plan-codec.js';
import { Standby } from '../../jobs/standby.js';
import { Watchdog } from '../../jobs/watchdog.js';
import { usableCores } from '../../jobs/worker-count.js';
import { WorkerPool } from '../../jobs/worker-pool.js';
import { describeTask, type FramePlan, type PlanMessage } from '../plan/frame-plan.js';
import type { SharedState } from '../plan/shared-state.js';
import type { FrameTask, FrameTaskResult, FrameWorker, PoolSettings } from '../worker/frame-worker.js';

/** About 0.2 ms. */
const SPINS_WITH_A_CORE_EACH = 20_000;
/** A worker that dies again and again in one frame is dying of something that the next will not cure. */
const MOST_RESTARTS = 3;
/** Workers that wait for a frame hold the process open, so after this long with none they go back to the pool. */
const LONGEST_STANDBY_MS = 100;

interface RunningFrame {
  plan: FramePlan;
  tape: Float64Array;
  writer: PlanWriter;
  error?: FrameplanError;
  /** Workers cannot run at all. */
  fatal?: FrameplanError;
}

const describe = ({ task }: RunningJob, plan: FramePlan | undefined) =>
  task === LEFTOVERS || !plan ? 'a promise or timer that a pass or system left behind' : describeTask(plan.tasks[task]);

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
  private readonly idleTimer = setTimeout(() => this.dismiss(), LONGEST_STANDBY_MS).unref();
  /** For each worker, its task, until that has ended. */
  private readonly tasks: (Promise<void> | undefined)[] = [];
  /** The dictionary version that each worker had when its last task ended, by thread id. */
  private readonly versions = new Map<number, number>();
  /** What every waiting worker has. */
  private known: { tape?: Float64Array; version: number } = { version: 0 };
  private running: RunningFrame | undefined;
  /** The watchdog's, from between two frames. The next one fails with it. */
  private lateError: FrameplanError | undefined;

  constructor(
    private readonly shared: SharedState,
    readonly size: number,
    private readonly jobTimeoutMs: number,
  ) {
    const settings: PoolSettings = {
      standby: this.standby.memory,
      jobWatch: this.watch.memory,
      // Every copy of this package in the process shares the channels' names.
      channel: `frameplan pool ${randomUUID()}`,
      workerCount: size,
      // Spinning on a core that another thread needs would only delay the job that is being waited for.
      spins: size + 2 <= usableCores() ? SPINS_WITH_A_CORE_EACH : 0,
    };
    this.channel = new BroadcastChannel(settings.channel).unref();
    this.pool = new WorkerPool(new URL('../../../workers/pool-worker.js', import.meta.url), size, { shared, settings });
    this.table = new JobTable(shared.jobs);
    this.watchdog = new Watchdog(this.watch, size, jobTimeoutMs);
    this.ready = this.pool.runOnEach('default', undefined);
  }

  get threadIds(): number[] {
    return this.pool.threadIds;
  }

  async compile(desc: PipelineDesc): Promise<Pipeline> {
    this.standby.addOtherTasks(1);
    this.dismiss();
    const task = this.pool.run<ReturnType<FrameWorker['compile']>>('compile', desc);
    this.compiling.add(task);
    const result = await task
      .catch((cause: Error) => {
        if (cause?.name === 'DataCloneError')
          throw new FrameplanError('BAD_ARGUMENT', `pipeline "${desc.name}" takes only plain data: ${cause.message}`);
        throw new FrameplanError('THREAD_DIED', `a worker died in pipeline "${desc.name}": ${cause}`, { cause });
      })
      .finally(() => {
        this.compiling.delete(task);
        this.standby.addOtherTasks(-1);
      });
    if ('error' in result) throw fromPortable(result.error);
    return pin(result.pipeline);
  }

  /** Resolves when every worker has left the frame, with a job's error if any. Rejects if workers cannot run at all. */
  async run(plan: FramePlan, tape: Float64Array, writer: PlanWriter): Promise<FrameplanError | undefined> {
    const frame: RunningFrame = { plan, tape, writer, error: this.lateError };
    if (this.lateError) this.table.fail();
    this.lateError = undefined;
    this.running = frame;
    this.watchdog.guard((job) => this.endStuck(job));
    await this.callWorkers(frame);
    for (let workerIndex = 0; workerIndex < this.size; workerIndex++) await this.standby.whenDone(workerIndex);
    this.running = undefined;
    this.restWatchdogIfIdle();
    this.idleTimer.refresh();
    if (this.standby.hasOtherTasks) this.dismiss();
    if (frame.fatal) throw frame.fatal;
    return frame.error;
  }

  async destroy(): Promise<void> {
    clearTimeout(this.idleTimer);
    this.channel.close();
    await this.pool.destroy();
  }

  /** Wakes the workers that wait, and gives each other worker a task. */
  private callWorkers(frame: RunningFrame): Promise<unknown> {
    const { plan, tape, writer } = frame;
    const [waiting, empty]: number[][] = [[], []];
    for (let workerIndex = 0; workerIndex < this.size; workerIndex++)
      (this.standby.isWaiting(workerIndex) ? waiting : empty).push(workerIndex);

    if (waiting.length > 0) {
      const dictionary = writer.updateFor(this.known.version, plan.number);
      if (tape !== this.known.tape || dictionary.version !== this.known.version)
        this.channel.postMessage({ tape, dictionary } satisfies PlanMessage);
      this.known = { tape, version: dictionary.version };
      for (const workerIndex of waiting) this.standby.call(workerIndex);
    }
    if (empty.length === 0) return Promise.resolve();

    const oldest = Math.min(...this.threadIds.map((id) => this.versions.get(id) ?? 0), Number.MAX_SAFE_INTEGER);
    const dictionary = writer.updateFor(oldest, plan.number);
    if (waiting.length === 0) this.known = { tape, version: dictionary.version };
    return Promise.all(
      empty.map(async (workerIndex) => {
        // A worker that was dismissed a moment ago would take the call for its own.
        if (this.tasks[workerIndex]) await this.tasks[workerIndex];
        this.standby.call(workerIndex);
        this.tasks[workerIndex] = this.occupy(workerIndex, tape, dictionary).finally(() => {
          this.tasks[workerIndex] = undefined;
          this.standby.vacate(workerIndex);
          this.restWatchdogIfIdle();
        });
      }),
    );
  }

  /** Resolves when the worker's task has ended, which may be many frames later. */
  private async occupy(
    workerIndex: number,
    tape: Float64Array,
    dictionary: DictionaryUpdate,
    restarts = 0,
  ): Promise<void> {
    const task: FrameTask = { tape, dictionary, workerIndex };
    const first = this.running;
    const outcome = await this.pool.run<FrameTaskResult>('runFrames', task).catch((cause: unknown) => ({ cause }));
    const frame = this.standby.isWorking(workerIndex) ? this.running : undefined;
    if ('worker' in outcome && outcome.version !== undefined) {
      this.watch.clear(workerIndex);
      this.versions.set(outcome.worker, outcome.version);
      if (frame) frame.error ??= outcome.error && fromPortable(outcome.error);
      return;
    }
    if (!frame) return this.watch.clear(workerIndex);

    const restartsInFrame = frame === first ? restarts : 0;
    if ('cause' in outcome) {
      const error = this.releaseJobOf(frame.plan, workerIndex, outcome.cause);
      frame.error ??= error;
      if (restartsInFrame >= MOST_RESTARTS) {
        frame.fatal = error;
        return;
      }
    }
    // The replacement helps to end the frame, since it may be the only worker.
    return this.occupy(workerIndex, frame.tape, frame.writer.updateFor(0, frame.plan.number), restartsInFrame + 1);
  }

  /** Ends the job of a worker that has died, and returns the frame's error. */
  private releaseJobOf(plan: FramePlan, workerIndex: number, cause: unknown): FrameplanError {
    const job = this.watch.runningJobOf(workerIndex);
    const place = job ? describe(job, plan) : `frame ${plan.number}`;
    this.watch.clear(workerIndex);
    this.table.fail();
    if (this.table.finish(plan.tasks, workerIndex, false)) new Doorbell(this.shared.doorbell).ring();
    return new FrameplanError('THREAD_DIED', `a worker died in ${place}: ${cause}`, { cause });
  }

  private endStuck(job: RunningJob): void {
    const { running } = this;
    const detail = `${describe(job, running?.plan)} was still running after ${this.jobTimeoutMs} ms`;
    const error = new FrameplanError('JOB_TIMED_OUT', detail);
    if (running) {
      running.error ??= error;
      this.table.fail();
    } else {
      this.lateError = error;
    }
    this.pool.terminate(job.thread);
  }

  private restWatchdogIfIdle(): void {
    if (!this.running && !this.tasks.some(Boolean)) this.watchdog.rest();
  }

  private dismiss(): void {
    for (let workerIndex = 0; workerIndex < this.size; workerIndex++)
      if (this.standby.isWaiting(workerIndex)) this.standby.vacate(workerIndex);
  }
}
