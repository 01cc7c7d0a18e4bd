import { MAX_FRAMES_IN_FLIGHT } from '../../frame/plan/bucket.js';

/**
 * A removed row or cell is reused only after this many of its scene's frames. So a new object never inherits the old
 * one's motion vector, pick result or system request.
 */
export const REUSE_DELAY_FRAMES = MAX_FRAMES_IN_FLIGHT + 2;

/** Gives out rows, and takes them back. Which row comes next depends on the calls alone, never on timing. */
export class RowPool {
  /** One past the highest row that was ever given out. */
  end = 0;
  /** The rows that have been given back, and are not free yet. */
  restingCount = 0;
  private readonly free: number[] = [];
  private returned: number[] = [];
  private readonly resting: { rows: number[]; until: number }[] = [];

  take(): number {
    return this.free.pop() ?? this.end++;
  }

  giveBack(row: number): void {
    this.returned.push(row);
    this.restingCount++;
  }

  /** The frames of stills may have the number of the frame before them. */
  enterFrame(number: number): void {
    if (this.returned.length > 0) {
      this.resting.push({ rows: this.returned.sort((a, b) => b - a), until: number + REUSE_DELAY_FRAMES });
      this.returned = [];
    }
    while (this.resting[0]?.until <= number) {
      const rows = this.resting.shift()?.rows ?? [];
      for (const row of rows) this.free.push(row);
      this.restingCount -= rows.length;
    }
  }
}
