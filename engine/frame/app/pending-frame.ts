import { Deferred } from '../../common/deferred.js';
import type { PortableError } from '../../common/errors.js';
import type { GpuTexture } from '../../gpu/resources.js';
import type { TaskId } from '../plan/declarations.js';
import type { FrameReport } from '../plan/frame-report.js';
import type { FrameOutline } from '../plan/plan-outline.js';
import type { FigureNames } from '../plan/report-encoding.js';
import type { Plan } from './plan.js';
import type { BindingCache, PlanBinding } from './plan-binding.js';
import type { Prologue } from './prologue.js';

/** A frame that has been submitted. */
export interface Frame {
  readonly number: number;
  /** The GPU has finished it. If nothing reads this, its error goes to the next `frame()` or to `dispose()`. */
  readonly done: Promise<FrameReport>;
}

export interface RecordingOutcome {
  failed: boolean;
  /** Whether an essential task took effect. In a frame that has not failed, all did. */
  wasSent(task: TaskId): boolean;
}

export const SUCCESS: RecordingOutcome = { failed: false, wasSent: () => true };

/** How an owner of resources follows a frame after its freeze. Each is called on the app thread, in frame order. */
export interface FrameHooks {
  /**
   * The frame is being prepared, and every earlier frame has been recorded. `prologue` creates the prologue on first
   * use. An abandoned frame has already failed, and runs only its fallback and its prologue's essential tasks.
   */
  prepared?(prologue: () => Prologue, isAbandoned: boolean): void;
  /** Its jobs have ended, and no later frame's have begun. */
  recorded?(outcome: RecordingOutcome): void;
  /** Its fence points have completed, or the engine has stopped. */
  completed?(error: Error | undefined): void;
}

/** What a frame runs. */
export interface FrozenWork<Inputs> {
  plan: Plan<Inputs>;
  /** Takes GPU memory when the frame is prepared. It may be called again after running out of memory. */
  acquire(): Inputs;
  /** Read after `acquire`. Frames with the same key get the same resources and chunks, so they share a binding. */
  readonly bindings?: BindingCache;
  readonly bindingKey?: readonly unknown[];
}

/** The app thread's record of a frame, from its freeze to its fence points. */
export class PendingFrame {
  work: FrozenWork<unknown> | undefined;
  /** What runs in place of `work` if the frame has failed before it starts. It takes no GPU memory. */
  fallback: (() => FrozenWork<unknown>) | undefined;
  hooks: FrameHooks[] = [];
  /** The size of the edits and pixels that were copied for it. */
  heldBytes = 0;
  /** Uniform blocks that go into the bucket's constants. */
  constantBlocks: { offset: number; bytes: Uint8Array }[] | undefined;
  /** Deferred destruction. The bucket takes the list over, and it runs when the frame has completed. */
  retired: (() => void)[] = [];
  /** For the validator: textures that its shaders may sample with no barrier. */
  settledTextures: GpuTexture[] | undefined;
  /** Set when the frame is prepared. */
  outline: FrameOutline | undefined;
  /** The frame has its bucket, and the workers have been woken. */
  isStarted = false;
  /** Why it failed, as soon as that is known. */
  error: Error | undefined;
  /** From the submit thread's messages. */
  unsent: readonly number[] | undefined;
  submitError: PortableError | undefined;
  names: FigureNames | undefined;
  gpuTimes: Float64Array | undefined;
  freezeEnd = Number.NaN;
  prepareStart = Number.NaN;
  prepareEnd = Number.NaN;
  dispatchStart = Number.NaN;
  dispatchEnd = Number.NaN;
  /** The app thread's time in `endRecording`. */
  returnMs = 0;
  layout: PlanBinding['layout'] | undefined;
  /** The caller has a promise that will carry the frame's error. */
  isObserved = true;
  /** What `frame()` returns, and then what `Frame.done` gives. */
  readonly submitted = new Deferred<Frame>();
  readonly done = new Deferred<FrameReport>();

  constructor(
    readonly number: number,
    readonly workers: number,
    readonly freezeStart: number,
  ) {}
}

/** What the caller of `frame()` gets. */
export class FrameHandle implements Frame {
  readonly number: number;
  readonly #frame: PendingFrame;

  constructor(frame: PendingFrame) {
    this.number = frame.number;
    this.#frame = frame;
  }

  get done(): Promise<FrameReport> {
    this.#frame.isObserved = true;
    return this.#frame.done.promise;
  }
}
