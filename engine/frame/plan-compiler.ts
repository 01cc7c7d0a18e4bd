import type { Handle } from '../gpu/addon.js';
import { packBarrier } from '../gpu/command-encoder.js';
import type { QueueType } from '../gpu/protocol.js';
import { type GpuResource, type TextureView, viewOf } from '../gpu/resources.js';
import { lifetimesOf } from '../graph/aliasing.js';
import { checkPasses } from '../graph/check-passes.js';
import { cullPasses } from '../graph/cull-passes.js';
import type { GraphResource, PassNode, Use } from '../graph/declarations.js';
import { type Step, schedule } from '../graph/schedule.js';
import { type FencePoints, StateHistory } from '../graph/state-history.js';
import { TIMESTAMPS_PER_BUCKET } from './bucket.js';
import type { FrameResource, JobDeclaration, ResourceUse, TransientTexture } from './declarations.js';
import type { DeclaredPass, FrameBuilder } from './frame-builder.js';
import type { DeclaredBinding, FramePlan, PlannedTask } from './frame-plan.js';
import type { AppInstruments } from './instruments.js';
import type { TransientTargets } from './transient-targets.js';

/** A pass whose transient textures have their memory. */
export interface RealizedPass extends PassNode<GpuResource> {
  task: number;
  resources: Record<string, DeclaredBinding>;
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

function planTask({
  name,
  module,
  imports,
  params,
  chunks = 1,
  after = [],
  essential = false,
}: Partial<JobDeclaration> & { name: string }): PlannedTask {
  return { name, module, imports, params, chunks, firstJob: 0, after, essential, pass: undefined };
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
    const realUse = (use: Use<FrameResource>): Use<GpuResource> => {
      if (!isTransient(use.resource)) return use as Use<GpuResource>;
      const { resource, purpose, reads, writes, mip, mipCount, layer, layerCount } = use;
      return { resource: real(resource), purpose, reads, writes, mip, mipCount, layer, layerCount };
    };
    const sampledView = (use: ResourceUse) => {
      const texture = real(use.resource);
      return use.purpose === 'sampled' && texture.kind === 'texture' ? viewOf(texture, use) : [];
    };

    return passes.map(({ name, queue, endsBatch, task, uses, declaration }) => {
      const { alsoUses = [], settledUses = [] } = declaration;
      const resources: RealizedPass['resources'] = {};
      for (const key in declaration.uses)
        resources[key] = bindingOf(real(declaration.uses[key].resource), declaration.uses[key]);
      return {
        name,
        queue,
        endsBatch,
        task,
        resources,
        bindless: this.instruments.monitor && [...alsoUses, ...settledUses].flatMap(sampledView),
        uses: uses.map(realUse),
      };
    });
  }

  /** The history advances, so the plan must be run or abandoned. `completed` will hold before it is submitted. */
  compile(frame: FrameBuilder, passes: readonly RealizedPass[], completed: FencePoints): FramePlan {
    const { bytes, savedBytes } = this.transients.usage;
    frame.figures.transientBytes = bytes;
    frame.figures.transientSavedBytes = savedBytes;
    const tasks = frame.tasks.map(planTask);
    // A pass has no jobs unless the schedule holds it.
    for (const { task } of frame.passes) tasks[task].chunks = 0;
    let timestamp = frame.slot * TIMESTAMPS_PER_BUCKET;

    const planStep = (queue: QueueType, { pass, barriers }: Step<RealizedPass>): number => {
      const task = pass?.task ?? tasks.push(planTask({ name: 'hand-over' })) - 1;
      const words: number[] = [];
      for (const barrier of barriers) packBarrier(words, barrier.resource, barrier);
      tasks[task].chunks = frame.tasks[task]?.chunks ?? 1;
      tasks[task].pass = { queue, barriers: words, resources: pass?.resources ?? {}, timestamp };
      if (pass?.bindless) tasks[task].pass.bindless = pass.bindless;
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

    let jobs = 0;
    for (const task of tasks) {
      task.firstJob = jobs;
      jobs += task.chunks;
    }
    const { number, slot, presentation } = frame;
    return { number, slot, tasks, batches, fencePoints: { ...this.history.promised }, presentation };
  }
}
