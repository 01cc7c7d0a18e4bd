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
  /** Before the stage of the frame that is being recorded. `unsent` are passes of which only the barriers were sent. */
  | { type: 'unsent'; unsent: number[]; error: PortableError | undefined }
  /** Before the stage of a frame whose figures have other names than the last one's. */
  | { type: 'names'; frame: number; names: FigureNames }
  /** These two are for a FrameListener. There are two times for each task: when the GPU started and ended it, or NaN. */
  | { type: 'gpuTimes'; frame: number; gpuTimes: Float64Array }
  | { type: 'logged'; entries: LogEntry[] }
  | { type: 'fatal'; error: PortableError };
