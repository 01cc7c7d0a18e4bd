// What runs on a pool worker.

import { setImmediate } from 'node:timers/promises';
import { BroadcastChannel, type MessagePort, receiveMessageOnPort, threadId } from 'node:worker_threads';
import { type PortableError, toPortable } from '../../common/errors.js';
import { Doorbell } from '../../gpu/doorbell.js';
import { type CheckDepth, checkPipeline, createPipeline, type PipelineDesc } from '../../gpu/pipelines.js';
import { onPipelineProgress } from '../../gpu/shaders/shared-pipelines.js';
import { now } from '../../jobs/clock.js';
import { JobTable, NOTHING_LEFT, NOTHING_READY, ONLY_FILLER } from '../../jobs/job-table.js';
import { JobWatch, LEFTOVERS } from '../../jobs/job-watch.js';
import { PlanReader } from '../../jobs/plan-codec.js';
import { Standby } from '../../jobs/standby.js';
import type { JobContext } from '../plan/declarations.js';
import { describeTask, isVital, type PlannedTask } from '../plan/frame-plan.js';
import type { PlanMessage } from '../plan/plan-encoding.js';
import { FrameValues, readPlan } from '../plan/plan-encoding.js';
import type { CheckResult, CompileResult, FrameTask, FrameTaskResult, PoolSettings } from '../plan/pool-tasks.js';
import { Fallbacks, type JobCode } from './fallbacks.js';
import type { WorkerState } from './pass-recorder.js';
import { PassRecorder } from './pass-recorder.js';

/** Spin before taking a filler job: a phase's last jobs end close together, and filler would delay the next phase. */
const SHARE_OF_SPINS_BEFORE_FILLER = 1 / 4;

type JobFunction = (argument: unknown) => unknown;

async function importJob(url: string): Promise<JobFunction> {
  try {
    const { default: run } = await import(url);
    if (typeof run !== 'function') throw new TypeError(`${url} has no function as its default export`);
    return run;
  } catch (error) {
    // Throw from the job instead, so that the frame is abandoned in the usual way.
    return () => {
      throw error;
    };
  }
}

export class FrameWorker {
  private readonly reader = new PlanReader();
  private readonly functions = new Map<string, JobFunction>();
  private readonly table: JobTable;
  private readonly watch: JobWatch;
  private readonly doorbell: Doorbell;
  private readonly recorder: PassRecorder;
  private readonly standby: Standby;
  private readonly channel: BroadcastChannel;
  private readonly fallbacks: Fallbacks | undefined;

  constructor(
    private readonly shared: WorkerState,
    private readonly settings: PoolSettings,
  ) {
    this.standby = new Standby(settings.standby);
    this.channel = new BroadcastChannel(settings.channel).unref();
    this.table = new JobTable(shared.jobs, settings.workerCount);
    this.watch = new JobWatch(settings.jobWatch);
    this.doorbell = new Doorbell(shared.doorbell);
    this.recorder = new PassRecorder(shared);
    this.fallbacks = shared.watch && new Fallbacks(shared.watch);
    // The app thread may be blocked in a first ray, where it cannot see this thread end.
    process.on('exit', () => this.table.noteDeath());
  }

  compile(desc: PipelineDesc): CompileResult {
    try {
      return { pipeline: createPipeline(this.shared, desc) };
    } catch (error) {
      return { error: toPortable(error, `pipeline "${desc.name}"`, 'SHADER_FAILED') };
    }
  }

  check({ desc, depth }: { desc: PipelineDesc; depth: CheckDepth }): CheckResult {
    try {
      checkPipeline(this.shared, desc, depth);
      return {};
    } catch (error) {
      return { error: toPortable(error, `pipeline "${desc.name}"`, 'SHADER_FAILED') };
    }
  }

  async runFrames(first: FrameTask): Promise<FrameTaskResult> {
    const { workerIndex } = first;
    // A scene's first frame may compile hundreds of pipelines in one job, which is slow but not stuck.
    onPipelineProgress(() => this.watch.renew(workerIndex));
    // Discard earlier broadcasts, which were meant for other workers.
    this.latestBroadcast();
    for (let message: PlanMessage = first; ; message = this.latestBroadcast() ?? message) {
      const { planBuffer, dictionary } = message;
      this.standby.relayCall(workerIndex);
      if (!this.reader.apply(dictionary)) return { worker: threadId };
      const plan = readPlan(this.reader, planBuffer);
      const values = new FrameValues(this.reader);
      for (let task = 0; task < plan.tasks.length; task++) {
        const { module, imports, essential } = plan.tasks[task].outline;
        // Loading a module can kill a worker, so its replacement skips those that the failed frame does not need.
        if (plan.tasks[task].chunks === 0 || !this.table.isDue(task, essential)) continue;
        if (module && !this.functions.has(module)) await this.load(module, workerIndex, task);
        if (imports && !this.functions.has(imports)) await this.load(imports, workerIndex, task);
      }
      this.recorder.beginFrame(plan);
      const error = this.runJobs(plan.tasks, values, workerIndex);
      // Errors, and what a job has printed, leave the thread only when its task ends.
      const mustReturn = this.table.failed || process.stdout.writableLength + process.stderr.writableLength > 0;
      if (!mustReturn && this.standby.waitForCall(workerIndex)) continue;
      // Run leftover promises and timers, watched until the app thread sees the task end. Skip them after a failure.
      this.watch.enter(workerIndex, LEFTOVERS);
      if (!this.table.failed) await setImmediate();
      return { worker: threadId, version: dictionary.version, error };
    }
  }

