import { addon, type Handle } from './addon.js';
import type { CommandEncoder } from './command-encoder.js';
import type { QueueType } from './protocol.js';

/** Command list memory, owned by the constructing thread. If that thread exits, it is freed after its lists' fences. */
export class CommandAllocator {
  readonly handle: Handle<'allocator'>;

  constructor(device: Handle<'device'>, queue: QueueType, name: string) {
    this.handle = addon.createAllocator(device, queue, name);
  }

  /** Returns a closed list, valid until `reset`. If `write` throws, the list can never be executed. */
  record(name: string, encoder: CommandEncoder, write: (commands: CommandEncoder) => void): Handle<'list'> {
    const list = addon.openList(this.handle, name);
    try {
      encoder.attach(list);
      write(encoder);
      encoder.flush();
      this.close(list, name);
      return list;
    } catch (error) {
      addon.abandonList(list);
      throw error;
    } finally {
      encoder.detach();
    }
  }

  /** Call only after the fence that follows its last list has completed. */
  reset(): void {
    addon.resetAllocator(this.handle);
  }

  destroy(): void {
    addon.destroyAllocator(this.handle);
  }

  protected close(list: Handle<'list'>, _name: string): void {
    addon.closeList(list);
  }
}
