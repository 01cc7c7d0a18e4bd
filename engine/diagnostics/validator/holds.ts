// A hold marks something that submitted GPU work uses, so that the CPU must not touch it until that work's fence.
import { type Clock, hasEnded, type Work } from './clocks.js';
import type { ListDigest } from './list-digest.js';
import type { ResourceTable } from './resource-table.js';
import { isWrite } from './state-rules.js';

const KINDS = { list: 0, table: 1, bindless: 2, object: 3, bytes: 4 };
const KIND_COUNT = Object.keys(KINDS).length;

/** `id` is a handle, or the number of a table or slot. */
export const keyOf = (kind: keyof typeof KINDS, id: number): number => id * KIND_COUNT + KINDS[kind];

export interface Hold {
  key: number;
  /** The name of the resource or list. */
  name: string;
  work: Work;
  lastWriter: Work | undefined;
  /** The byte range, for a mapped buffer. */
  start: number;
  end: number;
  writes: boolean;
}

/** Call after `BatchCheck.play` has replayed the list. */
export function holdsOf(handle: number, list: ListDigest, work: Work, resources: ResourceTable): Hold[] {
  const holds: Hold[] = [];
  const keys = new Set<number>();
  const hold = (key: number, name: string, lastWriter?: Work) => {
    if (!keys.has(key)) holds.push({ key, name, work, lastWriter, start: 0, end: 0, writes: false });
    keys.add(key);
  };

  for (const command of list.commands) {
    const resource = resources.get(command.resource);
    if (!resource) continue;
    const { name, memory = 'device' } = resource.facts;
    const { writer } = resource.subresources[resource.indexAt(command.part.mip, command.part.layer)];
    hold(keyOf('object', command.resource), name, writer);
    if (!('access' in command)) continue;

    const { descriptor, bytes, access, part } = command;
    if (memory !== 'device' && bytes) {
      const key = keyOf('bytes', command.resource);
      holds.push({
        key,
        name,
        work,
        lastWriter: undefined,
        start: bytes.start,
        end: bytes.end,
        writes: isWrite(access),
      });
    }
    if (typeof descriptor === 'number') hold(keyOf('table', descriptor), name, writer);
    if (descriptor !== 'bindless') continue;
    for (let layer = part.layer; layer < part.layer + part.layerCount; layer++) {
      const slot = resource.bindlessSlots.get(layer);
      if (slot !== undefined) hold(keyOf('bindless', slot), name, writer);
    }
  }
  hold(keyOf('list', handle), list.name);
  for (const table of list.tables) hold(keyOf('table', table), list.name);
  for (const pipeline of list.pipelines)
    hold(keyOf('object', pipeline), resources.get(pipeline)?.facts.name ?? 'a pipeline');
  return holds;
}

/** The holds whose fence this thread has not yet seen complete, even if the GPU has already finished. */
export class Holds {
  private readonly byKey = new Map<number, Hold[]>();

  add(holds: readonly Hold[]): void {
    for (const hold of holds) if (!this.byKey.get(hold.key)?.push(hold)) this.byKey.set(hold.key, [hold]);
  }

  on(kind: keyof typeof KINDS, id: number): readonly Hold[] {
    return this.byKey.get(keyOf(kind, id)) ?? [];
  }

  onBytes(buffer: number, start: number, end: number): Hold[] {
    return this.on('bytes', buffer).filter((hold) => hold.start < end && start < hold.end);
  }

  release(evidence: Clock, keys: Iterable<number> = this.byKey.keys()): void {
    for (const key of keys) {
      const left = this.byKey.get(key)?.filter(({ work }) => !hasEnded(work, evidence));
      if (left?.length) this.byKey.set(key, left);
      else this.byKey.delete(key);
    }
  }
}
