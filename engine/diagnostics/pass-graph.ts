// A frozen frame's passes as plain data, with names in place of handles.

import { TABLES_PER_BUCKET } from '../frame/plan/bucket.js';
import { isMapped } from '../frame/plan/declarations.js';
import type { FramePlan } from '../frame/plan/frame-plan.js';
import { BARRIER_WORDS } from '../gpu/command-encoder.js';
import { enumerations, flagSets, packets, type QueueType } from '../gpu/protocol.js';
import type { GpuResource } from '../gpu/resources.js';
import type { Part } from '../graph/declarations.js';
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
export function passGraphOf(plan: FramePlan): GraphPass[] {
  const names = new Map(
    plan.outline.binding.resources.flatMap((each) => (each ? [[each.handle, each.name] as const] : [])),
  );
  const byTask = new Map<number, GraphPass>();
  for (const { queue, signal, tasks } of plan.batches()) {
    for (const task of tasks) {
      const { name, pass } = plan.tasks[task];
      const barriers = pass ? decodeBarriers(pass.barriers, names) : [];
      byTask.set(task, { name, queue, signal, resources: [], inputs: [], barriers });
    }
  }

  // A texture has several last writers where passes write different mips or layers.
  const lastWrites = new Map<GpuResource, { part: Part; writer: GraphPass }[]>();
  for (const [task, pass] of byTask) {
    const uses = plan.tasks[task].pass?.uses.filter(({ resource }) => !isMapped(resource)) ?? [];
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
