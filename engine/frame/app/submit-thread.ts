import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { FrameplanError } from '../../common/errors.js';
import { Doorbell } from '../../gpu/doorbell.js';
import { createMailbox, Mailbox } from '../../jobs/mailbox.js';
import type { PlanWriter } from '../../jobs/plan-codec.js';
import type { PlanMessage } from '../plan/plan-encoding.js';
import type { SharedState } from '../plan/shared-state.js';
import type { SubmitMessage } from '../plan/submit-messages.js';

/** The app thread's end of the submit thread. */
export class SubmitThread {
  readonly ready: Promise<unknown>;
  /** The submit thread signals this after each change of a bucket's stage. */
  readonly messages: Mailbox<SubmitMessage>;
  isStopped = false;
  private readonly frames: Mailbox<PlanMessage>;
  private readonly worker: Worker;
  private readonly doorbell: Doorbell;
  /** The plan buffer and dictionary version that the submit thread has. */
  private known: { planBuffer?: Float64Array; version: number } = { version: 0 };

  constructor(shared: SharedState, onDeath: (error: FrameplanError) => void) {
    const [frames, messages] = [createMailbox(), createMailbox()];
    this.frames = new Mailbox(frames.sender);
    this.messages = new Mailbox(messages.receiver);
    this.doorbell = new Doorbell(shared.doorbell);
    this.worker = new Worker(new URL('../../../workers/submit-thread.js', import.meta.url), {
      workerData: { shared, mailboxes: { frames: frames.receiver, messages: messages.sender } },
      transferList: [frames.receiver.port, messages.sender.port],
      name: 'submit',
      execArgv: [],
    });
    this.ready = once(this.worker, 'message').then(() => this.holdProcess(false));
    const died = (how: string, cause?: Error) => {
      const remedy = 'Dispose of the engine and create a new one.';
      if (!this.isStopped) onDeath(new FrameplanError('THREAD_DIED', `the submit thread ${how}`, { cause, remedy }));
    };
    this.worker.on('error', (cause) => died(`failed: ${cause.message}`, cause));
    this.worker.on('exit', () => died('exited'));
  }

  /** Signals a new frame in the plan buffer. A steady frame needs no message, and its first job wakes the thread. */
  send(writer: PlanWriter, hasJobs: boolean): void {
    const { buffer: planBuffer, version } = writer;
    if (planBuffer !== this.known.planBuffer || version !== this.known.version) {
      this.frames.post({ planBuffer, dictionary: writer.updateFor(this.known.version) });
      this.known = { planBuffer, version };
    }
    this.frames.signal();
    if (!hasJobs) this.doorbell.ring();
  }

  /** An idle engine does not hold the process open. */
  holdProcess(isBusy: boolean): void {
    if (isBusy) this.worker.ref();
    else if (!this.isStopped) this.worker.unref();
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    // Ends the app thread's own wait for messages.
    this.messages.signal();
    await this.worker.terminate();
  }
}
