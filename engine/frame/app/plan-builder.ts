import { checkInteger, FrameplanError } from '../../common/errors.js';
import type { TextureDesc } from '../../gpu/addon.js';
import { pin } from '../../gpu/pin.js';
import type { MemoryKind } from '../../gpu/protocol.js';
import type { GpuBuffer, GpuTexture } from '../../gpu/resources.js';
import { shapeOf } from '../../gpu/resources.js';
import { lifetimesOf } from '../../graph/aliasing.js';
import { checkPasses } from '../../graph/check-passes.js';
import { cullPasses } from '../../graph/cull-passes.js';
import type { GraphResource, PassNode } from '../../graph/declarations.js';
import { ScheduleCache } from '../../graph/schedule-cache.js';
import { MAX_JOBS, MAX_TASKS } from '../../jobs/job-table.js';
import type {
  FrameResource,
  FrameTexture,
  ImportedBuffer,
  ImportedTexture,
  JobDeclaration,
  PassDeclaration,
  ResourceUse,
  TaskId,
  TransientTexture,
} from '../plan/declarations.js';
import { FRAME_CONSTANTS, FrameValue, isMapped, use } from '../plan/declarations.js';
import type { PassOutline, Presentation, SlotUse, Tally, TaskOutline } from '../plan/plan-outline.js';
import type { Plan, ResolveResource, ScratchSize } from './plan.js';

/** A view with every effect takes about a hundred, and a frame may have 64 views. */
export const MAX_PASSES = 8192;
/** The rest of the job table is for a frame's prologue and its hand-overs. */
const [MAX_PLAN_TASKS, MAX_PLAN_JOBS] = [MAX_TASKS / 2, (MAX_JOBS * 3) / 4];
/** Each chunk of a pass is a command list, which takes a handle. One Execute takes 16,384 of them. */
const [MAX_PASS_CHUNKS, MAX_LISTS] = [4096, 32_768];

interface DeclaredPass extends PassNode<FrameResource> {
  task: TaskId;
}

/** A builder's first task, slot and value indices. A prologue's follow those of its plan. */
export interface FirstNumbers {
  task: number;
  slot: number;
  value: number;
}

const isTransient = (resource: GraphResource): resource is TransientTexture => 'transient' in resource;

/** Collects jobs and passes, and compiles them into a Plan. App thread. */
export class PlanBuilder<Inputs> {
  private readonly tasks: TaskOutline[] = [];
  private readonly passes: DeclaredPass[] = [];
  private readonly chunks: number[] = [];
  private readonly variableChunks: Plan<Inputs>['variableChunks'][number][] = [];
  private readonly slots = new Map<FrameResource, number>();
  private readonly resolvers = new Map<FrameResource, ResolveResource<Inputs>>();
  private readonly values: ((inputs: Inputs) => unknown)[] = [];
  private readonly scratch = new Map<string, { buffer: ImportedBuffer; sizes: ScratchSize<Inputs>[] }>();
  private readonly tallies: Tally[] = [];
  private presentation: Plan<Inputs>['presentation'];
  private jobCount = 0;
  private listCount = 0;

  constructor(
    /** How many workers there are to split passes over. It must not change what is drawn, or in which order. */
    readonly workers: number,
    private readonly first: FirstNumbers = { task: 0, slot: 0, value: 0 },
  ) {}

  get nextTask(): TaskId {
    return (this.first.task + this.tasks.length) as TaskId;
  }

  /** Work for the CPU alone. */
  addJob(job: JobDeclaration<Inputs>): TaskId {
    return this.addTask(job, undefined);
  }

  /** Work that records a command list for each chunk. It takes effect after the passes so far. */
  addPass(declaration: PassDeclaration<Inputs>): TaskId {
    if (this.passes.length >= MAX_PASSES)
      throw new FrameplanError('LIMIT_EXCEEDED', `a frame has at most ${MAX_PASSES} passes`);
    const { name, queue = 'graphics', alsoUses = [], bindless, startsBatch, chunks = 1 } = declaration;
    this.listCount += checkInteger(`chunks of "${name}"`, chunks, 1, MAX_PASS_CHUNKS);
    if (this.listCount > MAX_LISTS)
      throw new FrameplanError('LIMIT_EXCEEDED', `a frame's passes have at most ${MAX_LISTS} chunks in all`);
    const uses = [...Object.values(declaration.uses), ...alsoUses];
    const names = Object.keys(declaration.uses);
    const slotUses = uses.map((use) => this.slotUseOf(use));
    const task = this.addTask(declaration, { queue, names, uses: slotUses, bindless, startsBatch });
    const isReadByCpu = uses.some(({ writes, resource }) => writes && isMapped(resource));
    const tracked = uses.filter(({ resource }) => !isMapped(resource));
    this.passes.push({ name, queue, uses: tracked, keep: declaration.keep || isReadByCpu, task });
    return task;
  }

  /** Has a task wait for a job that was declared after it. That job must not wait for the task. */
  addDependency(task: TaskId, on: TaskId): void {
    const outline = this.tasks[task - this.first.task];
    outline.after = [...outline.after, on];
  }

  /** Its first use must write it. */
  createTexture(desc: TextureDesc): TransientTexture {
    return { ...shapeOf(desc), transient: true };
  }

