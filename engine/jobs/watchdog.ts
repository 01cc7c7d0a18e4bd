import type { JobWatch, RunningJob } from './job-watch.js';

/** The watchdog counts checks, not milliseconds, so that waking the machine from sleep times no job out. */
const CHECKS_PER_LIMIT = 4;
export const MAX_JOB_TIMEOUT_MS = 2 ** 31 - 1;

/** App thread: finds the jobs that outlast a limit. Its timer stops at the first check after `rest`. */
export class Watchdog {
  private timer: NodeJS.Timeout | undefined;
  private isGuarding = false;
  private readonly seen: { turn: number; checks: number }[];

  constructor(
    private readonly jobs: JobWatch,
    workerCount: number,
    private readonly limitMs: number,
    /** It must terminate the job's thread. */
    private readonly onStuck: (job: RunningJob) => void,
  ) {
    this.seen = Array.from({ length: workerCount }, () => ({ turn: 0, checks: 0 }));
  }

  /** Checks for stuck jobs until `rest` is called. */
  guard(): void {
    this.isGuarding = true;
    this.timer ??= setInterval(() => this.check(), Math.ceil(this.limitMs / CHECKS_PER_LIMIT)).unref();
  }

  rest(): void {
    this.isGuarding = false;
  }

  private check(): void {
    if (!this.isGuarding) {
      clearInterval(this.timer);
      this.timer = undefined;
      return;
    }
    for (const [workerIndex, seen] of this.seen.entries()) {
      const job = this.jobs.runningJobOf(workerIndex);
      seen.checks = job?.turn === seen.turn ? seen.checks + 1 : 0;
      seen.turn = job?.turn ?? 0;
      if (job && seen.checks >= CHECKS_PER_LIMIT && this.jobs.condemn(workerIndex, job)) this.onStuck(job);
    }
  }
}
