import { checkInteger, FrameplanError } from '../../common/errors.js';
import type { FenceValue, TextureDesc } from '../../gpu/addon.js';
import { limits } from '../../gpu/protocol.js';
import { alignUp } from '../../gpu/range-allocator.js';
import { type BufferRange, type GpuBuffer, rangeOf, shapeOf } from '../../gpu/resources.js';
import type { PassNode } from '../../graph/declarations.js';
import { MAX_JOBS, MAX_TASKS } from '../../jobs/job-table.js';
import { TIMESTAMPS_PER_BUCKET } from '../plan/bucket.js';
import type {
  FrameResource,
  JobDeclaration,
  PassDeclaration,
  ResourceUse,
  TaskId,
  TransientTexture,
} from '../plan/declarations.js';
import type { PlannedTask, Presentation } from '../plan/frame-plan.js';
import type { FrameFigures } from '../plan/frame-report.js';

/** Every pass takes two timestamps, and may need a hand-over before it that takes two more. */
const MAX_PASSES = TIMESTAMPS_PER_BUCKET / 4;

export interface DeclaredPass extends PassNode<FrameResource> {
  task: TaskId;
  /** Its named uses, those of mapped memory among them. */
  names: readonly string[];
  named: readonly ResourceUse[];
  declaration: PassDeclaration;
}

/** It becomes part of the plan. */
export interface DeclaredTask extends PlannedTask {
  phase: string | undefined;
}

const NONE: readonly never[] = [];

export function taskOf(job: JobDeclaration): DeclaredTask {
  const { name, phase, module, imports, params, after = NONE, essential = false } = job;
  return {
    name,
    phase,
    module,
    imports,
    params,
    chunks: job.chunks ?? 1,
    firstJob: 0,
    after,
    essential,
    pass: undefined,
  };
}

/** Mapped memory has one state for life, so the graph need not hear of it. */
const isMapped = ({ resource }: ResourceUse) => resource.kind === 'buffer' && resource.memory !== 'device';
const isTracked = (use: ResourceUse) => !isMapped(use);
const isReadByCpu = (use: ResourceUse) => use.writes && isMapped(use);

/** Collects the jobs and passes of one frame, on the app thread. */
export class FrameBuilder {
  readonly tasks: DeclaredTask[] = [];
  /** In the order that they take effect on the GPU. */
  readonly passes: DeclaredPass[] = [];
  readonly constantBlocks: { offset: number; bytes: Uint8Array }[] = [];
  readonly gates = new Map<string, FenceValue>();
  /** Called on the app thread after the frame's last job, with the essential tasks that did not take effect. */
  readonly whenRecorded: ((unsent: ReadonlySet<number>, failed: boolean) => void)[] = [];
  /** Called on the app thread after the frame's fence points, with the error if the frame failed. */
  readonly whenCompleted: ((error: Error | undefined) => void)[] = [];
  /** They may be set until the last of `whenCompleted` has run. */
  readonly figures: FrameFigures = { visibleLights: 0, transientBytes: 0, transientSavedBytes: 0 };
  presentation: Presentation | undefined;
  private constantBytes = 0;
  private jobCount = 0;

  constructor(
    readonly number: number,
    readonly slot: number,
    /** How many workers there are to split passes over. It must not change what is drawn, or in which order. */
    readonly workers: number,
    readonly constantBuffer: GpuBuffer,
  ) {}

  /** Work for the CPU alone. */
  addJob(job: JobDeclaration): TaskId {
    const task = taskOf(job);
    const { name, chunks, after } = task;
    checkInteger(`chunks of "${name}"`, chunks, 1, MAX_JOBS);
    for (const earlier of after) checkInteger(`a task before "${name}"`, earlier, 0, this.tasks.length - 1);
    if (this.tasks.length >= MAX_TASKS - MAX_PASSES || this.jobCount + chunks > MAX_JOBS - MAX_PASSES) {
      const most = `${MAX_TASKS - MAX_PASSES} jobs and passes, of ${MAX_JOBS - MAX_PASSES} chunks in all`;
      throw new FrameplanError('LIMIT_EXCEEDED', `a frame has at most ${most}`);
    }
    this.jobCount += chunks;
    return (this.tasks.push(task) - 1) as TaskId;
  }

  /** Work that records a command list for each chunk. By default it comes after the passes declared so far. */
  addPass(declaration: PassDeclaration, position = this.passes.length): TaskId {
    if (this.passes.length >= MAX_PASSES)
      throw new FrameplanError('LIMIT_EXCEEDED', `a frame has at most ${MAX_PASSES} passes`);
    const { queue = 'graphics', alsoUses } = declaration;
    const names = Object.keys(declaration.uses);
    const named = Object.values(declaration.uses);
    const all = alsoUses?.length ? named.concat(alsoUses) : named;
    const uses = all.filter(isTracked);
    const keep = declaration.keep || all.some(isReadByCpu);
    const task = this.addJob(declaration);
    const { name, chunks } = this.tasks[task];
    const pass = { name, queue, uses, keep, startsBatch: chunks > 1, task, names, named, declaration };
    if (position === this.passes.length) this.passes.push(pass);
    else this.passes.splice(position, 0, pass);
    return task;
  }

  /** Its name identifies it from frame to frame. Its first use must write it. */
  createTexture(desc: TextureDesc): TransientTexture {
    return Object.assign(shapeOf(desc), { transient: true as const });
  }

  /** A copy of `data` that any pass of this frame can bind as a uniform block. */
  addConstants(data: NodeJS.TypedArray): BufferRange {
    const offset = this.constantBytes;
    const size = alignUp(data.byteLength, limits.bufferBindingAlignment);
    if (offset + size > this.constantBuffer.size) {
      throw new FrameplanError('LIMIT_EXCEEDED', `a frame has at most ${this.constantBuffer.size} bytes of constants`);
    }
    this.constantBytes += size;
    this.constantBlocks.push({ offset, bytes: new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice() });
    return rangeOf(this.constantBuffer, offset, size);
  }

  /** Makes the batch that holds the named pass wait for a fence from outside the engine. */
  gate(passName: string, until: FenceValue): void {
    this.gates.set(passName, until);
  }
}
