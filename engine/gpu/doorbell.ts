import { addon, type FenceValue, type Handle } from './addon.js';

/** The event that the submit thread sleeps on. If it is rung while the thread is awake, the next wait returns. */
export class Doorbell {
  constructor(readonly handle: Handle<'doorbell'>) {}

  static create(device: Handle<'device'>): Doorbell {
    return new Doorbell(addon.createDoorbell(device));
  }

  ring(): void {
    addon.ringDoorbell(this.handle);
  }

  /** Rings when the fence reaches the value. Replaces the earlier request for that fence. */
  ringAt({ fence, value }: FenceValue): void {
    addon.ringDoorbellAt(this.handle, fence, value);
  }

  /** False on timeout. */
  wait(timeoutMs: number): boolean {
    return addon.waitForDoorbell(this.handle, timeoutMs);
  }
}
