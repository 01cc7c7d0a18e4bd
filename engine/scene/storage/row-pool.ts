import { MAX_FRAMES_IN_FLIGHT } from '../../frame/plan/bucket.js';
import { grown } from './columns.js';

/**
 * A removed row or cell is reused only after this many of its scene's frames. So a new object never inherits the old
 * one's motion vector, pick result or system request.
 */
const REUSE_DELAY_FRAMES = MAX_FRAMES_IN_FLIGHT + 2;

/** What removed rows rest by. */
export interface RestClock {
  /** For a row that a frame may have seen. Stills never count. */
  frames: number;
  /** For one that only stills have seen. They count while many rows rest, so that a scene of stills alone stays small. */
  age: number;
}

/** Gives out rows, and takes them back. Which row comes next depends on the calls alone, never on timing. */
export class RowPool {
  /** One past the highest row that was ever given out. */
  end = 0;
  /** The rows that have been given back, and are not free yet. */
  restingCount = 0;
  private readonly free: number[] = [];
  private returned: number[] = [];
  private readonly resting: Record<keyof RestClock, { rows: number[]; until: number }[]> = { frames: [], age: [] };
  /** No frame has seen a row from here on, or one that was reused in this epoch. A frame ends the epoch. */
  private seenEnd = 0;
  private reusedIn = new Float64Array(0);
  private epoch = 1;
  private frames: number | undefined;

  take(): number {
    const row = this.free.pop();
    if (row === undefined) return this.end++;
    if (row >= this.reusedIn.length) this.reusedIn = grown(this.reusedIn, row * 2 + 1);
    this.reusedIn[row] = this.epoch;
    return row;
  }

  giveBack(row: number): void {
    this.returned.push(row);
    this.restingCount++;
  }

  /** For each tick that has an edit or a resting row. */
  enterTick(clock: RestClock, isFrame: boolean): void {
    if (isFrame || clock.frames > (this.frames ?? clock.frames)) {
      this.seenEnd = this.end;
      this.epoch++;
    }
    this.frames = clock.frames;
    if (this.returned.length > 0) {
      const rows = { frames: [] as number[], age: [] as number[] };
      for (const row of this.returned.sort((a, b) => b - a))
        rows[row < this.seenEnd && this.reusedIn[row] !== this.epoch ? 'frames' : 'age'].push(row);
      for (const by of ['frames', 'age'] as const)
        if (rows[by].length > 0) this.resting[by].push({ rows: rows[by], until: clock[by] + REUSE_DELAY_FRAMES });
      this.returned = [];
    }
    if (this.restingCount === 0) return;
    this.wake('age', clock);
    this.wake('frames', clock);
  }

  private wake(by: keyof RestClock, clock: RestClock): void {
    while (this.resting[by][0]?.until <= clock[by]) {
      const rows = this.resting[by].shift()?.rows ?? [];
      for (const row of rows) this.free.push(row);
      this.restingCount -= rows.length;
    }
  }
}
