import { alignUp } from '../gpu/range-allocator.js';
import type { GraphResource, PassNode } from './declarations.js';

export interface Lifetime {
  /** Positions of the first and last pass that use the resource. */
  first: number;
  last: number;
  /** Pass order determines when memory is free only on the graphics queue. */
  graphicsQueueOnly: boolean;
}

export function lifetimesOf<Transient extends GraphResource>(
  passes: readonly PassNode[],
  isTransient: (resource: GraphResource) => resource is Transient,
): Map<Transient, Lifetime> {
  const lifetimes = new Map<Transient, Lifetime>();
  passes.forEach(({ uses, queue }, position) => {
    for (const { resource } of uses) {
      if (!isTransient(resource)) continue;
      const lifetime = lifetimes.get(resource);
      if (lifetime) {
        lifetime.last = position;
        lifetime.graphicsQueueOnly &&= queue === 'graphics';
      } else {
        lifetimes.set(resource, { first: position, last: position, graphicsQueueOnly: queue === 'graphics' });
      }
    }
  });
  return lifetimes;
}

export interface AliasedResource extends Pick<Lifetime, 'first' | 'last'> {
  size: number;
  alignment: number;
}

/** Packs resources into one block, largest first. Two share bytes only if their lifetimes do not overlap. */
export function packByLifetime(tenants: readonly AliasedResource[]): { offsets: number[]; size: number } {
  const offsets: number[] = [];
  const placed: (AliasedResource & { offset: number })[] = [];
  for (const [index, tenant] of [...tenants.entries()].sort(([, a], [, b]) => b.size - a.size)) {
    const neighbours = placed.filter(({ first, last }) => first <= tenant.last && tenant.first <= last);
    let offset = 0;
    for (const neighbour of neighbours.sort((a, b) => a.offset - b.offset)) {
      if (offset + tenant.size <= neighbour.offset) break;
      offset = Math.max(offset, alignUp(neighbour.offset + neighbour.size, tenant.alignment));
    }
    offsets[index] = offset;
    placed.push({ ...tenant, offset });
  }
  return { offsets, size: Math.max(0, ...placed.map(({ offset, size }) => offset + size)) };
}
