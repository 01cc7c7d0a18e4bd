// How a FramePlan lies on the tape. Every thread reads the outline, which is all that claiming and submitting need.
// A task's parameters and resources are read only by a thread that runs one of its jobs.
import type { FenceValue } from '../../gpu/addon.js';
import { type QueueType, queueTypes } from '../../gpu/protocol.js';
import type { GpuResource, TextureView } from '../../gpu/resources.js';
import { purposes } from '../../graph/declarations.js';
import type { PlanReader, PlanWriter } from '../../jobs/plan-codec.js';
import type {
  DeclaredBinding,
  FramePlan,
  FrameTasks,
  PlannedBatch,
  PlannedPass,
  PlannedTask,
  Presentation,
} from './frame-plan.js';

const NO_PASS = -1;

function putBinding(tape: PlanWriter, binding: DeclaredBinding): void {
  tape.putNumber(purposes.indexOf(binding.purpose));
  if ('texture' in binding) {
    tape.putSent(binding.texture);
    tape.putNumber(binding.mip);
    tape.putNumber(binding.mipCount);
    tape.putNumber(binding.layer);
    tape.putNumber(binding.layerCount);
  } else {
    tape.putSent(binding.buffer);
    tape.putNumber(binding.offset);
    tape.putNumber(binding.size);
  }
}

function takeBinding(tape: PlanReader): DeclaredBinding {
  const purpose = purposes[tape.takeNumber()];
  const resource = tape.takeSent<GpuResource>();
  if (resource.kind === 'buffer')
    return { buffer: resource, offset: tape.takeNumber(), size: tape.takeNumber(), purpose };
  return {
    texture: resource,
    mip: tape.takeNumber(),
    mipCount: tape.takeNumber(),
    layer: tape.takeNumber(),
    layerCount: tape.takeNumber(),
    purpose,
  };
}

function putTask(tape: PlanWriter, task: PlannedTask): void {
  const { pass } = task;
  tape.putSent(task.name);
  tape.putSent(task.module);
  tape.putSent(task.imports);
  tape.putNumber(task.chunks);
  tape.putNumber(task.firstJob);
  tape.putNumber(task.essential ? 1 : 0);
  tape.putNumbers(task.after);
  const params = tape.openSection();
  tape.put(task.params);
  tape.closeSection(params);

  tape.putNumber(pass ? queueTypes.indexOf(pass.queue) : NO_PASS);
  if (!pass) return;
  tape.putNumber(pass.timestamp);
  const contents = tape.openSection();
  tape.putNumbers(pass.barriers);
  tape.putNames(pass.names);
  for (const binding of pass.bindings) putBinding(tape, binding);
  tape.put(pass.bindless);
  tape.closeSection(contents);
}

class TapedPass implements PlannedPass {
  readonly timestamp: number;
  private readonly section: number;
  private contents: Pick<PlannedPass, 'barriers' | 'names' | 'bindings' | 'bindless'> | undefined;

  constructor(
    private readonly tape: PlanReader,
    readonly queue: QueueType,
  ) {
    this.timestamp = tape.takeNumber();
    this.section = tape.skipSection();
  }

  get barriers(): readonly number[] {
    return this.read().barriers;
  }

  get names(): readonly string[] {
    return this.read().names;
  }

  get bindings(): readonly DeclaredBinding[] {
    return this.read().bindings;
  }

  get bindless(): TextureView[] | undefined {
    return this.read().bindless;
  }

  private read() {
    if (this.contents) return this.contents;
    const tape = this.tape.seek(this.section);
    const barriers = tape.takeNumbers();
    const names = tape.takeSent<string[]>();
    const bindings: DeclaredBinding[] = [];
    while (bindings.length < names.length) bindings.push(takeBinding(tape));
    this.contents = { barriers, names, bindings, bindless: tape.take() };
    return this.contents;
  }
}

class TapedTask implements PlannedTask {
  readonly name: string;
  readonly module: string | undefined;
  readonly imports: string | undefined;
  readonly chunks: number;
  readonly firstJob: number;
  readonly essential: boolean;
  readonly after: readonly number[];
  readonly pass: PlannedPass | undefined;
  private readonly section: number;
  private contents: { params: unknown } | undefined;

  constructor(private readonly tape: PlanReader) {
    this.name = tape.takeSent();
    this.module = tape.takeSent();
    this.imports = tape.takeSent();
    this.chunks = tape.takeNumber();
    this.firstJob = tape.takeNumber();
    this.essential = tape.takeNumber() === 1;
    this.after = tape.takeNumbers();
    this.section = tape.skipSection();
    const queue = tape.takeNumber();
    this.pass = queue === NO_PASS ? undefined : new TapedPass(tape, queueTypes[queue]);
  }

  get params(): unknown {
    this.contents ??= { params: this.tape.seek(this.section).take() };
    return this.contents.params;
  }
}

export function writePlan(tape: PlanWriter, plan: FramePlan): Float64Array {
  tape.begin(plan.number);
  tape.putNumbers([plan.number, plan.slot, plan.tasks.length]);
  for (const task of plan.tasks) putTask(tape, task);

  tape.putNumber(plan.batches.length);
  for (const { queue, waits, tasks, signal } of plan.batches) {
    tape.putNumber(queueTypes.indexOf(queue));
    tape.put(waits);
    tape.putNumbers(tasks);
    tape.putNumber(signal);
  }
  tape.put(plan.fencePoints);
  tape.put(plan.presentation);
  return tape.end();
}

/** A worker's part. Parameters and resources can be read until the frame's last job has ended. */
export function readTasks(tape: PlanReader, numbers: Float64Array): FrameTasks {
  const [number, slot, count] = tape.begin(numbers).takeNumbers();
  const tasks: PlannedTask[] = [];
  while (tasks.length < count) tasks.push(new TapedTask(tape));
  return { number, slot, tasks };
}

/** The submit thread's. */
export function readPlan(tape: PlanReader, numbers: Float64Array): FramePlan {
  const { number, slot, tasks } = readTasks(tape, numbers);
  const batches: PlannedBatch[] = [];
  for (let left = tape.takeNumber(); left > 0; left--) {
    const queue = queueTypes[tape.takeNumber()];
    batches.push({ queue, waits: tape.take<FenceValue[]>(), tasks: tape.takeNumbers(), signal: tape.takeNumber() });
  }
  return { number, slot, tasks, batches, fencePoints: tape.take(), presentation: tape.take<Presentation>() };
}
