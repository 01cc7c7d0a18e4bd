// A failed frame cannot be drawn again. So the frames that were frozen to read what it should have left in a render
// target or a buffer fail with it. A frame that is frozen later reads whatever is there, since its caller has been told.

import { FrameplanError } from '../../common/errors.js';
import type { GpuResource } from '../../gpu/resources.js';
import type { PendingFrame } from './pending-frame.js';

/** A frame that writes users' resources, until it has been recorded. */
interface Writer {
  readers: Map<PendingFrame, GpuResource>;
  /** If it fails for want of another's work: the number of the first frame that was frozen after that was known. */
  knownFrom?: number;
}

/** App thread. */
export class FrameDependences {
  private readonly lastWriters = new WeakMap<GpuResource, PendingFrame>();
  private readonly writers = new Map<PendingFrame, Writer>();

  noteWrite(frame: PendingFrame, resource: GpuResource): void {
    this.lastWriters.set(resource, frame);
    if (!this.writers.has(frame)) this.writers.set(frame, { readers: new Map() });
  }

  /** Whether an earlier frame, which may yet fail, is the last to write it. */
  isPending(frame: PendingFrame, resource: GpuResource): boolean {
    return this.writerFor(frame, resource) !== undefined;
  }

  noteRead(frame: PendingFrame, resource: GpuResource): void {
    this.writerFor(frame, resource)?.readers.set(frame, resource);
  }

  /** Call before a later frame is prepared. `nextFrame` is the number of the next to be frozen. */
  recorded(frame: PendingFrame, nextFrame: number): void {
    if (this.writers.size === 0) return;
    if (frame.error) this.failReadersOf(frame, nextFrame);
    this.writers.delete(frame);
  }

  private writerFor(frame: PendingFrame, resource: GpuResource): Writer | undefined {
    const last = this.lastWriters.get(resource);
    return last && last !== frame ? this.writers.get(last) : undefined;
  }

  private failReadersOf(first: PendingFrame, nextFrame: number): void {
    const cause = first.error;
    // The loop also visits the frames that it appends.
    const failed = [first];
    for (const frame of failed) {
      const { readers, knownFrom = nextFrame } = this.writers.get(frame) ?? {};
      for (const [reader, { name }] of readers ?? []) {
        const writer = this.writers.get(reader);
        // Otherwise a loop that is always a frame ahead, and feeds on its own results, would fail for ever.
        if (reader.error || (writer && reader.number >= knownFrom)) continue;
        const detail = `the frame reads "${name}", which frame ${frame.number} failed to write`;
        reader.error = new FrameplanError('LOST_WORK', detail, { cause });
        if (writer) writer.knownFrom = nextFrame;
        failed.push(reader);
      }
    }
  }
}
