// What runs on the submit thread.

import { isDeepStrictEqual } from 'node:util';
import { toPortable } from '../../common/errors.js';
import { Doorbell } from '../../gpu/doorbell.js';
import { Queues } from '../../gpu/queues.js';
import type { MailboxEnd } from '../../jobs/mailbox.js';
import { Mailbox } from '../../jobs/mailbox.js';
import { PlanReader } from '../../jobs/plan-codec.js';
import { Bucket, Stage } from '../plan/bucket.js';
import type { FramePlan } from '../plan/frame-plan.js';
import type { SubmitMonitor } from '../plan/monitors.js';
import type { PlanMessage } from '../plan/plan-encoding.js';
import { readPlan } from '../plan/plan-encoding.js';
import type { FigureNames } from '../plan/report-encoding.js';
import { writeFigures } from '../plan/report-encoding.js';
import type { SharedState } from '../plan/shared-state.js';
import type { SubmitMessage } from '../plan/submit-messages.js';
import { reportGpu } from './frame-figures.js';
import type { ReclaimedFrame } from './reclaimer.js';
import { Reclaimer } from './reclaimer.js';
import { SubmitLog } from './submit-log.js';
import { Submitter } from './submitter.js';

export interface SubmitState extends SharedState {
  monitor?: SubmitMonitor;
  /** Replaces the real Reclaimer, to inject a fault. */
  Reclaimer?: typeof Reclaimer;
}

/** A thread inside a native call cannot be terminated, so the doorbell wait times out this often. */
const MAX_SLEEP_MS = 100;

export class SubmitLoop {
  /** Each signal is a frame in the plan buffer. */
  private readonly frames: Mailbox<PlanMessage>;
  private readonly messages: Mailbox<SubmitMessage>;
  private readonly buckets: Bucket[];
  private readonly doorbell: Doorbell;
  private readonly log: SubmitLog | undefined;
  private readonly submitter: Submitter;
  private readonly reclaimer: Reclaimer;
  private readonly reader = new PlanReader();
  private planBuffer: Float64Array = new Float64Array(0);
  /** The names of the last frame's statistics. */
  private names: FigureNames | undefined;

  constructor(
    private readonly shared: SubmitState,
    ends: Record<'frames' | 'messages', MailboxEnd>,
  ) {
    const queues = new Queues(shared.device);
    const buckets = shared.buckets.map((memory) => new Bucket(memory, 'submit thread'));
    this.buckets = buckets;
    this.frames = new Mailbox(ends.frames);
    this.messages = new Mailbox(ends.messages);
    this.doorbell = new Doorbell(shared.doorbell);
    this.log = shared.keepsLog ? new SubmitLog(shared) : undefined;
    this.submitter = new Submitter(shared, buckets, queues, this.log);
    this.reclaimer = new (shared.Reclaimer ?? Reclaimer)(shared, buckets, queues, this.doorbell);
  }

  /** After an error it submits nothing more, since no frame may follow half of another. It waits to be terminated. */
  run(): void {
    try {
      for (;;) this.turn();
    } catch (error) {
      this.postLog();
      this.messages.post({ type: 'fatal', error: toPortable(error, 'the submit thread', 'THREAD_DIED') });
      this.messages.signal();
    }
    for (;;) {
      this.frames.takeSignal();
      this.frames.wait();
    }
  }

  private turn(): void {
    const { submitter, reclaimer } = this;
    if (!submitter.plan && this.frames.takeSignal()) submitter.begin(this.readFrame());
    const submitted = submitter.advance();
    if (submitted) {
      const { plan, unsent, error } = submitted;
      this.shared.monitor?.leaveFrame();
      reclaimer.hold(submitted);
      this.log?.noteOverflow(this.buckets[plan.slot].overflowBytes);
      if (unsent.length > 0 || error) this.messages.post({ type: 'unsent', unsent, error });
      this.announce(this.buckets[plan.slot], Stage.submitted);
      // Present may block until the display is ready, and meanwhile the next frame can be recorded.
      submitter.presenter.presentWhatIsDue();
    }

    const endReclaim = this.log?.beginReclaim();
    const completed = reclaimer.reclaim();
    endReclaim?.(completed.map((frame) => frame.plan));
    for (const frame of completed) this.report(frame);

    if (!submitter.plan && reclaimer.isIdle) this.frames.wait();
    else this.doorbell.wait(MAX_SLEEP_MS);
  }

  private readFrame(): FramePlan {
    const message = this.frames.take();
    if (message) {
      this.planBuffer = message.planBuffer;
      this.reader.apply(message.dictionary);
    }
    const plan = readPlan(this.reader, this.planBuffer);
    this.shared.monitor?.enterFrame(plan);
    return plan;
  }

  private report({ plan, bucket, figures, gpuTimes }: ReclaimedFrame): void {
    const names = writeFigures(bucket.figures, figures, reportGpu(plan, gpuTimes));
    if (!isDeepStrictEqual(names, this.names)) this.messages.post({ type: 'names', frame: plan.number, names });
    this.names = names;
    if (this.log) this.messages.post({ type: 'gpuTimes', frame: plan.number, gpuTimes });
    this.announce(bucket, Stage.completed);
  }

  private announce(bucket: Bucket, stage: Stage): void {
    this.postLog();
    bucket.stage = stage;
    this.messages.signal();
  }

  private postLog(): void {
    const entries = this.log?.take();
    if (entries?.length) this.messages.post({ type: 'logged', entries });
  }
}
