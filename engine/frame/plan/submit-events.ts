// What the submit thread tells the app thread, in this order for each frame.
import type { PortableError } from '../../common/errors.js';
import type { FencePoints } from '../../graph/state-history.js';
import type { JobFigures, PassFigures } from './frame-report.js';

/** The frame's last job has ended, and its last batch has gone to its queue. */
export interface FrameSubmitted {
  type: 'submitted';
  /** When the last submit returned. */
  at: number;
  /** Passes of which only the barriers were sent. */
  unsent: number[];
  error: PortableError | undefined;
  figures: JobFigures;
}

/** The fence points of the oldest frame in flight have completed, and its bucket is free. */
export interface FrameCompleted {
  type: 'completed';
  figures: PassFigures;
  /** For a FrameListener. Two for each task: when the GPU started and ended it, or NaN. */
  gpuTimes: Float64Array | undefined;
}

/** A frame's submits come in the order of its batches. */
export interface QueueCall {
  type: 'submit' | 'present';
  frame: number;
  start: number;
  end: number;
}

export interface Sample {
  type: 'sample';
  /** Read after the fences, so they had these values by then. */
  at: number;
  completed: FencePoints;
  uploadRingBytes: number;
  scratchRingBytes: number;
}

/** The release of the buckets of every frame up to this one. */
export interface Reclaim extends Omit<QueueCall, 'type'> {
  type: 'reclaim';
}

export type LogEntry = QueueCall | Reclaim | Sample;

export type SubmitEvent =
  FrameSubmitted | FrameCompleted | { type: 'logged'; entries: LogEntry[] } | { type: 'fatal'; error: PortableError };
