import { fromPortable } from '../../common/errors.js';
import { writeBuffer } from '../../gpu/resources.js';
import { now } from '../../jobs/clock.js';
import { JobTable } from '../../jobs/job-table.js';
import type { PlanWriter } from '../../jobs/plan-codec.js';
import { BucketClaims } from '../plan/bucket.js';
import { type FrameFigures, type FrameReport, reportJobs } from '../plan/frame-report.js';
import type { SharedState } from '../plan/shared-state.js';
import type { FrameListener } from './frame-listener.js';
import type { FramePool } from './frame-pool.js';
import type { PendingFrame } from './pending-frame.js';
import type { SubmitThread } from './submit-thread.js';

export interface RecordedFrame {
  error: Error | undefined;
  recording: Omit<FrameReport, 'gpuMs' | 'passMs' | keyof FrameFigures>;
}

/** Hands one frozen frame at a time to the pool and the submit thread. */
export class Dispatcher {
  private readonly table: JobTable;
  private readonly claims: BucketClaims;
  private tape = new Float64Array(new SharedArrayBuffer(0));

  constructor(
    private readonly shared: SharedState,
    private readonly submitThread: SubmitThread,
    private readonly writer: PlanWriter,
    private readonly listener?: FrameListener,
  ) {
    this.table = new JobTable(shared.jobs);
    this.claims = new BucketClaims(shared.claims);
  }

  /** The frame's bucket is free. Resolves when its jobs have ended and its last batch has been submitted. */
  async record(frame: PendingFrame, pool: FramePool): Promise<RecordedFrame> {
    const { builder, plan, tape } = frame.frozen;
    const { table, claims } = this;
    const start = now();
    if (tape.length > this.tape.length) this.tape = new Float64Array(new SharedArrayBuffer(tape.byteLength * 2));
    this.tape.set(tape);
    table.reset(plan.tasks);
    claims.reset();
    if (frame.frozen.error) table.fail();
    const jobs = pool.run(plan, this.tape, this.writer);
    // While the workers wake. Only the GPU reads them, and nothing is submitted before `send`.
    for (const { offset, bytes } of builder.constantBlocks) writeBuffer(builder.constantBuffer, offset, bytes);
    this.submitThread.send(plan.number, this.tape, this.writer);
    const dispatch = { start, end: now() };
    const appThreadMs = frame.freezeEnd - frame.freezeStart + dispatch.end - start;

    const [jobError, submitted] = await Promise.all([jobs, frame.submitted.promise]).finally(() =>
      this.listener?.recorded({
        frame,
        dispatch,
        table,
        overflowBytes: claims.overflowBytes,
        fences: this.shared.fences,
      }),
    );
    const error = frame.frozen.error ?? jobError ?? (submitted.error && fromPortable(submitted.error));
    const unsent = new Set(submitted.unsent);
    if (error) for (const task of plan.tasks.keys()) if (table.isDamaged(task)) unsent.add(task);
    for (const action of builder.whenRecorded) action(unsent, error !== undefined);

    const slotWaitMs = start - frame.freezeEnd;
    const recording = {
      cpuMs: submitted.at - frame.freezeStart - slotWaitMs,
      slotWaitMs,
      appThreadMs,
      uploadedBytes: claims.uploadedBytes,
      overflowBytes: claims.overflowBytes,
      ...reportJobs(builder.tasks, table, pool.threadIds),
    };
    return { error, recording };
  }
}
