// The frame loop's interface to the validator. An engine without validation has no monitor.

import type { Handle } from '../../gpu/addon.js';
import type { BufferRange } from '../../gpu/resources.js';
import type { FencePoints } from '../../graph/state-history.js';
import type { FramePlan, PlannedTask } from './frame-plan.js';

/** A monitor intercepts its thread's addon calls. These methods tell it what those calls do not show. */
export interface ThreadMonitor {
  enterFrame(plan: FramePlan): void;
  enterPass(task: PlannedTask): void;
  /** The list is about to be lent to the submit thread. */
  leavePass(list: Handle<'list'>): void;
}

export interface AppMonitor extends ThreadMonitor {
  frameCompleted(plan: FramePlan): void;
  /** The engine has stopped, and the device will wait for the GPU before it frees anything. */
  close(): void;
}

export interface SubmitMonitor extends ThreadMonitor {
  /** The frame's last job has ended, and its last batch has been submitted. */
  leaveFrame(): void;
  /** The fences were found to have reached these values. */
  fencesSeen(points: Partial<FencePoints>): void;
  /** Before these parts of one ring are freed. Throws to forbid it. */
  retiring(ranges: readonly BufferRange[]): void;
  /** Called before the frame's bucket is freed, with the fence values that justify freeing it. */
  releasing(plan: FramePlan, seen: Partial<FencePoints>): void;
}
