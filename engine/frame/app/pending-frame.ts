import type { FramePlan } from '../plan/frame-plan.js';
import type { FrameReport } from '../plan/frame-report.js';
import type { CompletedFrame } from '../submit/reclaimer.js';
import type { SubmitOutcome } from '../submit/submitter.js';
import type { FrameBuilder } from './frame-builder.js';

/** A promise that is settled from outside, and that nobody has to await. */
export class Deferred<Value> {
  resolve: (value: Value) => void = () => {};
  reject: (error: unknown) => void = () => {};
  readonly promise = new Promise<Value>((resolve, reject) => {
    this.resolve = resolve;
    this.reject = reject;
  });

  constructor() {
    this.promise.catch(() => {});
  }
}

/** A frame that has been submitted. */
export interface Frame {
  readonly number: number;
  /** The GPU has finished it. If nothing reads this, its error goes to the next `frame()` or to `dispose()`. */
  readonly done: Promise<FrameReport>;
}

export interface FrozenFrame {
  builder: FrameBuilder;
  plan: FramePlan;
  tape: Float64Array;
  /** Why the frame is abandoned before it starts. */
  error: Error | undefined;
}

/** The app thread's record of a frame, from its freeze to its fence points. */
export class PendingFrame {
  /** Events from the submit thread. */
  readonly submitted = new Deferred<SubmitOutcome>();
  readonly completed = new Deferred<CompletedFrame>();
  /** What the caller of `frame()` waits for, and then what `Frame.done` gives. */
  readonly recorded = new Deferred<Frame>();
  readonly done = new Deferred<FrameReport>();
  /** Deferred destruction: these run when the frame's fence points have completed. */
  readonly retired: (() => void)[] = [];
  /** The caller has a promise that will carry the frame's error. */
  isObserved = true;

  constructor(
    readonly frozen: FrozenFrame,
    readonly freezeStart: number,
    readonly freezeEnd: number,
  ) {}

  get handle(): Frame {
    const pending = this;
    return {
      number: this.frozen.plan.number,
      get done() {
        pending.isObserved = true;
        return pending.done.promise;
      },
    };
  }

  abort(error: Error): void {
    for (const deferred of [this.submitted, this.completed, this.recorded, this.done]) deferred.reject(error);
  }
}
