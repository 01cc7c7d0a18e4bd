import type { Handle } from '../../gpu/addon.js';
import { CommandAllocator } from '../../gpu/command-allocator.js';
import type { QueueType } from '../../gpu/protocol.js';

/** One thread's allocators: one for each queue type and frame slot, made when first needed. */
export class SlotAllocators {
  private readonly slots: Partial<Record<QueueType, { allocator: CommandAllocator; frame: number }>>[] = [];

  constructor(
    private readonly device: Handle<'device'>,
    private readonly owner: string,
    private readonly Allocator = CommandAllocator,
  ) {}

  /** A frame is dispatched only after its slot's bucket was reclaimed, so its first use of an allocator resets it. */
  for(frame: number, slot: number, queue: QueueType): CommandAllocator {
    this.slots[slot] ??= {};
    this.slots[slot][queue] ??= {
      allocator: new this.Allocator(this.device, queue, `${this.owner} ${queue} slot ${slot}`),
      frame,
    };
    const entry = this.slots[slot][queue];
    if (entry.frame !== frame) {
      entry.allocator.reset();
      entry.frame = frame;
    }
    return entry.allocator;
  }
}
