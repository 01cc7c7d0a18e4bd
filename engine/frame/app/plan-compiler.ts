import type { Handle } from '../../gpu/addon.js';
import { packBarrier } from '../../gpu/command-encoder.js';
import type { QueueType } from '../../gpu/protocol.js';
import { type GpuResource, type TextureView, viewOf } from '../../gpu/resources.js';
import { lifetimesOf } from '../../graph/aliasing.js';
import { checkPasses } from '../../graph/check-passes.js';
import { cullPasses } from '../../graph/cull-passes.js';
import type { GraphResource, PassNode, Use } from '../../graph/declarations.js';
import { type Step, schedule } from '../../graph/schedule.js';
import { type FencePoints, StateHistory } from '../../graph/state-history.js';
import { TIMESTAMPS_PER_BUCKET } from '../plan/bucket.js';
import type { FrameResource, PassDeclaration, ResourceUse, TransientTexture } from '../plan/declarations.js';
import type { DeclaredBinding, FramePlan } from '../plan/frame-plan.js';
import type { AppInstruments } from '../plan/instruments.js';
import { type DeclaredPass, type FrameBuilder, taskOf } from './frame-builder.js';
import type { TransientTargets } from './transient-targets.js';

/** A pass whose transient textures have their memory. */
export interface RealizedPass extends PassNode<GpuResource> {
  task: number;
  names: readonly string[];
  bindings: readonly DeclaredBinding[];
  bindless: TextureView[] | undefined;
}

const isTransient = (resource: GraphResource): resource is TransientTexture => 'transient' in resource;

function bindingOf(
  resource: GpuResource,
  { purpose, range, mip, mipCount, layer, layerCount }: ResourceUse,
): DeclaredBinding {
  if (resource.kind === 'texture') return { texture: resource, mip, mipCount, layer, layerCount, purpose };
  return { buffer: resource, offset: range?.offset ?? 0, size: range?.size ?? resource.size, purpose };
}

const gatesOf = ({ gates }: FrameBuilder, steps: readonly Step<RealizedPass>[]) =>
  gates.size === 0 ? [] : steps.flatMap(({ pass }) => (pass && gates.get(pass.name)) ?? []);

/** Turns declarations into a FramePlan, and keeps the state history from one plan to the next. */
export class PlanCompiler {
  private readonly history = new StateHistory();

  constructor(
    private readonly fences: Record<QueueType, Handle<'fence'>>,
    private readonly transients: TransientTargets,
    private readonly instruments: AppInstruments = {},
  ) {}

  /** The half that can throw. It leaves the history as it was. */
  realize(declared: readonly DeclaredPass[]): RealizedPass[] {
    checkPasses(declared, isTransient);
    const passes = cullPasses(declared, isTransient);
    const textures = this.transients.realize(lifetimesOf(passes, isTransient));
    const real = (resource: FrameResource) =>
      (isTransient(resource) ? textures.get(resource) : resource) as GpuResource;
    const realUse = (use: ResourceUse): ResourceUse & Use<GpuResource> => {
      if (!isTransient(use.resource)) return use as ResourceUse & Use<GpuResource>;
      const { resource, purpose, reads, writes, mip, mipCount, layer, layerCount, range } = use;
      return { resource: real(resource), purpose, reads, writes, mip, mipCount, layer, layerCount, range };
    };
    const binding = (use: ResourceUse) => bindingOf(real(use.resource), use);
    const sampledView = (use: ResourceUse) => {
      const texture = real(use.resource);
      return use.purpose === 'sampled' && texture.kind === 'texture' ? viewOf(texture, use) : [];
    };
    const bindlessOf = ({ alsoUses = [], settledUses = [] }: PassDeclaration) =>
      [...alsoUses, ...settledUses].flatMap(sampledView);

    return passes.map(({ name, queue, startsBatch, task, uses, names, named, declaration }) => ({
      name,
      queue,
      startsBatch,
      task,
      names,
      bindings: named.map(binding),
      bindless: this.instruments.monitor && bindlessOf(declaration),
      uses: uses.map(realUse),
    }));
  }

  /** The history advances, so the plan must be run or abandoned. `completed` will hold before it is submitted. */
  compile(frame: FrameBuilder, passes: readonly RealizedPass[], completed: FencePoints): FramePlan {
    const { bytes, savedBytes } = this.transients.usage;
    frame.figures.transientBytes = bytes;
    frame.figures.transientSavedBytes = savedBytes;
    const { tasks } = frame;
    let timestamp = frame.slot * TIMESTAMPS_PER_BUCKET;

    const planStep = (queue: QueueType, { pass, barriers }: Step<RealizedPass>): number => {
      const task = pass?.task ?? tasks.push(taskOf({ name: 'hand-over' })) - 1;
      const words: number[] = [];
      for (const barrier of barriers) packBarrier(words, barrier.resource, barrier);
      const { names = [], bindings = [], bindless } = pass ?? {};
      tasks[task].pass = { queue, barriers: words, names, bindings, bindless, timestamp };
      timestamp += 2;
      return task;
    };

    const scheduled = schedule(passes, this.history, { completed, aliased: this.transients.aliased });
    this.instruments.seams?.editSchedule?.(scheduled);
    const batches = scheduled.map(({ queue, waits, steps, signal }) => ({
      queue,
      waits: waits.map((wait) => ({ fence: this.fences[wait.queue], value: wait.value })).concat(gatesOf(frame, steps)),
      tasks: steps.map((step) => planStep(queue, step)),
      signal,
    }));

    // A pass has no jobs unless the schedule holds it.
    for (const { task } of frame.passes) if (!tasks[task].pass) tasks[task].chunks = 0;
    let jobs = 0;
    for (const task of tasks) {
      task.firstJob = jobs;
      jobs += task.chunks;
    }
    const { number, slot, presentation } = frame;
    return { number, slot, tasks, batches, fencePoints: { ...this.history.promised }, presentation };
  }
}
