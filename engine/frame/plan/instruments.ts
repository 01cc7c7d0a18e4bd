// All that the frame knows of validation and of injected faults. In an engine without them, every one is absent.
import type { Handle } from '../../gpu/addon.js';
import type { CommandAllocator } from '../../gpu/command-allocator.js';
import type { BufferRange } from '../../gpu/resources.js';
import type { Batch } from '../../graph/schedule.js';
import type { FencePoints } from '../../graph/state-history.js';
import type { FrameBuilder } from '../app/frame-builder.js';
import type { FrameLoop } from '../app/frame-loop.js';
import type { RealizedPass } from '../app/plan-compiler.js';
import type { Reclaimer } from '../submit/reclaimer.js';
import type { FramePlan, FrameTasks, PlannedTask } from './frame-plan.js';
import type { SharedState } from './shared-state.js';

/** A monitor sees its thread's calls to the addon by itself. These tell it what those calls do not show. */
export interface ThreadMonitor {
  enterFrame(plan: FrameTasks): void;
  enterPass(task: PlannedTask): void;
  /** The list is about to be lent to the submit thread. */
  leavePass(list: Handle<'list'>): void;
}

export interface AppMonitor extends ThreadMonitor {
  enterFrame(plan: FramePlan): void;
  frameCompleted(plan: FramePlan): void;
  /** The engine has stopped, and the device will wait for the GPU before it frees anything. */
  close(): void;
}

export interface SubmitMonitor extends ThreadMonitor {
  enterFrame(plan: FramePlan): void;
  /** The frame's last job has ended, and its last batch has been submitted. */
  leaveFrame(): void;
  /** The fences were found to have reached these values. */
  fencesSeen(points: Partial<FencePoints>): void;
  /** Before these parts of one ring are freed. Throws to forbid it. */
  retiring(ranges: readonly BufferRange[]): void;
  /** Before the frame's bucket is freed, on the strength of these fence values. */
  releasing(plan: FramePlan, seen: Partial<FencePoints>): void;
}

/** Where a fault can be put in. None lies on the path of a draw. */
export interface Seams {
  afterDeclare?(frame: FrameBuilder, loop: FrameLoop): void;
  editSchedule?(batches: Batch<RealizedPass>[]): void;
  /** The block that tables are taken from, in place of the frame slot's. */
  tableBlock?: number;
  Allocator?: typeof CommandAllocator;
  Reclaimer?: typeof Reclaimer;
}

interface Instruments<Monitor> {
  monitor?: Monitor;
  seams?: Seams;
}

export type AppInstruments = Instruments<AppMonitor> & Pick<SharedState, 'validation'>;
export type WorkerState = SharedState & Instruments<ThreadMonitor>;
export type SubmitState = SharedState & Instruments<SubmitMonitor>;