  private latestBroadcast(): PlanMessage | undefined {
    // Node takes a BroadcastChannel here, though its types do not say so.
    const received = receiveMessageOnPort(this.channel as unknown as MessagePort);
    return received && (this.latestBroadcast() ?? received.message);
  }

  private async load(url: string, workerIndex: number, task: number): Promise<void> {
    this.watch.enter(workerIndex, task);
    for (const each of [url, ...(this.fallbacks?.earlierModules(url) ?? [])])
      this.functions.set(each, await importJob(each));
    this.watch.leave(workerIndex);
  }

  private runJobs(tasks: readonly PlannedTask[], values: FrameValues, workerIndex: number): PortableError | undefined {
    const { table } = this;
    let firstError: PortableError | undefined;
    for (;;) {
      const epoch = table.epoch;
      let claimed = table.claim(tasks, workerIndex, false);
      if (claimed === ONLY_FILLER) {
        if (table.changesSoon(epoch, this.settings.spins * SHARE_OF_SPINS_BEFORE_FILLER)) continue;
        claimed = table.claim(tasks, workerIndex, true);
      }
      if (claimed === NOTHING_LEFT) return firstError;
      if (claimed === NOTHING_READY) {
        table.waitForChange(epoch, this.settings.spins);
        continue;
      }

      const task = tasks[claimed];
      let succeeded = table.isDue(claimed, task.outline.essential);
      if (!isVital(task.outline)) this.watch.enter(workerIndex, claimed);
      try {
        if (succeeded && this.fallbacks) this.runWatchedJob(this.fallbacks, task, values, workerIndex);
        else if (succeeded) this.runJob(task, values, workerIndex);
      } catch (error) {
        firstError ??= toPortable(error, describeTask(task), 'JOB_FAILED');
        succeeded = false;
        table.fail();
      }
      this.watch.leave(workerIndex);
      if (table.finish(tasks, workerIndex, succeeded) && table.isAwaited(claimed)) this.doorbell.ring();
    }
  }

  private runWatchedJob(fallbacks: Fallbacks, task: PlannedTask, values: FrameValues, workerIndex: number): void {
    try {
      this.runJob(task, values, workerIndex);
    } catch (error) {
      const { module, imports, params, paramsIndex } = task.outline;
      const code = { module, imports, params: paramsIndex === undefined ? params : values.at(paramsIndex) };
      const run = (earlier: JobCode) => this.runJob(task, values, workerIndex, earlier);
      if (!fallbacks.retry(code, toPortable(error, describeTask(task), 'JOB_FAILED'), run)) throw error;
    }
  }

  private runJob(task: PlannedTask, frameValues: FrameValues, workerIndex: number, code?: JobCode): void {
    const start = now();
    const { recorder } = this;
    const { paramsIndex, valuesIndex } = task.outline;
    const { module, imports, params } = code ?? task.outline;
    const job: JobContext<unknown> = {
      params: code || paramsIndex === undefined ? params : frameValues.at(paramsIndex),
      values: valuesIndex === undefined ? undefined : frameValues.at(valuesIndex),
      constants: recorder.bucket.constants,
      chunk: this.table.claimedChunk,
      chunks: task.chunks,
      stage: recorder.stage,
      imported: imports ? this.functions.get(imports) : undefined,
    };
    const run = (context: JobContext<unknown>) => {
      const result = module && this.functions.get(module)?.(context);
      if (!(result instanceof Promise)) return;
      result.catch(() => {});
      throw new TypeError('it returned a promise, and a job must finish before it returns');
    };
    const list = task.pass ? recorder.record(task, task.pass, job, run) : 0;
    if (!task.pass) run(job);
    const draws = list && recorder.encoder.draws;
    this.table.report(task.firstJob + job.chunk, { thread: threadId, workerIndex, list, draws, start, end: now() });
  }
}