  /** The texture from `resolve` must have the mips and layers of `desc`. The plan depends on nothing else. */
  importTexture(desc: TextureDesc, resolve: (inputs: Inputs) => GpuTexture): ImportedTexture {
    const texture: ImportedTexture = { ...shapeOf(desc), imported: true };
    this.resolvers.set(texture, resolve);
    return texture;
  }

  importBuffer(name: string, resolve: (inputs: Inputs) => GpuBuffer, memory: MemoryKind = 'device'): ImportedBuffer {
    const buffer: ImportedBuffer = { kind: 'buffer', name, size: 0, memory, imported: true };
    this.resolvers.set(buffer, resolve);
    return buffer;
  }

  /**
   * A buffer whose contents do not outlast the passes that ask for it. All that ask by one name share one buffer, of the
   * largest of their sizes.
   */
  scratchBuffer(name: string, size: ScratchSize<Inputs>): ImportedBuffer {
    const buffer: ImportedBuffer = { kind: 'buffer', name, size: 0, memory: 'device', imported: true };
    const request = this.scratch.get(name) ?? { buffer, sizes: [] };
    this.scratch.set(name, request);
    request.sizes.push(size);
    return request.buffer;
  }

  /** `resolve` is called once in each frame, when the frame has all its resources. */
  addValue(resolve: (inputs: Inputs) => unknown): FrameValue {
    return new FrameValue(this.first.value + this.values.push(resolve) - 1);
  }

  /** Shows `picture` as the passes so far leave it, unless the frame fails. */
  addPresent(picture: FrameTexture, resolve: (inputs: Inputs) => Omit<Presentation, 'task'>): void {
    const task = this.addPass({ name: 'present', uses: { picture: use.copySource(picture) }, keep: true });
    this.presentation = (inputs) => ({ task, ...resolve(inputs) });
  }

  /** Has the report count what a pass leaves in this readback buffer. */
  addTally(kind: Tally['kind'], buffer: ImportedBuffer, size: number): void {
    this.tallies.push({ kind, slot: this.slotOf(buffer), size });
  }

  /** Throws for passes that no schedule could satisfy. Leaves out those whose results nothing needs. */
  compile(): Plan<Inputs> {
    checkPasses(this.passes, isTransient);
    const live = cullPasses(this.passes, isTransient);
    const order = live.map(({ task }) => task);
    const isLive = new Set(order);
    const chunks = this.chunks.slice();
    for (const { task } of this.passes) if (!isLive.has(task)) chunks[task - this.first.task] = 0;

    const slots = [...this.slots];
    return {
      outline: pin({ tasks: this.tasks, tallies: this.tallies }),
      order,
      chunks,
      variableChunks: this.variableChunks.filter(({ task }) => chunks[task - this.first.task] > 0),
      resources: slots.map(([resource]) => ('handle' in resource ? resource : undefined)),
      imports: slots.flatMap(([resource, slot]) => {
        const resolve = this.resolvers.get(resource);
        return resolve ? { slot, resolve } : [];
      }),
      transients: Array.from(lifetimesOf(live, isTransient), ([texture, lifetime]) => ({
        slot: this.slotOf(texture),
        texture,
        ...lifetime,
      })),
      scratchBuffers: Array.from(this.scratch, ([name, { buffer, sizes }]) => ({
        slot: this.slotOf(buffer),
        name,
        sizes,
      })),
      constantsSlot: this.slots.get(FRAME_CONSTANTS),
      values: this.values,
      presentation: this.presentation,
      schedules: new ScheduleCache(),
    };
  }

  protected slotUseOf(use: ResourceUse): SlotUse {
    const { resource, purpose, reads, writes, mip, mipCount, layer, layerCount } = use;
    const range = use.range && { offset: use.range.offset, size: use.range.size };
    return { slot: this.slotOf(resource), purpose, reads, writes, mip, mipCount, layer, layerCount, range };
  }

  private slotOf(resource: FrameResource): number {
    const slot = this.slots.get(resource) ?? this.first.slot + this.slots.size;
    this.slots.set(resource, slot);
    return slot;
  }

  private addTask(job: JobDeclaration<Inputs>, pass: PassOutline | undefined): TaskId {
    const { name, module, imports, params, chunks = 1, chunksIn, after = [] } = job;
    const task = this.nextTask;
    checkInteger(`chunks of "${name}"`, chunks, 1, MAX_PLAN_JOBS);
    if (this.tasks.length >= MAX_PLAN_TASKS || this.jobCount + chunks > MAX_PLAN_JOBS) {
      const most = `${MAX_PLAN_TASKS} jobs and passes, of ${MAX_PLAN_JOBS} chunks in all`;
      throw new FrameplanError('LIMIT_EXCEEDED', `a frame has at most ${most}`);
    }
    const isValue = params instanceof FrameValue;
    this.tasks.push({
      name,
      phase: job.phase ?? (pass ? 'record' : 'other'),
      module,
      imports,
      params: isValue ? undefined : params,
      paramsIndex: isValue ? params.index : undefined,
      valuesIndex: job.values?.index,
      after,
      essential: job.essential ?? false,
      writesConstants: job.writesConstants ?? false,
      pass,
    });
    this.jobCount += chunks;
    this.chunks.push(chunks);
    if (chunksIn) this.variableChunks.push({ task, chunksIn });
    return task;
  }
}
