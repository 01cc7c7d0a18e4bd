// Waking a sleeping worker takes a tenth of a millisecond, and the app thread wakes them one by one. So a worker that
// can tell when its next call will come is awake for it.

/** A worker whose last call came this soon looks for the next one for as long. */
const SOON_MS = 1;
/** Frames are steady while their period changes by less than this, and a worker looks for as long on either side. */
const LEEWAY_MS = 0.4;

/** When one worker's calls have come. Times are in milliseconds. */
export class Rhythm {
  private lastCall = Number.NEGATIVE_INFINITY;
  private period = Number.POSITIVE_INFINITY;
  private isSteady = false;
  private cameSoon = false;

  called(waitedSince: number, at: number): void {
    const period = at - this.lastCall;
    this.isSteady = Math.abs(period - this.period) < LEEWAY_MS;
    this.cameSoon = at - waitedSince < SOON_MS;
    this.period = period;
    this.lastCall = at;
  }

  /** When it is worth looking for the next call, if ever. */
  nextCall(waitingSince: number): { from: number; until: number } | undefined {
    if (this.cameSoon) return { from: waitingSince, until: waitingSince + SOON_MS };
    const due = this.lastCall + this.period;
    return this.isSteady ? { from: due - LEEWAY_MS, until: due + LEEWAY_MS } : undefined;
  }
}
