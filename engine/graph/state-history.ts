import { type QueueType, queueTypes, type ResourceState } from '../gpu/protocol.js';
import type { GraphResource, Part } from './declarations.js';

/** A value of each queue's fence. */
export type FencePoints = Record<QueueType, number>;

export const noFencePoints = (): FencePoints => ({ graphics: 0, compute: 0, copy: 0 });

/** One mip of one layer, as the work planned so far leaves it. */
export class SubresourceHistory {
  state: ResourceState = 'common';
  /** A buffer's state within each queue's latest batch. It is in the order of `queueTypes`. */
  readonly bufferStates = queueTypes.map((): ResourceState => 'common');
  /** False until its first barrier. */
  defined = false;
  /** The last use wrote it, and no barrier has followed. */
  justWritten = false;
  /** The last use's position among the steps of its frame. */
  step = 0;
  /** The last write. A transition of a texture counts as one. */
  writeQueue: QueueType = 'graphics';
  writeValue = 0;
  /** The fence value of the last use on each queue. Plain fields, since a steady frame reads them from cold caches. */
  graphics = 0;
  compute = 0;
  copy = 0;
}

/** What the graph remembers from frame to frame. */
export class StateHistory {
  /** The highest fence value that has been scheduled on each queue. */
  readonly promised = noFencePoints();
  /** For each queue, the highest values that it has already waited for. */
  readonly awaited = { graphics: noFencePoints(), compute: noFencePoints(), copy: noFencePoints() };
  private readonly resources = new WeakMap<GraphResource, SubresourceHistory[]>();

  allOf(resource: GraphResource): SubresourceHistory[] {
    let all = this.resources.get(resource);
    if (!all) {
      all = Array.from({ length: (resource.mips ?? 1) * (resource.layers ?? 1) }, () => new SubresourceHistory());
      this.resources.set(resource, all);
    }
    return all;
  }

  /** Layer by layer, and within a layer mip by mip. */
  of(resource: GraphResource, { mip, mipCount, layer, layerCount }: Part): SubresourceHistory[] {
    const mips = resource.mips ?? 1;
    const all = this.allOf(resource);
    if (mipCount * layerCount === all.length) return all;
    const part: SubresourceHistory[] = [];
    for (let each = layer; each < layer + layerCount; each++) {
      for (let level = mip; level < mip + mipCount; level++) part.push(all[each * mips + level]);
    }
    return part;
  }
}
