// Between frames that follow each other closely, a worker stays in its Piscina task and waits on a word of shared
// memory. Calling it from there costs the app thread a tenth of what posting a task does.
import { now } from './clock.js';
import { MAX_WORKERS } from './job-table.js';
import { Rhythm } from './rhythm.js';

/** Each seat has a cache line. */
const LINE = 16;
const WANTED_ELSEWHERE = MAX_WORKERS * LINE;
const [EMPTY, WORKING, WAITING] = [0, 1, 2];

export class Standby {
  private readonly rhythm = new Rhythm();

  constructor(readonly memory: Int32Array = new Int32Array(new SharedArrayBuffer((WANTED_ELSEWHERE + 1) * 4))) {}

  /** App thread. Only it takes a worker out of waiting, so the answer holds. */
  isWaiting(seat: number): boolean {
    return Atomics.load(this.memory, seat * LINE) === WAITING;
  }

  isWorking(seat: number): boolean {
    return Atomics.load(this.memory, seat * LINE) === WORKING;
  }

  /** App thread. Wakes the worker that waits there. If none does, a task must follow. */
  call(seat: number): void {
    this.enter(seat, WORKING);
  }

  /** App thread, to end a waiting worker's task, or because a task has ended. */
  vacate(seat: number): void {
    this.enter(seat, EMPTY);
  }

  /** App thread. While it is above 0, workers go back to the pool after a frame. */
  addOtherTasks(count: number): void {
    Atomics.add(this.memory, WANTED_ELSEWHERE, count);
  }

  get hasOtherTasks(): boolean {
    return Atomics.load(this.memory, WANTED_ELSEWHERE) > 0;
  }

  /** App thread. Resolves when the seat's worker is waiting or gone. */
  async whenDone(seat: number): Promise<void> {
    while (this.isWorking(seat)) await Atomics.waitAsync(this.memory, seat * LINE, WORKING).value;
  }

  /** Worker, after a frame. True when it is called to the next, and false if it must end its task. */
  waitForCall(seat: number, maySpin: boolean): boolean {
    const { memory } = this;
    if (this.hasOtherTasks) return false;
    this.enter(seat, WAITING);
    const start = now();
    const due = maySpin ? this.rhythm.nextCall(start) : undefined;
    if (due) {
      if (due.from > start) Atomics.wait(memory, seat * LINE, WAITING, due.from - start);
      while (this.isWaiting(seat) && now() < due.until);
    }
    while (this.isWaiting(seat)) Atomics.wait(memory, seat * LINE, WAITING);
    this.rhythm.called(start, now());
    return this.isWorking(seat);
  }

  private enter(seat: number, state: number): void {
    Atomics.store(this.memory, seat * LINE, state);
    Atomics.notify(this.memory, seat * LINE);
  }
}
