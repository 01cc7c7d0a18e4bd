// A frozen frame's passes as plain data, with names in place of handles.

import type { FrozenFrame } from '../frame/app/pending-frame.js';
import { TABLES_PER_BUCKET } from '../frame/plan/bucket.js';
import type { FrameResource, ResourceUse } from '../frame/plan/declarations.js';
import { BARRIER_WORDS } from '../gpu/command-encoder.js';
import { enumerations, flagSets, packets, type QueueType } from '../gpu/protocol.js';
import { covers, overlaps } from '../graph/declarations.js';

export interface GraphBarrier {
  resource: string;
  /** Such as `renderTarget → shaderRead`. */
  change: string;
}

export interface GraphPass {
  name: string;
  queue: QueueType;
  /** The value that its batch signals. */
  signal: number;
  resources: string[];
  /** What it reads from earlier passes of the frame. */
  inputs: { resource: string; writer: GraphPass }[];
  barriers: GraphBarrier[];
}

export const describeTables = (slot: number): string =>
  `slot ${slot}, tables ${slot * TABLES_PER_BUCKET} to ${(slot + 1) * TABLES_PER_BUCKET - 1}`;

function resourceNames({ builder, plan }: FrozenFrame): Map<number, string> {
  const bound = plan.tasks.flatMap(({ pass }) => pass?.bindings ?? []);
  const resources = [
    ...bound.map((binding) => ('texture' in binding ? binding.texture : binding.buffer)),
    ...builder.passes.flatMap(({ uses }) => uses.map(({ resource }) => resource)),
  ];
  return new Map(resources.flatMap((each) => ('handle' in each ? [[each.handle, each.name] as const] : [])));
}

function decodeBarriers(words: readonly number[], names: ReadonlyMap<number, string>): GraphBarrier[] {
  return Array.from({ length: words.length / BARRIER_WORDS }, (_, index) => {
    const field = (name: (typeof packets.barrier)[number]) =>
      words[index * BARRIER_WORDS + packets.barrier.indexOf(name)];
    const [before, after] = [field('before'), field('after')].map((code) => enumerations.ResourceState[code]);
    const flags = flagSets.BarrierFlag.filter((_, bit) => field('flags') & (1 << bit));
    const change = before === after && flags.length === 0 ? `${after}, between writes` : `${before} → ${after}`;
    return {
      resource: names.get(field('resource')) ?? `resource ${field('resource')}`,
      change: flags.length > 0 ? `${change} (${flags.join(', ')})` : change,
    };
  });
}

/** In the order that they are submitted. */
export function passGraphOf(frozen: FrozenFrame): GraphPass[] {
  const { builder, plan } = frozen;
  const names = resourceNames(frozen);
  const byTask = new Map<number, GraphPass>();
  for (const { queue, signal, tasks } of plan.batches) {
    for (const task of tasks) {
      const { name, pass } = plan.tasks[task];
      const barriers = pass ? decodeBarriers(pass.barriers, names) : [];
      byTask.set(task, { name, queue, signal, resources: [], inputs: [], barriers });
    }
  }

  // A texture has several last writers where passes write different mips or layers.
  const lastWrites = new Map<FrameResource, { part: ResourceUse; writer: GraphPass }[]>();
  for (const { task, uses } of builder.passes) {
    const pass = byTask.get(task);
    if (!pass) continue; // The graph culled it.
    pass.resources = [...new Set(uses.map(({ resource }) => resource.name))];
    for (const read of uses.filter(({ reads }) => reads)) {
      for (const { part, writer } of lastWrites.get(read.resource) ?? []) {
        const isKnown = pass.inputs.some((input) => input.writer === writer && input.resource === read.resource.name);
        if (overlaps(part, read) && !isKnown) pass.inputs.push({ resource: read.resource.name, writer });
      }
    }
    for (const write of uses.filter(({ writes }) => writes)) {
      const left = (lastWrites.get(write.resource) ?? []).filter(({ part }) => !covers(write, part));
      lastWrites.set(write.resource, [...left, { part: write, writer: pass }]);
    }
  }
  return [...byTask.values()];
}
