import { checkInteger, FrameplanError } from '../errors.js';
import type { FenceValue, TextureDesc } from '../gpu/addon.js';
import { limits } from '../gpu/protocol.js';
import { alignUp } from '../gpu/range-allocator.js';
import { type BufferRange, type GpuBuffer, rangeOf, shapeOf } from '../gpu/resources.js';
import type { PassNode } from '../graph/declarations.js';
import { MAX_JOBS, MAX_TASKS } from '../jobs/job-table.js';
import { TIMESTAMPS_PER_BUCKET } from './bucket.js';
import type {
  FrameResource,
  JobDeclaration,
  PassDeclaration,
  ResourceUse,
  TaskId,
  TransientTexture,
} from './declarations.js';
import type { Presentation } from './frame-plan.js';
import type { FrameFigures } from './frame-report.js';

/** Every pass takes two timestamps, and may need a hand-over before it that takes two more. */
const MAX_PASSES = TIMESTAMPS_PER_BUCKET / 4;

export interface DeclaredPass extends PassNode<FrameResource> {
  task: TaskId;
  declaration: PassDeclaration;
}

/** Collects the jobs and passes of one frame, on the app thread. */
export class FrameBuilder {
  readonly tasks: JobDeclaration[] = [];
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
    const chunks = checkInteger(`chunks of "${job.name}"`, job.chunks ?? 1, 1, MAX_JOBS);
    for (const earlier of job.after ?? [])
      checkInteger(`a task before "${job.name}"`, earlier, 0, this.tasks.length - 1);
    if (this.tasks.length >= MAX_TASKS - MAX_PASSES || this.jobCount + chunks > MAX_JOBS - MAX_PASSES) {
      const most = `${MAX_TASKS - MAX_PASSES} jobs and passes, of ${MAX_JOBS - MAX_PASSES} chunks in all`;
      throw new FrameplanError('LIMIT_EXCEEDED', `a frame has at most ${most}`);
    }
    this.jobCount += chunks;
    return (this.tasks.push(job) - 1) as TaskId;
  }

  /** Work that records a command list for each chunk. By default it comes after the passes declared so far. */
  addPass(declaration: PassDeclaration, position = this.passes.length): TaskId {
    if (this.passes.length >= MAX_PASSES)
      throw new FrameplanError('LIMIT_EXCEEDED', `a frame has at most ${MAX_PASSES} passes`);
    const { name, queue = 'graphics', keep, chunks = 1, alsoUses = [] } = declaration;
    const task = this.addJob(declaration);
    const uses: ResourceUse[] = [];
    let isRead = false;
    for (const each of Object.values(declaration.uses).concat(alsoUses)) {
      // Mapped memory has one state for life. Writing it is a result that the CPU reads.
      if (each.resource.kind === 'texture' || each.resource.memory === 'device') uses.push(each);
      else isRead ||= each.writes;
    }
    const pass = { name, queue, uses, keep: keep || isRead, endsBatch: chunks > 1, task, declaration };
    this.passes.splice(position, 0, pass);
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
