import type { JobTable } from '../../jobs/job-table.js';
import type { FramePlan } from '../plan/frame-plan.js';
import type { LogEntry } from '../plan/submit-messages.js';

export interface Recording {
  plan: FramePlan;
  freeze: { start: number; end: number };
  /** When it took its GPU memory and was written to the plan buffer. */
  prepare: { start: number; end: number };
  /** When the app thread handed the plan to the pool and the submit thread. */
  dispatch: { start: number; end: number };
  /** Holds the frame's job times until the listener returns. */
  table: JobTable;
}

/** Hears what frames did, on the app thread and in frame order. Without one, nothing is logged. */
export interface FrameListener {
  /** What the submit thread has done and seen. It arrives before the calls that it bears on. */
  logged(entries: readonly LogEntry[]): void;
  /** The frame's jobs have ended, or the engine has stopped. */
  recorded(recording: Recording): void;
  /** The frame's fence points have completed. There are two times for each task, on its queue's clock. */
  completed(number: number, gpuTimes: Float64Array): void;
}
