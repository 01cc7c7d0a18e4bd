// What the submit thread tells the app thread beside a bucket's stage and figures. A steady frame needs none of it.

import type { PortableError } from '../../common/errors.js';
import type { FencePoints } from '../../graph/state-history.js';
import type { FigureNames } from './report-encoding.js';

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

/** What the frame that is being recorded could not fit in a ring. */
export interface Overflow {
  type: 'overflow';
  bytes: number;
}

export type LogEntry = QueueCall | Reclaim | Sample | Overflow;

export type SubmitMessage =
  /** Posted before the recording frame's `submitted` stage. Only the barriers of the `unsent` passes were sent. */
  | { type: 'unsent'; unsent: number[]; error: PortableError | undefined }
  /** Posted before a frame's `completed` stage, if its phase or pass names differ from the previous frame's. */
  | { type: 'names'; frame: number; names: FigureNames }
  /** This and `logged` are for a FrameListener. Each task has two times, its GPU start and end, or NaN. */
  | { type: 'gpuTimes'; frame: number; gpuTimes: Float64Array }
  | { type: 'logged'; entries: LogEntry[] }
  | { type: 'fatal'; error: PortableError };
