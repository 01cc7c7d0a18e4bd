// What runs on the submit thread.
import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { type PortableError, toPortable } from '../../common/errors.js';
import { Doorbell } from '../../gpu/doorbell.js';
import { Queues } from '../../gpu/queues.js';
import { PlanReader } from '../../jobs/plan-codec.js';
import type { FramePlan, PlanMessage } from '../plan/frame-plan.js';
import type { SubmitState } from '../plan/instruments.js';
import { readPlan } from '../plan/plan-tape.js';
import { type CompletedFrame, Reclaimer } from './reclaimer.js';
import { type LogEntry, SubmitLog } from './submit-log.js';
import { type SubmitOutcome, Submitter } from './submitter.js';

export type SubmitEvent =
  | { type: 'ready' }
  | { type: 'logged'; entries: LogEntry[] }
  | ({ type: 'submitted' } & SubmitOutcome)
  | ({ type: 'completed' } & CompletedFrame)
  | { type: 'fatal'; error: PortableError };

/** A thread inside a native call cannot be terminated, so it comes up this often when nothing rings. */
const LONGEST_SLEEP_MS = 100;

export function runSubmitThread(shared: SubmitState, port: MessagePort): void {
  const queues = new Queues(shared.device);
  const doorbell = new Doorbell(shared.doorbell);
  const log = shared.keepsLog ? new SubmitLog(shared) : undefined;
  const submitter = new Submitter(shared, queues, log);
  const reclaimer = new (shared.seams?.Reclaimer ?? Reclaimer)(shared, queues, doorbell);
  const reader = new PlanReader();

  function post(event: SubmitEvent): void {
    const entries = log?.take();
    if (entries?.length) port.postMessage({ type: 'logged', entries } satisfies SubmitEvent);
    port.postMessage(event);
  }

  function read(message: PlanMessage | undefined): FramePlan | undefined {
    if (!message) return undefined;
    reader.apply(message.dictionary);
    const plan = readPlan(reader, message.tape);
    shared.monitor?.enterFrame(plan);
    return plan;
  }

  /** Returns when no frame is in flight, so an idle thread sleeps in its event loop. */
  function serve(first: PlanMessage): void {
    let recording = read(first);
    for (;;) {
      recording ??= read(receiveMessageOnPort(port)?.message);
      const outcome = recording && submitter.advance(recording);
      if (recording && outcome) {
        shared.monitor?.leaveFrame();
        reclaimer.hold(recording, outcome.unsent);
        recording = undefined;
        post({ type: 'submitted', ...outcome });
        // Present may block until the display is ready, and meanwhile the next frame can be recorded.
        submitter.presenter.presentWhatIsDue();
      }
      const endReclaim = log?.beginReclaim();
      const completed = reclaimer.reclaim();
      endReclaim?.(completed);
      for (const frame of completed) post({ type: 'completed', ...frame });
      if (!recording && reclaimer.isIdle) return;
      doorbell.wait(LONGEST_SLEEP_MS);
    }
  }

  port.on('message', (message: PlanMessage) => {
    try {
      serve(message);
    } catch (error) {
      post({ type: 'fatal', error: toPortable(error, 'the submit thread', 'THREAD_DIED') });
      // A frame that is already on its way must not be submitted after half of this one.
      port.close();
      port.removeAllListeners('message');
    }
  });
  post({ type: 'ready' });
}
