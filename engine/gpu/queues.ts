import { addon, type Handle, type Submission } from './addon.js';
import type { QueueType } from './protocol.js';

/** The graphics, compute and copy queues. The first thread to construct this holds them for the device's life. */
export class Queues {
  constructor(private readonly device: Handle<'device'>) {
    addon.claimQueues(device);
  }

  /** Logical queues may share a real one, so submit a Wait only after its Signal. */
  submit(queue: QueueType, submission: Submission): void {
    addon.submit(this.device, queue, submission);
  }

  /** Flushes the graphics queue, recreates the back buffers, and records a copy of the picture into each. */
  configure(swapChain: Handle<'swap chain'>, picture: Handle<'texture'>): void {
    addon.configureSwapChain(swapChain, picture);
  }

  /** Acquires a back buffer, runs its copy and presents. False when the back buffers no longer fit the window. */
  present(swapChain: Handle<'swap chain'>): boolean {
    return addon.present(swapChain);
  }

  /** Makes the addon release the objects that finished lists reference. */
  releaseFinished(): void {
    addon.releaseFinished(this.device);
  }

  /** Milliseconds on the GPU's clock, after the list's fence. NaN if the queue has no timestamps. */
  readTimestamp(queue: QueueType, index: number): number {
    return addon.readTimestamp(this.device, queue, index);
  }
}
