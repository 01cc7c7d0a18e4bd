// What each worker is running, in shared memory, so that the app thread can end a job that will not end by itself.
import { threadId } from 'node:worker_threads';
import { MAX_WORKERS } from './job-table.js';

/** Each worker has a cache line. */
const LINE = 16;
const [TURN, TURNS_TAKEN, TASK, THREAD] = [0, 1, 2, 3];
const [IDLE, CONDEMNED] = [0, -1];
const LAST_TURN = 2 ** 30;

/** In place of a task: the promises and timers that jobs have left behind. */
export const LEFTOVERS = -1;

/** A snapshot of a running job. Consecutive jobs on a worker have different `turn` values. */
export interface RunningJob {
  turn: number;
  task: number;
  thread: number;
}

export class JobWatch {
  constructor(readonly memory: Int32Array = new Int32Array(new SharedArrayBuffer(MAX_WORKERS * LINE * 4))) {}

  /** Worker, before code that may be a user's. */
  enter(workerIndex: number, task: number): void {
    const { memory } = this;
    const line = workerIndex * LINE;
    memory[line + TURNS_TAKEN] = (memory[line + TURNS_TAKEN] % LAST_TURN) + 1;
    memory[line + TASK] = task;
    memory[line + THREAD] = threadId;
    Atomics.store(memory, line + TURN, memory[line + TURNS_TAKEN]);
  }

  /** Worker. The running job's time starts again, unless the job is not watched or is already condemned. */
  renew(workerIndex: number): void {
    const { memory } = this;
    const line = workerIndex * LINE;
    const turn = memory[line + TURNS_TAKEN];
    memory[line + TURNS_TAKEN] = (turn % LAST_TURN) + 1;
    if (turn > IDLE) Atomics.compareExchange(memory, line + TURN, turn, memory[line + TURNS_TAKEN]);
  }

  /** Worker. Blocks here if the watchdog is about to terminate it, since dying during a claim would lose a job. */
  leave(workerIndex: number): void {
    const at = workerIndex * LINE + TURN;
    if (Atomics.exchange(this.memory, at, IDLE) === CONDEMNED) for (;;) Atomics.wait(this.memory, at, IDLE);
  }

  /** App thread, once the worker's task has ended or its worker has died. */
  clear(workerIndex: number): void {
    Atomics.store(this.memory, workerIndex * LINE + TURN, IDLE);
  }

  runningJobOf(workerIndex: number): RunningJob | undefined {
    const line = workerIndex * LINE;
    const turn = Atomics.load(this.memory, line + TURN);
    return turn > IDLE ? { turn, task: this.memory[line + TASK], thread: this.memory[line + THREAD] } : undefined;
  }

  /** For a worker that has died. It includes a job that was condemned. */
  lastJobOf(workerIndex: number): Pick<RunningJob, 'task'> | undefined {
    const line = workerIndex * LINE;
    return Atomics.load(this.memory, line + TURN) === IDLE ? undefined : { task: this.memory[line + TASK] };
  }

  /** Returns true if the job is still running. Its worker then blocks in `leave`, and must be terminated. */
  condemn(workerIndex: number, { turn }: RunningJob): boolean {
    return Atomics.compareExchange(this.memory, workerIndex * LINE + TURN, turn, CONDEMNED) === turn;
  }
}
