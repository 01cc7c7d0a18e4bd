import { MAX_WORKERS } from './job-table.js';

/** Each worker has a cache line. */
const LINE = 16;
const WANTED_ELSEWHERE = MAX_WORKERS * LINE;
const [EMPTY, WORKING, WAITING] = [0, 1, 2];

export class Standby {
  constructor(readonly memory: Int32Array = new Int32Array(new SharedArrayBuffer((WANTED_ELSEWHERE + 1) * 4))) {}

  /** App thread. No other thread takes a worker out of waiting, so a true result stays true. */
  isWaiting(workerIndex: number): boolean {
    return Atomics.load(this.memory, workerIndex * LINE) === WAITING;
  }

  isWorking(workerIndex: number): boolean {
    return Atomics.load(this.memory, workerIndex * LINE) === WORKING;
  }

  /** App thread. Wakes the worker at this index. If none is waiting, the caller must then start a task. */
  call(workerIndex: number): void {
    this.enter(workerIndex, WORKING);
  }

  /** App thread, when all `count` workers wait. A wake-up is a system call, so it wakes one, which wakes others. */
  callAll(count: number): void {
    for (let workerIndex = count - 1; workerIndex > 0; workerIndex--)
      Atomics.store(this.memory, workerIndex * LINE, WORKING);
    this.call(0);
  }

  /** App thread, to end a waiting worker's task, or because a task has ended. */
  vacate(workerIndex: number): void {
    this.enter(workerIndex, EMPTY);
  }

  /** App thread. While the count is above 0, workers return to the pool after a frame. */
  addOtherTasks(count: number): void {
    Atomics.add(this.memory, WANTED_ELSEWHERE, count);
  }

  get hasOtherTasks(): boolean {
    return Atomics.load(this.memory, WANTED_ELSEWHERE) > 0;
  }

  /** App thread. Resolves when the worker is waiting or gone. */
  async whenDone(workerIndex: number): Promise<void> {
    while (this.isWorking(workerIndex)) await Atomics.waitAsync(this.memory, workerIndex * LINE, WORKING).value;
  }

  /** Worker, after a frame. Returns true when woken for the next frame, and false if it must end its task. */
  waitForCall(workerIndex: number): boolean {
    if (this.hasOtherTasks) return false;
    this.enter(workerIndex, WAITING);
    while (this.isWaiting(workerIndex)) Atomics.wait(this.memory, workerIndex * LINE, WAITING);
    return this.isWorking(workerIndex);
  }

  /** Worker, as it starts a frame. Wakes its two children in the tree that `callAll` starts. */
  relayCall(workerIndex: number): void {
    const end = Math.min(2 * workerIndex + 3, MAX_WORKERS);
    for (let child = 2 * workerIndex + 1; child < end; child++) Atomics.notify(this.memory, child * LINE);
  }

  private enter(workerIndex: number, state: number): void {
    Atomics.store(this.memory, workerIndex * LINE, state);
    Atomics.notify(this.memory, workerIndex * LINE);
  }
}
