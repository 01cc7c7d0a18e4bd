import type { Device } from '../../gpu/device.js';
import { pinIfItRecurs } from '../../gpu/pin.js';
import { writeBuffer } from '../../gpu/resources.js';
import type { Batch } from '../../graph/schedule.js';
import { JobTable } from '../../jobs/job-table.js';
import { PlanWriter } from '../../jobs/plan-codec.js';
import { type Bucket, Stage } from '../plan/bucket.js';
import { isVital } from '../plan/frame-plan.js';
import { writeFrame } from '../plan/plan-encoding.js';
import type { FrameOutline, Schedule } from '../plan/plan-outline.js';
import type { SharedState } from '../plan/shared-state.js';
import type { FramePool } from './frame-pool.js';
import type { ScheduledPass } from './frame-scheduler.js';
import { FrameScheduler } from './frame-scheduler.js';
import type { TransientTargets } from './memory/transient-targets.js';
import type { FrozenWork, PendingFrame, RecordingOutcome } from './pending-frame.js';
import type { Plan } from './plan.js';
import type { PlanBinding } from './plan-binding.js';
import { bindPlan } from './plan-binding.js';
import { PlanBuilder } from './plan-builder.js';
import { Prologue } from './prologue.js';
import type { SubmitThread } from './submit-thread.js';

/** Fault injection points on the app thread. */
export interface DispatchFaults {
  addToPrologue?(prologue: Prologue, device: Device, frame: PendingFrame): void;
  editSchedule?(batches: Batch<ScheduledPass>[]): void;
}

/** A frame's plan, with the GPU memory that it has taken. */
export interface AcquiredWork {
  plan: Plan<unknown>;
  inputs: unknown;
  binding: PlanBinding;
}

/** For a frame that has only a prologue. */
const NO_WORK: FrozenWork<unknown> = { plan: new PlanBuilder(1).compile(), acquire() {} };
const NO_SCHEDULE: Schedule = { batches: [], barriers: [], handOvers: [] };

/** Returns how many jobs it adds. */
function appendPrologue(prologue: Prologue, frame: FrameOutline, values: unknown[]): number {
  const once = prologue.compile();
  const { chunks, resources } = frame.binding;
  frame.prologue = { tasks: once.outline.tasks, bindlessUses: prologue.bindlessUses };
  frame.binding = {
    ...frame.binding,
    chunks: [...chunks, ...once.chunks],
    resources: [...resources, ...once.resources],
  };
  for (const resolve of once.values) values.push(resolve(undefined));
  return once.chunks.reduce((sum, count) => sum + count, 0);
}

/** Hands one frozen frame at a time to the pool and the submit thread. */
export class Dispatcher {
  private readonly writer = new PlanWriter();
  private readonly table: JobTable;
  private readonly scheduler: FrameScheduler;
  /** The job count of the frame that was last written. */
  private jobs = 0;

  constructor(
    private readonly device: Device,
    shared: SharedState,
    private readonly transients: TransientTargets,
    private readonly submitThread: SubmitThread,
    private readonly faults: DispatchFaults,
  ) {
    this.table = new JobTable(shared.jobs);
    this.scheduler = new FrameScheduler(faults.editSchedule);
  }

  /** The step of preparing that can fail. It only takes memory, so it can be retried. */
  acquire(frame: PendingFrame, bucket: Bucket, workers: number): AcquiredWork {
    const work = frame.work ?? NO_WORK;
    const { plan } = work;
    const inputs = work.acquire();
    const { bindings, bindingKey } = work;
    let binding = bindingKey && bindings?.get(bindingKey);
    if (binding?.outline.workers === workers) {
      for (let at = 0; at < binding.entries.length; at++) binding.entries[at].lastFrame = frame.number;
    } else {
      if (binding) bindings?.clear();
      binding = bindPlan(plan, inputs, bucket, workers, this.transients);
      if (bindingKey) bindings?.add(bindingKey, binding);
    }
    frame.layout = binding.layout;
    return { plan, inputs, binding };
  }

  /** Gives the frame its barriers and fence values, and writes it to the plan buffer. */
  write(frame: PendingFrame, bucket: Bucket, { plan, inputs, binding }: AcquiredWork): FrameOutline {
    const { scheduler } = this;
    const { promised } = scheduler.history;
    const values: unknown[] = [];
    for (let at = 0; at < plan.values.length; at++) values.push(plan.values[at](inputs));
    const outline: FrameOutline = {
      number: frame.number,
      plan: plan.outline,
      prologue: undefined,
      binding: binding.outline,
      schedule: NO_SCHEDULE,
      fenceBase: { graphics: promised.graphics, compute: promised.compute, copy: promised.copy },
      settledTextures: frame.settledTextures,
    };
    const prologue = this.prologueOf(frame, plan);
    this.jobs = binding.jobs + (prologue ? appendPrologue(prologue, outline, values) : 0);

    // The bucket still has the fence points of its last frame, which will have completed when this one starts.
    const completed = bucket.fencePoints;
    const scheduleAnew = () =>
      pinIfItRecurs(scheduler.schedule(plan, prologue, outline, binding.layout.aliasedSlots, completed));
    const tracked = (prologue ? undefined : binding.tracked) ?? scheduler.track(plan, prologue, outline);
    if (!prologue) binding.tracked = tracked;
    // Many a prologue never comes again, and keeping its schedule would push out one that does.
    outline.schedule =
      prologue && tracked.isNew
        ? scheduleAnew()
        : plan.schedules.get(scheduler.history, tracked, completed, scheduleAnew);
    bucket.fencePoints = { graphics: promised.graphics, compute: promised.compute, copy: promised.copy };
    writeFrame(this.writer, outline, values);
    return outline;
  }

  /** Signals the submit thread before the workers, so that it has the frame when a job rings its doorbell. */
  start(frame: PendingFrame, outline: FrameOutline, bucket: Bucket, pool: FramePool): void {
    const handOvers = outline.schedule.handOvers.length;
    if (frame.constantBlocks)
      for (const { offset, bytes } of frame.constantBlocks) writeBuffer(bucket.constants, offset, bytes);
    bucket.retired = frame.retired;
    bucket.stage = Stage.started;
    this.table.reset(outline.binding.chunks.length + handOvers, this.jobs + handOvers);
    if (frame.error) this.table.fail();
    this.submitThread.send(this.writer, this.jobs > 0);
    pool.start(outline, this.writer);
  }

  /** For a frame that has failed, after its last job. */
  failureOf({ unsent = [] }: PendingFrame): RecordingOutcome {
    return { failed: true, wasSent: (task) => !unsent.includes(task) && !this.table.isDamaged(task) };
  }

  /** For a frame that has failed, after its last job. */
  hasLostEdits({ outline }: PendingFrame): boolean {
    return (outline as FrameOutline).plan.tasks.some((task, at) => isVital(task) && this.table.isDamaged(at));
  }

  private prologueOf(frame: PendingFrame, plan: Plan<never>): Prologue | undefined {
    let prologue: Prologue | undefined;
    const getPrologue = () => {
      prologue ??= new Prologue(frame.workers, plan);
      return prologue;
    };
    for (let at = 0; at < frame.hooks.length; at++) frame.hooks[at].prepared?.(getPrologue, frame.error !== undefined);
    this.faults.addToPrologue?.(getPrologue(), this.device, frame);
    return prologue;
  }
}
