// A frame as workers, the submit thread and the diagnostics see it. It never changes.

import { BARRIER_WORDS } from '../../gpu/command-encoder.js';
import type { QueueType } from '../../gpu/protocol.js';
import { packets } from '../../gpu/protocol.js';
import type { Binding, GpuResource, TextureView } from '../../gpu/resources.js';
import { viewOf } from '../../gpu/resources.js';
import type { Purpose, Use } from '../../graph/declarations.js';
import type { FencePoints } from '../../graph/state-history.js';
import type { TaskShape } from '../../jobs/job-table.js';
import { TIMESTAMPS_PER_BUCKET } from './bucket.js';
import type { BatchOutline, FrameOutline, PassOutline, TaskOutline } from './plan-outline.js';

export type DeclaredBinding = Binding & { purpose: Purpose };

/** The task's name in error messages. */
export const describeTask = ({ pass, name }: PlannedTask): string => `${pass ? 'pass' : 'job'} "${name}"`;

/** The engine's own work on the scene's tables. It always ends, so the watchdog leaves it alone, and cannot be redone. */
export const isVital = ({ essential, pass, imports }: TaskOutline): boolean => essential && !pass && !imports;

const handOverOn = (queue: QueueType): TaskOutline => ({
  name: 'hand-over',
  phase: 'record',
  module: undefined,
  imports: undefined,
  params: undefined,
  paramsIndex: undefined,
  valuesIndex: undefined,
  after: [],
  essential: false,
  writesConstants: false,
  pass: { queue, names: [], uses: [], bindless: undefined, startsBatch: false },
});
const HAND_OVERS = { graphics: handOverOn('graphics'), compute: handOverOn('compute'), copy: handOverOn('copy') };

/** A pass with this frame's resources in its slots. Only a thread that records it looks them up. */
export class PlannedPass {
  readonly queue: QueueType;
  readonly names: readonly string[];

  constructor(
    private readonly outline: PassOutline,
    private readonly frame: FrameOutline,
    private readonly task: number,
    /** The index of the start timestamp. The end timestamp follows it. Absent if the bucket has none left. */
    readonly timestamp: number | undefined,
  ) {
    this.queue = outline.queue;
    this.names = outline.names;
  }

  /** Barrier packets that bring its resources into their entry states. */
  get barriers(): number[] {
    const words = this.frame.schedule.barriers[this.task]?.slice() ?? [];
    for (let at = packets.barrier.indexOf('resource'); at < words.length; at += BARRIER_WORDS)
      words[at] = this.resourceIn(words[at]).handle;
    return words;
  }

  /** In the order of `names`. */
  get bindings(): DeclaredBinding[] {
    return this.names.map((_, index) => {
      const { slot, purpose, range, mip, mipCount, layer, layerCount } = this.outline.uses[index];
      const resource = this.resourceIn(slot);
      if (resource.kind === 'texture') return { texture: resource, mip, mipCount, layer, layerCount, purpose };
      return { buffer: resource, offset: range?.offset ?? 0, size: range?.size ?? resource.size, purpose };
    });
  }

  /** The named ones come first. */
  get uses(): Use<GpuResource>[] {
    const { uses, bindless } = this.outline;
    const added = (bindless && this.frame.prologue?.bindlessUses?.[bindless]) ?? [];
    return [...uses, ...added].map((use) => ({ ...use, resource: this.resourceIn(use.slot) }));
  }

  /** What its shaders may sample through bindless descriptors. */
  get bindless(): TextureView[] {
    const settled = (this.outline.bindless && this.frame.settledTextures) ?? [];
    const declared = this.uses
      .slice(this.names.length)
      .flatMap(({ resource, purpose }) => (purpose === 'sampled' && resource.kind === 'texture' ? resource : []));
    return [...declared, ...settled].map((texture) => viewOf(texture));
  }

  private resourceIn(slot: number): GpuResource {
    return this.frame.binding.resources[slot] as GpuResource;
  }
}

export interface PlannedTask extends TaskShape {
  name: string;
  outline: TaskOutline;
  /** Absent also if the frame leaves the pass out. */
  pass: PlannedPass | undefined;
}

export class FramePlan {
  readonly number: number;
  readonly slot: number;
  readonly tasks: PlannedTask[] = [];

  constructor(readonly outline: FrameOutline) {
    const { number, plan, prologue, binding, schedule } = outline;
    const { slot, chunks } = binding;
    this.number = number;
    this.slot = slot;
    let [firstJob, timestamps] = [0, 0];
    for (let index = 0; index < chunks.length + schedule.handOvers.length; index++) {
      const task =
        plan.tasks[index] ??
        prologue?.tasks[index - plan.tasks.length] ??
        HAND_OVERS[schedule.handOvers[index - chunks.length]];
      const count = chunks[index] ?? 1;
      const timestamp = timestamps < TIMESTAMPS_PER_BUCKET ? slot * TIMESTAMPS_PER_BUCKET + timestamps : undefined;
      const pass = task.pass && count > 0 ? new PlannedPass(task.pass, outline, index, timestamp) : undefined;
      this.tasks.push({ name: task.name, chunks: count, firstJob, after: task.after, outline: task, pass });
      firstJob += count;
      if (pass) timestamps += 2;
    }
  }

  /** In the order that they are submitted, with this frame's fence values. */
  batches(): BatchOutline[] {
    const { schedule, fenceBase } = this.outline;
    return schedule.batches.map(({ queue, waits, tasks, signal }) => ({
      queue,
      waits: waits.map((wait) => ({ queue: wait.queue, value: fenceBase[wait.queue] + wait.value })),
      tasks,
      signal: fenceBase[queue] + signal,
    }));
  }

  /** When all of these have completed, so have this frame and every earlier one. */
  fencePoints(): FencePoints {
    const { schedule, fenceBase } = this.outline;
    const points = { ...fenceBase };
    for (const { queue, signal } of schedule.batches) points[queue] = fenceBase[queue] + signal;
    return points;
  }
}
