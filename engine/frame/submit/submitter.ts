// Submit thread: sends the batches of the frame that is being recorded.
import { FrameplanError, type PortableError, toPortable } from '../../common/errors.js';
import type { Handle } from '../../gpu/addon.js';
import { CommandEncoder } from '../../gpu/command-encoder.js';
import type { Queues } from '../../gpu/queues.js';
import { now } from '../../jobs/clock.js';
import { JobTable } from '../../jobs/job-table.js';
import type { FramePlan, PlannedBatch } from '../plan/frame-plan.js';
import type { SharedState } from '../plan/shared-state.js';
import { SlotAllocators } from '../plan/slot-allocators.js';
import { Presenter } from './presenter.js';
import type { SubmitLog } from './submit-log.js';

export interface SubmitOutcome {
  /** When the frame's last submit returned. */
  at: number;
  /** Passes of which only the barriers were sent. */
  unsent: number[];
  error?: PortableError;
}

export class Submitter {
  readonly presenter: Presenter;
  private readonly table: JobTable;
  private readonly allocators: SlotAllocators;
  private readonly encoder = new CommandEncoder({ nextTable: () => 0 });
  private nextBatch = 0;
  private outcome: SubmitOutcome = { at: 0, unsent: [] };

  constructor(
    private readonly shared: SharedState,
    private readonly queues: Queues,
    private readonly log?: SubmitLog,
  ) {
    this.presenter = new Presenter(queues, log);
    this.table = new JobTable(shared.jobs);
    this.allocators = new SlotAllocators(shared.device, 'submit thread');
  }

  /** Sends each batch that is ready, in plan order. Returns the outcome once the frame's last job has ended. */
  advance(plan: FramePlan): SubmitOutcome | undefined {
    for (; this.nextBatch < plan.batches.length; this.nextBatch++) {
      const batch = plan.batches[this.nextBatch];
      if (!this.table.areFinished(plan.tasks, batch.tasks)) return undefined;
      this.presenter.presentWhatIsDue();
      const endCall = this.log?.begin('submit', plan.number);
      this.send(plan, batch);
      endCall?.();
      this.outcome.at = now();
    }
    if (!this.table.areFinished(plan.tasks, [...plan.tasks.keys()])) return undefined;

    if (this.table.failed) this.presenter.cancel();
    const outcome = { ...this.outcome, at: this.outcome.at || now() };
    this.nextBatch = 0;
    this.outcome = { at: 0, unsent: [] };
    return outcome;
  }

  private send(plan: FramePlan, batch: PlannedBatch): void {
    const { failed } = this.table;
    try {
      this.submit(plan, batch, (task) => !this.table.isDamaged(task) && (!failed || plan.tasks[task].essential));
    } catch (error) {
      // The addon refuses a batch whole, as when a list's worker has died. Anything else is the device's failure.
      if (!(error instanceof FrameplanError) || error.code !== 'STALE_HANDLE') throw error;
      this.outcome.error ??= toPortable(error, `frame ${plan.number}`, error.code);
      this.table.fail();
      this.submit(plan, batch, () => false);
    }
  }

  /** An abandoned pass still leaves its resources in their planned states, and its batch still signals. */
  private submit(
    plan: FramePlan,
    { queue, waits, tasks, signal }: PlannedBatch,
    isSent: (task: number) => boolean,
  ): void {
    const lists: Handle<'list'>[] = [];
    const unsent = tasks.filter((task) => !isSent(task));
    for (const task of tasks) {
      const { name, chunks, firstJob, pass } = plan.tasks[task];
      if (unsent.includes(task)) {
        const allocator = this.allocators.for(plan.number, plan.slot, queue);
        lists.push(
          allocator.record(`abandoned ${name}`, this.encoder, (commands) => commands.barriers(pass?.barriers ?? [])),
        );
      } else {
        for (let chunk = 0; chunk < chunks; chunk++) lists.push(this.table.listOf(firstJob + chunk) as Handle<'list'>);
      }
    }
    const end = { fence: this.shared.fences[queue], value: signal };
    const { presentation } = plan;
    const presents = presentation && tasks.includes(presentation.task) && !unsent.includes(presentation.task);
    this.queues.submit(queue, { waits, lists, signals: presents ? [] : [end] });
    if (presents) this.presenter.due = { ...presentation, frame: plan.number, end };
    this.outcome.unsent.push(...unsent);
  }
}
