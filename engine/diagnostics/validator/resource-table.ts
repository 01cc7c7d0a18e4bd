// The state of every resource after the work submitted so far.
import type { MemoryKind, QueueType, ResourceState } from '../../gpu/protocol.js';
import type { Part } from '../../graph/declarations.js';
import type { Work } from './clocks.js';

export interface ResourceFacts {
  handle: number;
  name: string;
  kind: 'buffer' | 'texture' | 'pipeline';
  memory?: MemoryKind;
  mips?: number;
  layers?: number;
  /** Only a texture can share its memory. */
  placement?: { heap: number; start: number; end: number };
}

export interface Subresource {
  state: ResourceState;
  /** A texture holds garbage until a barrier discards it. */
  initialized: boolean;
  /** The last use on each queue. */
  uses: Record<QueueType, Work | undefined>;
  /** The last write, or for a texture the last write or transition. */
  change: Work | undefined;
  /** The last pass that stored to it. */
  writer: Work | undefined;
  /** The last use, if no barrier has followed it. */
  unfenced: { work: Work; pass: number; wrote: boolean } | undefined;
}

/** Copies field by field, so that all copies have one hidden class. Spreads made validation several times slower. */
export function copyOf({ state, initialized, uses, change, writer, unfenced }: Subresource): Subresource {
  const { graphics, compute, copy } = uses;
  return { state, initialized, uses: { graphics, compute, copy }, change, writer, unfenced };
}

const unused = (initialized: boolean): Subresource => ({
  state: 'common',
  initialized,
  uses: { graphics: undefined, compute: undefined, copy: undefined },
  change: undefined,
  writer: undefined,
  unfenced: undefined,
});

export class TrackedResource {
  /** Layer by layer, and within a layer mip by mip. */
  readonly subresources: Readonly<Subresource>[];
  /** The live textures whose memory overlaps this one's. */
  readonly neighbours = new Set<TrackedResource>();
  /** The name of the aliasing texture that has used the memory since this one did. */
  displacedBy: string | undefined;
  /** By layer. */
  readonly bindlessSlots = new Map<number, number>();

  constructor(readonly facts: ResourceFacts) {
    this.subresources = new Array((facts.mips ?? 1) * (facts.layers ?? 1)).fill(unused(facts.kind !== 'texture'));
  }

  indexAt(mip: number, layer: number): number {
    return layer * (this.facts.mips ?? 1) + mip;
  }

  partAt(index: number): Part {
    const mips = this.facts.mips ?? 1;
    return { mip: index % mips, mipCount: 1, layer: Math.floor(index / mips), layerCount: 1 };
  }

  describe(index: number): string {
    const { mip, layer } = this.partAt(index);
    return `"${this.facts.name}"${this.subresources.length > 1 ? ` (mip ${mip}, layer ${layer})` : ''}`;
  }
}

function shareMemory({ placement: a }: ResourceFacts, { placement: b }: ResourceFacts): boolean {
  return a !== undefined && a.heap === b?.heap && a.start < b.end && b.start < a.end;
}

export class ResourceTable {
  private readonly resources = new Map<number, TrackedResource>();
  private readonly slots = new Map<number, { texture: TrackedResource | undefined; layer: number }>();

  get(handle: number): TrackedResource | undefined {
    return this.resources.get(handle);
  }

  add(facts: ResourceFacts): void {
    const added = new TrackedResource(facts);
    for (const other of this.resources.values()) {
      if (!shareMemory(facts, other.facts)) continue;
      added.neighbours.add(other);
      other.neighbours.add(added);
      if (other.subresources.some(({ change }) => change)) added.displacedBy = other.facts.name;
    }
    this.resources.set(facts.handle, added);
  }

  remove(handle: number): void {
    const removed = this.resources.get(handle);
    for (const neighbour of removed?.neighbours ?? []) neighbour.neighbours.delete(removed as TrackedResource);
    this.resources.delete(handle);
  }

  setBindless(slot: number, handle: number, layer: number): void {
    const old = this.slots.get(slot);
    if (old?.texture?.bindlessSlots.get(old.layer) === slot) old.texture.bindlessSlots.delete(old.layer);
    const texture = this.resources.get(handle);
    texture?.bindlessSlots.set(layer, slot);
    this.slots.set(slot, { texture, layer });
  }
}
