import type { JobWatch, Sighting } from './job-watch.js';

/** Looks are counted, not milliseconds, so a machine that wakes from sleep condemns nothing. */
const LOOKS_PER_LIMIT = 4;
export const MAX_JOB_TIMEOUT_MS = 2 ** 31 - 1;

/** App thread: finds the jobs that outlast a limit. Its timer stops at the first look after `rest`. */
export class Watchdog {
  private timer: NodeJS.Timeout | undefined;
  private onStuck: ((job: Sighting) => void) | undefined;
  private readonly seats: { turn: number; looks: number }[];

  constructor(
    private readonly jobs: JobWatch,
    seatCount: number,
    private readonly limitMs: number,
  ) {
    this.seats = Array.from({ length: seatCount }, () => ({ turn: 0, looks: 0 }));
  }

  /** Until `rest`. `onStuck` must terminate the job's thread. */
  guard(onStuck: (job: Sighting) => void): void {
    this.onStuck = onStuck;
    this.timer ??= setInterval(() => this.look(), Math.ceil(this.limitMs / LOOKS_PER_LIMIT)).unref();
  }

  rest(): void {
    this.onStuck = undefined;
  }

  private look(): void {
    if (!this.onStuck) {
      clearInterval(this.timer);
      this.timer = undefined;
      return;
    }
    for (const [seat, seen] of this.seats.entries()) {
      const job = this.jobs.look(seat);
      seen.looks = job?.turn === seen.turn ? seen.looks + 1 : 0;
      seen.turn = job?.turn ?? 0;
      if (job && seen.looks >= LOOKS_PER_LIMIT && this.jobs.condemn(seat, job)) this.onStuck(job);
    }
  }
}
