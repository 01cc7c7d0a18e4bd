import { FrameplanError } from '../../common/errors.js';
import type { Device } from '../../gpu/device.js';
import { isPinned } from '../../gpu/pin.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import type { GpuResource } from '../../gpu/resources.js';

type GpuObject = GpuResource | Pipeline;

const isGpuObject = (value: object): value is GpuObject => isPinned(value) && 'handle' in value;

/**
 * Tracks which objects a newly frozen frame may use. The addon cannot tell: a destroyed object keeps its handle until
 * earlier frames complete, and would then be freed while a later frame uses it.
 */
export class LiveObjects {
  private readonly pipelines = new WeakSet<Pipeline>();
  /** For each destroyed object, the number of the first frame that may not use it. */
  private readonly destroyed = new WeakMap<GpuObject, number>();

  constructor(private readonly device: Device) {}

  addPipeline(pipeline: Pipeline): Pipeline {
    this.pipelines.add(pipeline);
    return pipeline;
  }

  remove(object: GpuObject, fromFrame: number): void {
    if (this.destroyed.has(object)) throw new FrameplanError('STALE_HANDLE', `"${object.name}" is already destroyed`);
    this.destroyed.set(object, fromFrame);
  }

  isAliveIn(frame: number, object: GpuObject): boolean {
    return frame < (this.destroyed.get(object) ?? Number.POSITIVE_INFINITY);
  }

  check(user: string, object: GpuObject): void {
    const refusal = (why: string) => new FrameplanError('STALE_HANDLE', `${user} uses "${object.name}", which ${why}`);
    if (this.destroyed.has(object)) throw refusal('has been destroyed');
    const isOwn = object.kind === 'pipeline' ? this.pipelines.has(object) : this.device.owns(object);
    if (!isOwn) throw refusal('was not made by this engine');
  }

  /** Checks the objects anywhere in a pass's parameters. */
  checkWithin(user: string, params: unknown): void {
    // A Set's loop also visits what is added to it, and a cycle adds nothing.
    const values = new Set([params]);
    for (const value of values) {
      if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) continue;
      if (isGpuObject(value)) this.check(user, value);
      else for (const field of Object.values(value)) if (typeof field === 'object') values.add(field);
    }
  }
}
