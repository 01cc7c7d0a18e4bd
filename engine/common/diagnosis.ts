import type { ErrorCode } from './error-codes.js';

export type SpikeCategory =
  | 'worker imbalance'
  | 'CPU waiting on a fence'
  | 'upload ring overflow'
  | 'a queue waiting on a queue'
  | 'GPU-bound'
  | 'present pacing';

/** What went wrong in one frame, with the evidence. It is plain data. A part that is not known is absent. */
export interface Diagnosis {
  frame: number;
  /** A broken rule has a code, and a slow frame has a category. */
  code?: ErrorCode;
  category?: SpikeCategory;
  symptom: string;
  cpu?: {
    slowestJob?: { name: string; thread: string; ms: number };
    /** From the frame's start to its last submit, outside the submits: how long the queues waited for lists. */
    submitWaitMs?: number;
    /** How long the frozen frame waited for the fence points of its slot. */
    fenceWaitMs?: number;
  };
  gpu?: {
    /** The longest time that the graphics queue stood idle before one of the frame's batches. */
    queueGapMs?: number;
    /** The completed value of the copy fence when graphics was given its work. */
    copyFenceDone?: number;
    /** `null` if graphics waited for no fence. */
    graphicsWaitedFor?: { fence: string; value: number } | null;
  };
  resource?: {
    name: string;
    lastWriter?: string;
    firstReader?: string;
    descriptorBlock?: string;
  };
  hypothesis: string;
  nextCheck: string;
}
