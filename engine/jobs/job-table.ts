// The jobs of one frame, in shared memory. A task is a group of jobs that differ only in their chunk number.

export const MAX_TASKS = 32768;
export const MAX_JOBS = 2 ** 19;
export const MAX_WORKERS = 64;

/** Counters that different threads write sit on different cache lines. */
const LINE = 16;
const EPOCH = 0;
const FAILED = LINE;
const HAS_DEATH = LINE + 1;
/** The task that the submit thread sleeps on, plus one. With 0, the end of any task wakes it. */
const AWAITED = 2 * LINE;
const HELD_TASKS = 3 * LINE;
const TASKS = HELD_TASKS + MAX_WORKERS * LINE;
const [CLAIMED, FINISHED, DAMAGED, ABANDONED] = [0, 1, 2, 3];
const RESULTS = TASKS + MAX_TASKS * LINE;
const [TAKEN, THREAD, WORKER_INDEX, LIST, DRAWS, RESULT_WORDS] = [0, 1, 2, 3, 4, 5];
const WORDS = RESULTS + MAX_JOBS * RESULT_WORDS;

/** What the table needs to know of a task. Tasks are numbered by their position, and earlier ones go first. */
export interface TaskShape {
  /** With 0 the task is skipped, and counts as finished when the tasks in `after` have finished. */
  chunks: number;
  /** The number of its first job. */
  firstJob: number;
  /** The tasks all of whose jobs must end first. */
  after: readonly number[];
}

export interface JobResult {
  /** 0 if the job did not run to its end. */
  thread: number;
  workerIndex: number;
  /** 0 if the job recorded no command list. */
  list: number;
  draws: number;
  start: number;
  end: number;
}

export interface JobTableMemory {
  words: Int32Array;
  times: Float64Array;
}

export const NOTHING_READY = -1;
export const NOTHING_LEFT = -2;
export const ONLY_FILLER = -3;

function readResult(words: Int32Array, first: number, times: Float64Array, job: number): JobResult {
  const at = first + job * RESULT_WORDS;
  return {
    thread: words[at + THREAD],
    workerIndex: words[at + WORKER_INDEX],
    list: words[at + LIST],
    draws: words[at + DRAWS],
    start: times[job * 2],
    end: times[job * 2 + 1],
  };
}

export class JobTable {
  private readonly words: Int32Array;
  private readonly times: Float64Array;
  /** The chunk that the last `claim` on this thread won. */
  claimedChunk = 0;
  /** This thread has seen every job of the tasks before `firstOpen` claimed, so it skips those tasks. */
  private tasks: readonly TaskShape[] = [];
  private firstOpen = 0;

  private claimedTask: TaskShape | undefined;

  constructor(
    readonly memory: JobTableMemory = JobTable.allocate(),
    private readonly workerCount = 1,
  ) {
    this.words = memory.words;
    this.times = memory.times;
  }

  private static allocate(): JobTableMemory {
    return {
      words: new Int32Array(new SharedArrayBuffer(WORDS * 4)),
      times: new Float64Array(new SharedArrayBuffer(MAX_JOBS * 2 * 8)),
    };
  }

  /** App thread. Call only when no other thread is reading the previous frame. */
  reset(taskCount: number, jobCount: number): void {
    this.words.fill(0, 0, TASKS + taskCount * LINE);
    this.words.fill(0, RESULTS, RESULTS + jobCount * RESULT_WORDS);
  }

  /** Changes whenever a task ends. Read it before `claim`, and pass it to `waitForChange`. */
  get epoch(): number {
    return Atomics.load(this.words, EPOCH);
  }

  get failed(): boolean {
    return Atomics.load(this.words, FAILED) !== 0;
  }

  fail(): void {
    Atomics.store(this.words, FAILED, 1);
  }

  /**
   * Returns the task of a job that is now the worker's to run, or NOTHING_READY, NOTHING_LEFT or ONLY_FILLER.
   * Filler is a task that waits for nothing, and comes after one that is still waiting.
   */
  claim(tasks: readonly TaskShape[], workerIndex: number, takesFiller: boolean): number {
    if (tasks !== this.tasks) [this.tasks, this.firstOpen] = [tasks, 0];
    let outcome = NOTHING_LEFT;
    for (let task = this.firstOpen; task < tasks.length; task++) {
      const claimed = TASKS + task * LINE + CLAIMED;
      if (Atomics.load(this.words, claimed) >= tasks[task].chunks) {
        if (task === this.firstOpen) this.firstOpen++;
        continue;
      }
      if (this.lastUnfinished(tasks, tasks[task].after) >= 0) {
        outcome = NOTHING_READY;
        continue;
      }
      if (!takesFiller && outcome === NOTHING_READY && tasks[task].after.length === 0) return ONLY_FILLER;
      if (Atomics.add(this.words, claimed, 1) >= tasks[task].chunks) continue;
      this.takeChunk(tasks[task], workerIndex);
      Atomics.store(this.words, HELD_TASKS + workerIndex * LINE, task + 1);
      return task;
    }
    return outcome;
  }

  /**
   * A successful claim guarantees a free chunk. Each worker starts at its own chunk, so that it gets the same objects
   * in every view and frame, while they are in its cache.
   */
  private takeChunk(task: TaskShape, workerIndex: number): void {
    const { chunks, firstJob } = task;
    let chunk =
      task === this.claimedTask ? this.claimedChunk + 1 : Math.floor((workerIndex * chunks) / this.workerCount);
    while (Atomics.exchange(this.words, RESULTS + (firstJob + (chunk % chunks)) * RESULT_WORDS + TAKEN, 1) !== 0)
      chunk++;
    this.claimedTask = task;
    this.claimedChunk = chunk % chunks;
  }

