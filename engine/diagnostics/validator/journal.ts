// The broadcast channel between the validators on one engine's threads.
import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import type { Clock } from './clocks.js';
import type { PackedDigest, PackedHolds } from './packing.js';
import type { ResourceFacts } from './resource-table.js';

export type Entry =
  | { type: 'created'; facts: ResourceFacts }
  | { type: 'destroyed'; handle: number }
  | { type: 'bindless'; slot: number; texture: number; layer: number }
  | { type: 'left open'; list: number; name: string }
  | { type: 'closed'; list: number; digest: PackedDigest }
  | { type: 'submitted'; holds: PackedHolds }
  | { type: 'retired'; buffer: number; evidence: Clock }
  | { type: 'released'; slot: number; evidence: Clock };

/**
 * An entry is in every thread's queue when `write` returns. So after `catchUp` a thread has read every entry written
 * before it was woken, and no thread blocks. A thread gets no entries from before it joined.
 */
export class Journal {
  private readonly channel: BroadcastChannel;

  constructor(
    name: string,
    private readonly read: (entry: Entry) => void,
  ) {
    this.channel = new BroadcastChannel(name).unref();
    this.channel.onmessage = (event) => read((event as MessageEvent).data);
  }

  write(entry: Entry): void {
    this.catchUp();
    this.channel.postMessage(entry);
    this.read(entry);
  }

  catchUp(): void {
    // Node takes a BroadcastChannel here, though its types do not say so.
    const next = () => receiveMessageOnPort(this.channel as unknown as MessagePort);
    for (let received = next(); received; received = next()) this.read(received.message);
  }

  close(): void {
    this.channel.close();
  }
}
