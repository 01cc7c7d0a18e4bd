import type { JobTable } from '../../jobs/job-table.js';
import type { FramePlan } from '../plan/frame-plan.js';
import type { LogEntry } from '../plan/submit-messages.js';

export interface Recording {
  plan: FramePlan;
  freeze: { start: number; end: number };
  /** When the frame took its GPU memory and was written to the plan buffer. */
  prepare: { start: number; end: number };
  /** When the app thread handed the plan to the pool and the submit thread. */
  dispatch: { start: number; end: number };
  /** Holds the frame's job times until the listener returns. */
  table: JobTable;
}

/** Receives frame events on the app thread, in frame order. Without a listener, nothing is logged. */
export interface FrameListener {
  /** The submit thread's log. Entries arrive before the `recorded` and `completed` calls for their frame. */
  logged(entries: readonly LogEntry[]): void;
  /** The frame's jobs have ended, or the engine has stopped. */
  recorded(recording: Recording): void;
  /** The frame's fence points have completed. There are two times for each task, on its queue's clock. */
  completed(number: number, gpuTimes: Float64Array): void;
}
