import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { FrameplanError, fromPortable } from '../../common/errors.js';
import { Doorbell } from '../../gpu/doorbell.js';
import type { PlanWriter } from '../../jobs/plan-codec.js';
import type { PlanMessage } from '../plan/frame-plan.js';
import type { SharedState } from '../plan/shared-state.js';
import type { CompletedFrame } from '../submit/reclaimer.js';
import type { LogEntry } from '../submit/submit-log.js';
import type { SubmitEvent } from '../submit/submit-loop.js';
import type { SubmitOutcome } from '../submit/submitter.js';

export interface SubmitListener {
  logged(entries: LogEntry[]): void;
  submitted(outcome: SubmitOutcome): void;
  completed(frame: CompletedFrame): void;
  /** Nothing more will be submitted or reclaimed. */
  failed(error: FrameplanError): void;
}

/** The app thread's end of the submit thread. */
export class SubmitThread {
  readonly ready: Promise<unknown>;
  private readonly worker: Worker;
  private readonly doorbell: Doorbell;
  private dictionaryVersion = 0;
  private framesInFlight = 0;
  private stopping = false;

  constructor(
    shared: SharedState,
    private readonly listener: SubmitListener,
  ) {
    this.doorbell = new Doorbell(shared.doorbell);
    this.worker = new Worker(new URL('../../../workers/submit-thread.js', import.meta.url), {
      workerData: shared,
      name: 'submit',
      execArgv: [],
    });
    this.ready = once(this.worker, 'message');
    this.worker.on('message', (event: SubmitEvent) => this.receive(event));
    this.worker.on('error', (cause) => this.died(`failed: ${cause.message}`, cause));
    this.worker.on('exit', () => this.died('exited'));
  }

  send(number: number, tape: Float64Array, writer: PlanWriter): void {
    const dictionary = writer.updateFor(this.dictionaryVersion, number);
    this.dictionaryVersion = dictionary.version;
    if (this.framesInFlight++ === 0) this.worker.ref();
    this.worker.postMessage({ tape, dictionary } satisfies PlanMessage);
    this.doorbell.ring();
  }

  async stop(): Promise<void> {
    this.stopping = true;
    await this.worker.terminate();
  }

  private receive(event: SubmitEvent): void {
    if (event.type === 'completed') this.framesInFlight--;
    if (event.type === 'fatal') this.framesInFlight = 0;
    // An idle engine does not hold the process open.
    if (this.framesInFlight === 0 && !this.stopping) this.worker.unref();
    if (event.type === 'logged') this.listener.logged(event.entries);
    if (event.type === 'submitted') this.listener.submitted(event);
    if (event.type === 'completed') this.listener.completed(event);
    if (event.type === 'fatal') this.listener.failed(fromPortable(event.error));
  }

  private died(how: string, cause?: Error): void {
    if (this.stopping) return;
    const remedy = 'Dispose of the engine and create a new one.';
    this.listener.failed(new FrameplanError('THREAD_DIED', `the submit thread ${how}`, { cause, remedy }));
  }
}
