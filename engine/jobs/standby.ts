// Between frames that follow each other closely, a worker stays in its Piscina task and waits on a word of shared
// memory. Calling it from there costs the app thread a tenth of what posting a task does.
import { now } from './clock.js';
import { MAX_WORKERS } from './job-table.js';
import { Rhythm } from './rhythm.js';

/** Each worker has a cache line. */
const LINE = 16;
const WANTED_ELSEWHERE = MAX_WORKERS * LINE;
const [EMPTY, WORKING, WAITING] = [0, 1, 2];

export class Standby {
  private readonly rhythm = new Rhythm();

  constructor(readonly memory: Int32Array = new Int32Array(new SharedArrayBuffer((WANTED_ELSEWHERE + 1) * 4))) {}

  /** App thread. Only it takes a worker out of waiting, so the answer holds. */
  isWaiting(workerIndex: number): boolean {
    return Atomics.load(this.memory, workerIndex * LINE) === WAITING;
  }

  isWorking(workerIndex: number): boolean {
    return Atomics.load(this.memory, workerIndex * LINE) === WORKING;
  }

  /** App thread. Wakes the worker that waits there. If none does, a task must follow. */
  call(workerIndex: number): void {
    this.enter(workerIndex, WORKING);
  }

  /** App thread, to end a waiting worker's task, or because a task has ended. */
  vacate(workerIndex: number): void {
    this.enter(workerIndex, EMPTY);
  }

  /** App thread. While it is above 0, workers go back to the pool after a frame. */
  addOtherTasks(count: number): void {
    Atomics.add(this.memory, WANTED_ELSEWHERE, count);
  }

  get hasOtherTasks(): boolean {
    return Atomics.load(this.memory, WANTED_ELSEWHERE) > 0;
  }

  /** App thread. Resolves when the worker's worker is waiting or gone. */
  async whenDone(workerIndex: number): Promise<void> {
    while (this.isWorking(workerIndex)) await Atomics.waitAsync(this.memory, workerIndex * LINE, WORKING).value;
  }

  /** Worker, after a frame. True when it is called to the next, and false if it must end its task. */
  waitForCall(workerIndex: number, maySpin: boolean): boolean {
    const { memory } = this;
    if (this.hasOtherTasks) return false;
    this.enter(workerIndex, WAITING);
    const start = now();
    const due = maySpin ? this.rhythm.nextCall(start) : undefined;
    if (due) {
      if (due.from > start) Atomics.wait(memory, workerIndex * LINE, WAITING, due.from - start);
      while (this.isWaiting(workerIndex) && now() < due.until);
    }
    while (this.isWaiting(workerIndex)) Atomics.wait(memory, workerIndex * LINE, WAITING);
    this.rhythm.called(start, now());
    return this.isWorking(workerIndex);
  }

  private enter(workerIndex: number, state: number): void {
    Atomics.store(this.memory, workerIndex * LINE, state);
    Atomics.notify(this.memory, workerIndex * LINE);
  }
}