  /** Ends the worker's job, if it has one. Returns true if that ended its task. */
  finish(tasks: readonly TaskShape[], workerIndex: number, succeeded: boolean): boolean {
    const task = Atomics.exchange(this.words, HELD_TASKS + workerIndex * LINE, 0) - 1;
    if (task < 0) return false;
    if (!succeeded) Atomics.store(this.words, TASKS + task * LINE + DAMAGED, 1);
    if (Atomics.add(this.words, TASKS + task * LINE + FINISHED, 1) + 1 < tasks[task].chunks) return false;
    Atomics.add(this.words, EPOCH, 1);
    Atomics.notify(this.words, EPOCH);
    return true;
  }

  /** Workers only. Most gaps between phases are shorter than a wake-up, so it polls `spins` times before it sleeps. */
  waitForChange(epoch: number, spins: number): void {
    if (!this.changesSoon(epoch, spins)) Atomics.wait(this.words, EPOCH, epoch);
  }

  changesSoon(epoch: number, spins: number): boolean {
    for (let spin = 0; spin < spins; spin++) if (Atomics.load(this.words, EPOCH) !== epoch) return true;
    return false;
  }

  /** The last of those tasks that has not finished, or -1. A task with no jobs stands for those that it comes after. */
  private lastUnfinished(tasks: readonly TaskShape[], which: readonly number[]): number {
    for (let index = which.length - 1; index >= 0; index--) {
      const task = which[index];
      const { chunks, after } = tasks[task];
      if (Atomics.load(this.words, TASKS + task * LINE + FINISHED) < chunks) return task;
      const earlier = chunks === 0 ? this.lastUnfinished(tasks, after) : -1;
      if (earlier >= 0) return earlier;
    }
    return -1;
  }

  /**
   * Submit thread. If they have not finished, it awaits the last that has not, since that is likely to end last. A wake-up
   * for each task would cost a worker about as much as recording it.
   */
  finishedOrAwait(tasks: readonly TaskShape[], which: readonly number[]): boolean {
    // It looks again after each store. A worker that ends the task after that look sees the store.
    let task = this.lastUnfinished(tasks, which);
    while (task >= 0) {
      const awaited = task;
      Atomics.store(this.words, AWAITED, awaited + 1);
      task = this.lastUnfinished(tasks, which);
      if (task === awaited) return false;
    }
    return true;
  }

  hasBegun(tasks: readonly TaskShape[]): boolean {
    return tasks.some((_, task) => Atomics.load(this.words, TASKS + task * LINE + CLAIMED) > 0);
  }

  /** Ends `waitFor`, since only the app thread's event loop can end a dead worker's job and replace the worker. */
  noteDeath(): void {
    Atomics.store(this.words, HAS_DEATH, 1);
    Atomics.add(this.words, EPOCH, 1);
    Atomics.notify(this.words, EPOCH);
  }

  /** Blocks until those tasks have finished, and returns true. It gives up after `timeoutMs`, or if a worker has died. */
  waitFor(tasks: readonly TaskShape[], which: readonly number[], timeoutMs: number): boolean {
    const deadline = performance.now() + timeoutMs;
    for (let { epoch } = this; this.lastUnfinished(tasks, which) >= 0; { epoch } = this) {
      if (Atomics.load(this.words, HAS_DEATH) !== 0) return false;
      if (Atomics.wait(this.words, EPOCH, epoch, deadline - performance.now()) === 'timed-out') return false;
    }
    return true;
  }

  /** For the worker that has ended the task: whether to wake the submit thread. */
  isAwaited(task: number): boolean {
    const awaited = Atomics.load(this.words, AWAITED);
    return awaited === 0 || awaited === task + 1;
  }

  /** One of the task's jobs threw, died or was skipped. */
  isDamaged(task: number): boolean {
    return Atomics.load(this.words, TASKS + task * LINE + DAMAGED) !== 0;
  }

  /** No more of the task's jobs will run, however essential. Call it before `fail`. */
  abandon(task: number): void {
    Atomics.store(this.words, TASKS + task * LINE + ABANDONED, 1);
  }

  /** Whether the task's jobs are to run. */
  isDue(task: number, isEssential: boolean): boolean {
    return !this.failed || (isEssential && Atomics.load(this.words, TASKS + task * LINE + ABANDONED) === 0);
  }

  /** Call before `finish`, which publishes the result to other threads. */
  report(job: number, { thread, workerIndex, list, draws, start, end }: JobResult): void {
    const at = RESULTS + job * RESULT_WORDS;
    this.words[at + THREAD] = thread;
    this.words[at + WORKER_INDEX] = workerIndex;
    this.words[at + LIST] = list;
    this.words[at + DRAWS] = draws;
    this.times[job * 2] = start;
    this.times[job * 2 + 1] = end;
  }

  listOf(job: number): number {
    return this.words[RESULTS + job * RESULT_WORDS + LIST];
  }

  resultOf(job: number): JobResult {
    return readResult(this.words, RESULTS, this.times, job);
  }

  /** Copies the results of the first jobs, so that they can be read after the table is reset. */
  keepResults(jobCount: number): (job: number) => JobResult {
    const words = this.words.slice(RESULTS, RESULTS + jobCount * RESULT_WORDS);
    const times = this.times.slice(0, jobCount * 2);
    return (job) => readResult(words, 0, times, job);
  }
}
