import type { PendingFrame } from './pending-frame.js';

/** The errors of frames whose `done` nobody may have read. The next `frame()` or `dispose()` throws them. */
export class UnreportedErrors {
  private errors: { frame: PendingFrame; error: Error }[] = [];

  add(frame: PendingFrame, error: Error): void {
    this.errors.push({ frame, error });
  }

  /** Drops an error that the caller has already received. */
  forget(seen: Error): void {
    this.errors = this.errors.filter(({ error }) => error !== seen);
  }

  throwFirst(): void {
    if (this.errors.length === 0) return;
    // One error can fail several frames, and needs to be reported only once.
    for (const { frame, error } of this.errors) if (frame.isObserved) this.forget(error);
    const first = this.errors.shift();
    if (first) throw first.error;
  }
}
