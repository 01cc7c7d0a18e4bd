import type { Device } from '../../gpu/device.js';
import type { GpuResource } from '../../gpu/resources.js';
import { writeBuffer } from '../../gpu/resources.js';
import type { Batch } from '../../graph/schedule.js';
import { JobTable } from '../../jobs/job-table.js';
import { PlanWriter } from '../../jobs/plan-codec.js';
import type { Bucket } from '../plan/bucket.js';
import { writeFrame } from '../plan/plan-encoding.js';
import type { FrameOutline, Schedule } from '../plan/plan-outline.js';
import type { SharedState } from '../plan/shared-state.js';
import type { FramePool } from './frame-pool.js';
import type { ScheduledPass } from './frame-scheduler.js';
import { FrameScheduler } from './frame-scheduler.js';
import type { PendingFrame, RecordingOutcome } from './pending-frame.js';
import type { Plan } from './plan.js';
import { PlanBuilder } from './plan-builder.js';
import { Prologue } from './prologue.js';
import type { SubmitThread } from './submit-thread.js';
import type { TransientTargets } from './transient-targets.js';

/** Where a fault can be put in on the app thread. */
export interface DispatchFaults {
  addToPrologue?(prologue: Prologue, device: Device, frame: PendingFrame): void;
  editSchedule?(batches: Batch<ScheduledPass>[]): void;
}

/** A frame's plan, with the GPU memory that it has taken. */
export interface AcquiredWork {
  plan: Plan<unknown>;
  inputs: unknown;
  resources: (GpuResource | undefined)[];
  aliasedSlots: readonly number[];
}

const EMPTY_PLAN = new PlanBuilder<unknown>(1).compile();
const noWork = (): AcquiredWork => ({ plan: EMPTY_PLAN, inputs: undefined, resources: [], aliasedSlots: [] });
const NO_SCHEDULE: Schedule = { batches: [], barriers: [], handOvers: 0 };

/** Hands one frozen frame at a time to the pool and the submit thread. */
export class Dispatcher {
  private readonly writer = new PlanWriter();
  private readonly table: JobTable;
  private readonly scheduler: FrameScheduler;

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

  /** The half that can fail. It only takes memory, so it can be tried again. */
  acquire({ work, report }: PendingFrame, bucket: Bucket): AcquiredWork | undefined {
    if (!work) return undefined;
    const { plan } = work;
    const inputs = work.acquire();
    const resources = plan.resources.slice();
    if (plan.constantsSlot !== undefined) resources[plan.constantsSlot] = bucket.constants;
    for (const { slot, resolve } of plan.imports) resources[slot] = resolve(inputs);
    const { aliasedSlots, bytes, savedBytes } = this.transients.acquire(plan, resources);
    report.transientBytes = bytes;
    report.transientSavedBytes = savedBytes;
    return { plan, inputs, resources, aliasedSlots };
  }

  /** Fills in the plan, and writes the frame to the plan buffer. With no work, the frame is its prologue alone. */
  write(frame: PendingFrame, bucket: Bucket, work: AcquiredWork | undefined, workers: number): FrameOutline {
    const { plan, inputs, resources, aliasedSlots } = work ?? noWork();
    const chunks = plan.chunks.slice();
    for (const { task, chunksIn } of plan.variableChunks) chunks[task] = chunksIn(inputs);
    const values = plan.values.map((resolve) => resolve(inputs));

    const prologue = this.prologueOf(frame, plan);
    const once = prologue?.compile();
    if (once) {
      chunks.push(...once.chunks);
      for (const resource of once.resources) resources.push(resource);
      for (const resolve of once.values) values.push(resolve(undefined));
    }

    const { promised } = this.scheduler.history;
    const outline: FrameOutline = {
      number: frame.number,
      slot: bucket.slot,
      workers,
      plan: plan.outline,
      prologue: once?.outline.tasks ?? [],
      bindlessUses: prologue?.bindlessUses,
      settledTextures: frame.settledTextures,
      chunks,
      resources,
      schedule: NO_SCHEDULE,
      fenceBase: { graphics: promised.graphics, compute: promised.compute, copy: promised.copy },
      presentation: plan.presentation?.(inputs),
    };
    // The bucket still has the fence points of its last frame, which has completed.
    outline.schedule = this.scheduler.schedule(plan, prologue, outline, aliasedSlots, bucket.fencePoints);
    bucket.fencePoints = { graphics: promised.graphics, compute: promised.compute, copy: promised.copy };
    bucket.retired = frame.retired;
    writeFrame(this.writer, outline, values);
    return outline;
  }

  /** The submit thread hears first, so that it knows of the frame by the time a job rings its doorbell. */
  start(frame: PendingFrame, outline: FrameOutline, bucket: Bucket, pool: FramePool): void {
    const { chunks, schedule } = outline;
    for (const { offset, bytes } of frame.constantBlocks) writeBuffer(bucket.constants, offset, bytes);
    let jobs = schedule.handOvers;
    for (const count of chunks) jobs += count;
    this.table.reset(chunks.length + schedule.handOvers, jobs);
    if (frame.error) this.table.fail();
    this.submitThread.send(this.writer, jobs > 0);
    pool.start(outline, this.writer);
  }

  /** After the frame's last job. */
  outcomeOf({ error }: PendingFrame, unsent: readonly number[]): RecordingOutcome {
    return { failed: error !== undefined, wasSent: (task) => !unsent.includes(task) && !this.table.isDamaged(task) };
  }

  private prologueOf(frame: PendingFrame, plan: Plan<never>): Prologue | undefined {
    let prologue: Prologue | undefined;
    const getPrologue = () => {
      prologue ??= new Prologue(frame.workers, plan);
      return prologue;
    };
    for (const hooks of frame.hooks) hooks.dispatched?.(getPrologue, frame.error !== undefined);
    this.faults.addToPrologue?.(getPrologue(), this.device, frame);
    return prologue;
  }
}
