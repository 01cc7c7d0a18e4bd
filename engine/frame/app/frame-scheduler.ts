import { packBarrier } from '../../gpu/command-encoder.js';
import { queueTypes } from '../../gpu/protocol.js';
import type { GpuResource } from '../../gpu/resources.js';
import { type PassNode, purposes, type Use } from '../../graph/declarations.js';
import type { Batch, Step } from '../../graph/schedule.js';
import { schedule } from '../../graph/schedule.js';
import type { TrackedResources } from '../../graph/schedule-cache.js';
import type { FencePoints } from '../../graph/state-history.js';
import { StateHistory } from '../../graph/state-history.js';
import { isMapped } from '../plan/declarations.js';
import type {
  BindingOutline,
  FrameOutline,
  PassOutline,
  PrologueOutline,
  Schedule,
  SlotUse,
  TaskOutline,
} from '../plan/plan-outline.js';
import type { Plan } from './plan.js';
import type { Prologue } from './prologue.js';

/** A pass with this frame's resources. */
export interface ScheduledPass extends PassNode<GpuResource> {
  task: number;
}

/** The part of a frame that its barriers and waits depend on. */
type ScheduleInput = Pick<FrameOutline, 'plan' | 'prologue' | 'binding'>;

/** The plan's passes, with the prologue's among them. */
function orderOf({ order, outline }: Plan<never>, prologue: Prologue | undefined): readonly number[] {
  if (!prologue) return order;
  const { first, afterCopies, last } = prologue.places;
  // A pass that unpacks an upload counts as a copy, so that the copies after it stay ahead of streaming.
  const isCopy = (task?: TaskOutline) => task?.pass?.queue === 'copy' || task?.phase === 'upload';
  const copies = [...order, -1].findIndex((task) => !isCopy(outline.tasks[task]));
  return [...first, ...order.slice(0, copies), ...afterCopies, ...order.slice(copies), ...last];
}

function passesOf(frame: ScheduleInput, order: readonly number[], aliasedSlots: readonly number[]): ScheduledPass[] {
  const { plan, prologue } = frame;
  const { chunks, resources } = frame.binding;
  const tasks = [...plan.tasks, ...(prologue?.tasks ?? [])];
  const inactive = new Set(aliasedSlots);
  const passes: ScheduledPass[] = [];
  for (const task of order) {
    const { name, pass } = tasks[task];
    if (!pass || chunks[task] === 0) continue;
    const uses: Use<GpuResource>[] = [];
    const added = (pass.bindless && prologue?.bindlessUses?.[pass.bindless]) ?? [];
    for (const { slot, purpose, reads, writes, mip, mipCount, layer, layerCount } of [...pass.uses, ...added]) {
      const resource = resources[slot] as GpuResource;
      if (isMapped(resource)) continue;
      const activates = inactive.delete(slot);
      uses.push({ resource, purpose, reads, writes, mip, mipCount, layer, layerCount, activates });
    }
    passes.push({ name, queue: pass.queue, uses, startsBatch: pass.startsBatch ?? chunks[task] > 1, task });
  }
  return passes;
}

/** All that a schedule depends on of a prologue, besides its resources' states. */
function describePrologue({ places }: Prologue, { plan, prologue, binding }: ScheduleInput, key: number[]): void {
  const { tasks, bindlessUses } = prologue as PrologueOutline;
  const describeUses = (uses: readonly SlotUse[]) => {
    key.push(uses.length);
    for (const { slot, purpose, reads, writes, mip, mipCount, layer, layerCount } of uses) {
      const resource = binding.resources[slot] as GpuResource;
      key.push(slot, purposes.indexOf(purpose), Number(reads), Number(writes), mip, mipCount, layer, layerCount);
      if (resource.kind === 'texture') key.push(resource.mips, Number(resource.usage.includes('target')));
      else key.push(0, Number(isMapped(resource)));
    }
  };
  key.push(binding.chunks.length);
  for (const placed of [places.first, places.afterCopies, places.last]) {
    key.push(placed.length);
    for (const task of placed) {
      const { queue, startsBatch, bindless, uses } = tasks[task - plan.tasks.length].pass as PassOutline;
      key.push(task, queueTypes.indexOf(queue), Number(startsBatch ?? binding.chunks[task] > 1));
      key.push(bindless ? (bindless === 'all' ? 2 : 1) : 0);
      describeUses(uses);
    }
  }
  describeUses(bindlessUses?.all ?? []);
  describeUses(bindlessUses?.cutouts ?? []);
}

/** Names resources by slot, and fence values by offset. */
function toSchedule(
  batches: readonly Batch<ScheduledPass>[],
  { chunks, resources }: BindingOutline,
  base: FencePoints,
): Schedule {
  const slots = new Map(resources.map((resource, slot) => [resource, slot]));
  const barriers: (number[] | undefined)[] = chunks.map(() => undefined);
  const taskOf = (step: Step<ScheduledPass>) => {
    const task = step.pass?.task ?? barriers.length;
    const words: number[] = [];
    for (const barrier of step.barriers) packBarrier(words, { handle: slots.get(barrier.resource) as number }, barrier);
    barriers[task] = words;
    return task;
  };
  const outlines = batches.map(({ queue, waits, steps, signal }) => ({
    queue,
    waits: waits.map((wait) => ({ queue: wait.queue, value: wait.value - base[wait.queue] })),
    tasks: steps.map(taskOf),
    signal: signal - base[queue],
  }));
  const handOvers = batches.flatMap(({ queue, steps }) => steps.flatMap(({ pass }) => (pass ? [] : queue)));
  return { batches: outlines, barriers, handOvers };
}

/** Gives each frame its barriers and waits, and keeps the state history from one frame to the next. App thread. */
export class FrameScheduler {
  readonly history = new StateHistory();

  /** `edit` injects a fault. */
  constructor(private readonly edit?: (batches: Batch<ScheduledPass>[]) => void) {}

  /** Whether a pass is left out, or is split, decides the batches. */
  track(plan: Plan<never>, prologue: Prologue | undefined, frame: ScheduleInput): TrackedResources {
    const { chunks, resources } = frame.binding;
    const variant = plan.variableChunks.map(({ task }) => Math.min(chunks[task], 2));
    if (prologue) describePrologue(prologue, frame, variant);
    return plan.schedules.track(this.history, resources, variant);
  }

  /** Advances the state history, so the frame must be submitted. The fences have already reached `completed`. */
  schedule(
    plan: Plan<never>,
    prologue: Prologue | undefined,
    frame: ScheduleInput,
    aliasedSlots: readonly number[],
    completed: FencePoints,
  ): Schedule {
    const { history } = this;
    const base = { ...history.promised };
    const batches = schedule(passesOf(frame, orderOf(plan, prologue), aliasedSlots), history, completed);
    this.edit?.(batches);
    return toSchedule(batches, frame.binding, base);
  }
}
