// What runs on the submit thread.

import { toPortable } from '../../common/errors.js';
import { Doorbell } from '../../gpu/doorbell.js';
import { Queues } from '../../gpu/queues.js';
import type { MailboxEnd } from '../../jobs/mailbox.js';
import { Mailbox } from '../../jobs/mailbox.js';
import { PlanReader } from '../../jobs/plan-codec.js';
import { Bucket } from '../plan/bucket.js';
import type { FramePlan } from '../plan/frame-plan.js';
import type { SubmitMonitor } from '../plan/monitors.js';
import type { PlanMessage } from '../plan/plan-encoding.js';
import { readPlan } from '../plan/plan-encoding.js';
import type { SharedState } from '../plan/shared-state.js';
import type { SubmitEvent } from '../plan/submit-events.js';
import { reportPasses } from './frame-figures.js';
import { Reclaimer } from './reclaimer.js';
import { SubmitLog } from './submit-log.js';
import { Submitter } from './submitter.js';

export interface SubmitState extends SharedState {
  monitor?: SubmitMonitor;
  /** In place of the real one, to inject a fault. */
  Reclaimer?: typeof Reclaimer;
}

/** A thread inside a native call cannot be terminated, so it comes up this often when nothing rings. */
const LONGEST_SLEEP_MS = 100;

export class SubmitLoop {
  /** Each signal is a frame in the plan buffer. */
  private readonly frames: Mailbox<PlanMessage>;
  private readonly events: Mailbox<SubmitEvent>;
  private readonly doorbell: Doorbell;
  private readonly log: SubmitLog | undefined;
  private readonly submitter: Submitter;
  private readonly reclaimer: Reclaimer;
  private readonly reader = new PlanReader();
  private planBuffer: Float64Array = new Float64Array(0);

  constructor(
    private readonly shared: SubmitState,
    ends: Record<'frames' | 'events', MailboxEnd>,
  ) {
    const queues = new Queues(shared.device);
    const buckets = shared.buckets.map((memory) => new Bucket(memory, 'submit thread'));
    this.frames = new Mailbox(ends.frames);
    this.events = new Mailbox(ends.events);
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
      this.post({ type: 'fatal', error: toPortable(error, 'the submit thread', 'THREAD_DIED') });
    }
    for (;;) {
      this.frames.takeSignal();
      this.frames.wait();
    }
  }

  private turn(): void {
    const { submitter, reclaimer } = this;
    if (!submitter.plan && this.frames.takeSignal()) submitter.begin(this.readFrame());
    const { plan } = submitter;
    const submitted = submitter.advance();
    if (plan && submitted) {
      this.shared.monitor?.leaveFrame();
      reclaimer.hold(plan, submitted.unsent);
      this.post(submitted);
      // Present may block until the display is ready, and meanwhile the next frame can be recorded.
      submitter.presenter.presentWhatIsDue();
    }

    const endReclaim = this.log?.beginReclaim();
    const completed = reclaimer.reclaim();
    endReclaim?.(completed.map((frame) => frame.plan));
    for (const { plan, gpuTimes } of completed)
      this.post({ type: 'completed', figures: reportPasses(plan, gpuTimes), gpuTimes: this.log && gpuTimes });

    if (!submitter.plan && reclaimer.isIdle) this.frames.wait();
    else this.doorbell.wait(LONGEST_SLEEP_MS);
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

  private post(event: SubmitEvent): void {
    const entries = this.log?.take();
    if (entries?.length) this.events.post({ type: 'logged', entries });
    this.events.post(event);
    this.events.signal();
  }
}
