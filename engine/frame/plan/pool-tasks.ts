// What the app thread and the pool's workers send each other.

import type { PortableError } from '../../common/errors.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import type { PlanMessage } from './plan-encoding.js';

/** What a pool tells its workers when they start. */
export interface PoolSettings {
  standby: Int32Array;
  jobWatch: Int32Array;
  /** Names the channel that brings waiting workers a new plan buffer or dictionary. */
  channel: string;
  workerCount: number;
  spins: number;
}

/** A Piscina task: the worker runs one frame, then waits and runs each later frame that it is woken for. */
export interface FrameTask extends PlanMessage {
  /** The worker's index in the job table, where the app thread can see which job a dead worker held. */
  workerIndex: number;
}

export interface FrameTaskResult {
  worker: number;
  /** The worker's dictionary version. Absent if the worker is new, could not read the plan, and ran nothing. */
  version?: number;
  error?: PortableError;
}

export type CheckResult = { error?: PortableError };
export type CompileResult = { pipeline: Pipeline } | { error: PortableError };
