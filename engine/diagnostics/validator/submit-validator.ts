import type { FramePlan } from '../../frame/plan/frame-plan.js';
import type { SubmitMonitor } from '../../frame/plan/monitors.js';
import type { SharedState } from '../../frame/plan/shared-state.js';
import type { Addon, FenceValue, Submission } from '../../gpu/addon.js';
import { Fence } from '../../gpu/fence.js';
import { type QueueType, queueTypes } from '../../gpu/protocol.js';
import type { BufferRange } from '../../gpu/resources.js';
import { covers, type Part } from '../../graph/declarations.js';
import type { FencePoints } from '../../graph/state-history.js';
import type { Clock, Work } from './clocks.js';
import type { Holds } from './holds.js';
import type { Entry } from './journal.js';
import type { ListDigest } from './list-digest.js';
import { packHolds, unpackDigest } from './packing.js';
import { type JudgedBatch, QueueJudge } from './queue-judge.js';
import { isWrite } from './state-rules.js';
import { ThreadValidator } from './thread-validator.js';

/** The submit thread's validator. It checks every submission, and tells other threads which fences have completed. */
export class SubmitValidator extends ThreadValidator implements SubmitMonitor {
  private readonly judge = new QueueJudge();
  /** The lists of the frame that is being recorded. A list gets its digest when it is closed. */
  private readonly lists = new Map<number, { name: string; digest?: ListDigest }>();
  private readonly fences: SharedState['fences'];

  constructor({ device, fences }: SharedState) {
    super(device);
    this.fences = fences;
  }

  override enterFrame(plan: FramePlan): void {
    super.enterFrame(plan);
    this.judge.enterFrame({
      number: plan.number,
      evidence: this.evidenceFor(plan.slot),
      lateWriter: (resource, part) => this.lateWriter(plan, resource, part),
    });
  }

  leaveFrame(): void {
    this.journal.catchUp();
    this.lists.clear();
  }

  fencesSeen(points: Partial<FencePoints>): void {
    this.witness(points);
  }

  retiring(ranges: readonly BufferRange[]): void {
    for (const { buffer, offset, size } of ranges) {
      const action = (name: string) => `a range of ${size} bytes at ${offset} in "${name}" is freed`;
      const find = (holds: Holds) => holds.onBytes(buffer.handle, offset, offset + size)[0];
      this.refuseIfHeld('UPLOAD_IN_FLIGHT', find, action);
    }
    if (ranges.length > 0) this.announce({ type: 'retired', buffer: ranges[0].buffer.handle, evidence: this.known });
  }

  releasing({ slot }: FramePlan, seen: Partial<FencePoints>): void {
    this.announce({ type: 'released', slot, evidence: this.witness(seen) });
  }

  protected override read(entry: Entry): void {
    super.read(entry);
    const { resources } = this.judge;
    if (entry.type === 'created') resources.add(entry.facts);
    if (entry.type === 'destroyed') resources.remove(entry.handle);
    if (entry.type === 'bindless') resources.setBindless(entry.slot, entry.texture, entry.layer);
    if (entry.type === 'left open') this.lists.set(entry.list, { name: entry.name });
    if (entry.type === 'closed')
      this.lists.set(entry.list, { name: entry.digest.name, digest: unpackDigest(entry.digest) });
  }

  protected override layer(next: Addon): Partial<Addon> {
    return {
      ...super.layer(next),
      submit: (device, queue, submission) => {
        this.journal.catchUp();
        const holds = this.judge.submit(this.batchOf(queue, submission), () => next.submit(device, queue, submission));
        this.announce({ type: 'submitted', holds: packHolds(holds) });
      },
    };
  }

  /**
   * Counts only the value that was waited for, even if the fence is further ahead, so that findings are deterministic.
   * It also reads the fence, so that it does not have to trust the caller.
   */
  private witness(points: Partial<FencePoints>): Clock {
    const reached: Partial<FencePoints> = {};
    for (const queue of queueTypes) {
      reached[queue] = Math.min(points[queue] ?? 0, new Fence(this.fences[queue]).completedValue);
    }
    const evidence = this.judge.signals.provenBy(reached);
    this.learn(evidence);
    return evidence;
  }

  private batchOf(queue: QueueType, { waits = [], lists = [], signals = [] }: Submission): JudgedBatch {
    // Ignore fences from outside the engine: the CPU may signal them at any time, so they guarantee no order.
    const onQueues = (points: readonly FenceValue[]) =>
      points.flatMap(({ fence, value }) =>
        queueTypes.filter((each) => this.fences[each] === fence).map((each) => ({ queue: each, value })),
      );
    return {
      queue,
      waits: onQueues(waits),
      signal: onQueues(signals).find((signal) => signal.queue === queue)?.value,
      lists: lists.flatMap((handle) => {
        const list = this.lists.get(handle);
        if (!list) return []; // The addon refuses it as stale.
        return { handle, digest: list.digest ?? this.refuseOpenList(list.name, `the ${queue} queue is given it`) };
      }),
    };
  }

  private lateWriter(plan: FramePlan, resource: number, part: Part): Work | undefined {
    const { number, tasks } = plan;
    for (const { queue, signal, tasks: members } of plan.batches()) {
      if (signal <= this.judge.signals.latest[queue]) continue;
      const writer = members.find((task) =>
        tasks[task].pass?.bindings.some(
          (use) =>
            'texture' in use &&
            use.texture.handle === resource &&
            use.purpose !== 'idle' &&
            isWrite(use.purpose) &&
            covers(use, part),
        ),
      );
      if (writer !== undefined) return { frame: number, pass: tasks[writer].name, queue, value: signal };
    }
    return undefined;
  }
}
