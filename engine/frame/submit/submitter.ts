// Submit thread: sends the batches of the frame that is being recorded.

import type { PortableError } from '../../common/errors.js';
import { FrameplanError, toPortable } from '../../common/errors.js';
import type { Handle } from '../../gpu/addon.js';
import { CommandEncoder } from '../../gpu/command-encoder.js';
import type { Queues } from '../../gpu/queues.js';
import { now } from '../../jobs/clock.js';
import { JobTable } from '../../jobs/job-table.js';
import type { Bucket } from '../plan/bucket.js';
import type { FramePlan } from '../plan/frame-plan.js';
import type { BatchOutline } from '../plan/plan-outline.js';
import type { JobFigures } from '../plan/report-encoding.js';
import type { SharedState } from '../plan/shared-state.js';
import { reportJobs } from './frame-figures.js';
import { Presenter } from './presenter.js';
import type { SubmitLog } from './submit-log.js';

/** A frame whose last job has ended, and whose last batch has gone to its queue. */
export interface SubmittedFrame {
  plan: FramePlan;
  /** Passes of which only the barriers were sent. */
  unsent: number[];
  error: PortableError | undefined;
  /** Call it before the bucket is released. It is put off because the next frame is waiting to start. */
  sumUp(): JobFigures;
}

export class Submitter {
  readonly presenter: Presenter;
  /** The frame that is being recorded. */
  plan: FramePlan | undefined;
  private readonly table: JobTable;
  private readonly encoder = new CommandEncoder({ nextTable: () => 0 });
  private batches: BatchOutline[] = [];
  private nextBatch = 0;
  private constantWriters: number[] = [];
  private lastSubmitAt: number | undefined;
  private unsent: number[] = [];
  private error: PortableError | undefined;

  constructor(
    private readonly shared: SharedState,
    private readonly buckets: readonly Bucket[],
    private readonly queues: Queues,
    private readonly log?: SubmitLog,
  ) {
    this.presenter = new Presenter(queues, log);
    this.table = new JobTable(shared.jobs);
  }

  begin(plan: FramePlan): void {
    this.plan = plan;
    this.batches = plan.batches();
    this.nextBatch = 0;
    this.constantWriters = plan.tasks.flatMap(({ outline }, task) => (outline.writesConstants ? task : []));
    this.lastSubmitAt = this.error = undefined;
    this.unsent = [];
  }

  /** Sends each batch that is ready, in plan order. Returns the outcome once the frame's last job has ended. */
  advance(): SubmittedFrame | undefined {
    const { plan, table } = this;
    if (!plan || !table.finishedOrAwait(plan.tasks, this.constantWriters)) return undefined;
    for (; this.nextBatch < this.batches.length; this.nextBatch++) {
      const batch = this.batches[this.nextBatch];
      if (!table.finishedOrAwait(plan.tasks, batch.tasks)) return undefined;
      this.presenter.presentWhatIsDue();
      const endCall = this.log?.begin('submit', plan.number);
      this.send(plan, batch);
      endCall?.();
      this.lastSubmitAt = now();
    }
    if (!table.finishedOrAwait(plan.tasks, [...plan.tasks.keys()])) return undefined;

    if (table.failed) this.presenter.cancel();
    this.plan = undefined;
    const { lastSubmitAt: at = now(), unsent, error } = this;
    const resultOf = table.keepResults(plan.tasks.reduce((jobs, { chunks }) => jobs + chunks, 0));
    return { plan, unsent, error, sumUp: () => reportJobs(plan, resultOf, this.buckets[plan.slot], at) };
  }

  private send(plan: FramePlan, batch: BatchOutline): void {
    const { failed } = this.table;
    const isSent = (task: number) => !this.table.isDamaged(task) && (!failed || plan.tasks[task].outline.essential);
    try {
      this.submit(plan, batch, isSent);
    } catch (error) {
      // The addon rejects a whole batch with a stale list, as after a worker dies. Other errors are device failures.
      if (!(error instanceof FrameplanError) || error.code !== 'STALE_HANDLE') throw error;
      this.error ??= toPortable(error, `frame ${plan.number}`, error.code);
      this.table.fail();
      this.submit(plan, batch, () => false);
    }
  }

  /** An abandoned pass still leaves its resources in their planned states, and its batch still signals. */
  private submit(plan: FramePlan, batch: BatchOutline, isSent: (task: number) => boolean): void {
    const { queue, tasks } = batch;
    const { fences } = this.shared;
    const lists: Handle<'list'>[] = [];
    const unsent = tasks.filter((task) => !isSent(task));
    for (const task of tasks) {
      const { name, chunks, firstJob, pass } = plan.tasks[task];
      if (unsent.includes(task)) {
        const allocator = this.buckets[plan.slot].allocatorFor(plan.number, queue);
        lists.push(
          allocator.record(`abandoned ${name}`, this.encoder, (commands) => commands.barriers(pass?.barriers ?? [])),
        );
      } else {
        for (let job = firstJob; job < firstJob + chunks; job++) lists.push(this.table.listOf(job) as Handle<'list'>);
      }
    }
    const waits = batch.waits.map((wait) => ({ fence: fences[wait.queue], value: wait.value }));
    const end = { fence: fences[queue], value: batch.signal };
    const { presentation } = plan.outline.binding;
    const presents = presentation && tasks.includes(presentation.task) && !unsent.includes(presentation.task);
    this.queues.submit(queue, { waits, lists, signals: presents ? [] : [end] });
    if (presents) this.presenter.due = { ...presentation, frame: plan.number, end };
    this.unsent.push(...unsent);
  }
}
