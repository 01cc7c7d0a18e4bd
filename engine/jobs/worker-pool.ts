import { Piscina } from 'piscina';

/** A fixed number of threads that load `entry`, and take its exports as tasks. */
export class WorkerPool {
  private readonly piscina: Piscina;

  constructor(
    entry: URL,
    readonly size: number,
    workerData: unknown,
  ) {
    this.piscina = new Piscina({
      filename: entry.href,
      minThreads: size,
      maxThreads: size,
      stricterFIFO: true,
      recordTiming: false,
      execArgv: [],
      workerData,
    });
    // A worker that dies in a task rejects that task. One that dies idle is replaced, and no frame is harmed.
    this.piscina.on('error', () => {});
  }

  get threadIds(): number[] {
    return this.piscina.threads.map(({ threadId }) => threadId);
  }

  run<Result>(name: string, task: unknown): Promise<Result> {
    return this.piscina.run(task, { name });
  }

  /** Piscina has no broadcast, but it gives tasks that arrive together to different idle workers. */
  runOnEach<Result>(name: string, task: unknown): Promise<Result[]> {
    return Promise.all(Array.from({ length: this.size }, () => this.run<Result>(name, task)));
  }

  /** The task rejects once the thread has ended, and Piscina starts a new thread. Aborting would reject too early. */
  terminate(threadId: number): void {
    this.piscina.threads.find((thread) => thread.threadId === threadId)?.terminate();
  }

  /** The workers' allocators retire by fence as their threads end. */
  destroy(): Promise<void> {
    return this.piscina.destroy();
  }
}
