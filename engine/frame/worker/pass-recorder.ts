import { threadId } from 'node:worker_threads';
import { FrameplanError } from '../../common/errors.js';
import type { Handle } from '../../gpu/addon.js';
import { type Access, CommandEncoder, type EncoderHost } from '../../gpu/command-encoder.js';
import { type Binding, type BufferRange, writeBuffer } from '../../gpu/resources.js';
import { covers } from '../../graph/declarations.js';
import { Bucket, TABLES_PER_RANGE } from '../plan/bucket.js';
import type { JobContext, PassContext } from '../plan/declarations.js';
import type { DeclaredBinding, FramePlan, PlannedPass, PlannedTask } from '../plan/frame-plan.js';
import type { ThreadMonitor } from '../plan/monitors.js';
import type { SharedState } from '../plan/shared-state.js';
import { UploadCursor } from '../upload/upload-cursor.js';

const resourceOf = (binding: Binding) => ('texture' in binding ? binding.texture : binding.buffer);

export interface WorkerState extends SharedState {
  monitor?: ThreadMonitor;
  /** Replaces the real Bucket, to inject a fault. */
  Bucket?: typeof Bucket;
}

/** One worker's recording state: its Bucket objects, upload segments and a range of descriptor tables. */
export class PassRecorder implements EncoderHost {
  readonly encoder = new CommandEncoder(this);
  /** The bucket of the frame that is being recorded. */
  bucket: Bucket;
  readonly stage = (data: NodeJS.TypedArray): BufferRange => this.upload(this.staging, data);
  private readonly buckets: Bucket[];
  private readonly staging: UploadCursor;
  private readonly scratch: UploadCursor;
  private declared = new Map<number, DeclaredBinding[]>();
  private frame = -1;
  private table = 0;
  private tablesLeft = 0;

  constructor(private readonly shared: WorkerState) {
    this.buckets = shared.buckets.map((memory) => new (shared.Bucket ?? Bucket)(memory, `worker ${threadId}`));
    this.bucket = this.buckets[0];
    const spill = (size: number) => this.bucket.addOverflowBlock(size, shared.overflowCap);
    this.staging = new UploadCursor(shared.staging, spill);
    this.scratch = new UploadCursor(shared.scratch, spill);
  }

  beginFrame(plan: FramePlan): void {
    const { number, slot } = plan;
    this.shared.monitor?.enterFrame(plan);
    if (number === this.frame) return;
    this.frame = number;
    this.bucket = this.buckets[slot];
    this.tablesLeft = 0;
    this.staging.beginFrame();
    this.scratch.beginFrame();
  }

  /** Returns a closed list, to lend to the submit thread. */
  record(
    task: PlannedTask,
    pass: PlannedPass,
    { params, values, constants, chunk, chunks, imported, stage }: JobContext<unknown>,
    body: (context: PassContext<unknown>) => void,
  ): Handle<'list'> {
    const { queue, timestamp } = pass;
    this.shared.monitor?.enterPass(task);
    const resources = this.declare(pass);
    const cursor = queue === 'copy' ? this.staging : this.scratch;
    const allocate = (size: number) => this.allocate(cursor, size);
    const upload = (data: NodeJS.TypedArray) => this.upload(cursor, data);

    const list = this.bucket.allocatorFor(this.frame, queue).record(task.name, this.encoder, (commands) => {
      if (chunk === 0 && timestamp !== undefined) commands.timestamp(timestamp);
      if (chunk === 0) commands.barriers(pass.barriers);
      body({ params, values, constants, chunk, chunks, imported, stage, commands, resources, allocate, upload });
      if (chunk === chunks - 1 && timestamp !== undefined) commands.timestamp(timestamp + 1);
    });
    this.shared.monitor?.leavePass(list);
    return list;
  }

  nextTable(): number {
    if (this.tablesLeft === 0) {
      this.table = this.bucket.takeTables();
      this.tablesLeft = TABLES_PER_RANGE;
    }
    this.tablesLeft--;
    return this.table++;
  }

  checkAccess(binding: Binding, access: Access): void {
    if ('buffer' in binding && binding.buffer.memory === 'upload') return;
    const { handle, name } = resourceOf(binding);
    const allows = (declared: DeclaredBinding) =>
      declared.purpose === access && ('buffer' in declared || ('texture' in binding && covers(declared, binding)));
    if (this.declared.get(handle)?.some(allows)) return;
    throw new FrameplanError('UNDECLARED_ACCESS', `it uses "${name}" as ${access}, which it did not declare`);
  }

  private allocate(cursor: UploadCursor, size: number): BufferRange {
    this.bucket.addUploaded(size);
    return cursor.allocate(size);
  }

  private upload(cursor: UploadCursor, data: NodeJS.TypedArray): BufferRange {
    const range = this.allocate(cursor, data.byteLength);
    writeBuffer(range.buffer, range.offset, data);
    return range;
  }

  /** Returns the pass's bindings by name. */
  private declare({ names, bindings }: PlannedPass): Record<string, Binding> {
    const resources: Record<string, Binding> = {};
    // A cleared Map links to its next table, and so would carry every pass's bindings into the old generation.
    this.declared = new Map();
    for (let index = 0; index < names.length; index++) {
      const binding = bindings[index];
      const { handle } = resourceOf(binding);
      resources[names[index]] = binding;
      if (!this.declared.get(handle)?.push(binding)) this.declared.set(handle, [binding]);
    }
    return resources;
  }
}
