// Validates submissions, in the order that the submit thread makes them. It needs no GPU.
import { type QueueType, queueTypes } from '../../gpu/protocol.js';
import { BatchCheck, type BatchContext } from './batch-check.js';
import { type Clock, join, Signals } from './clocks.js';
import { type Evidence, finding } from './findings.js';
import { type Hold, holdsOf } from './holds.js';
import type { ListDigest } from './list-digest.js';
import { ResourceTable } from './resource-table.js';

export interface JudgedFrame extends Pick<BatchContext, 'lateWriter'> {
  number: number;
  /** The fence values that the CPU waited for before it started the frame. */
  evidence: Clock;
}

export interface JudgedBatch {
  queue: QueueType;
  waits: readonly { queue: QueueType; value: number }[];
  lists: readonly { handle: number; digest: ListDigest }[];
  /** Absent if a later batch signals the queue's fence. */
  signal: number | undefined;
}

export class QueueJudge {
  readonly resources = new ResourceTable();
  readonly signals = new Signals();
  /** For each queue, the fence values that are guaranteed complete before its next batch. */
  private readonly clocks: Record<QueueType, Clock> = { graphics: join(), compute: join(), copy: join() };
  private frame: JudgedFrame = { number: 0, evidence: join(), lateWriter: () => undefined };
  private graphicsWait: JudgedBatch['waits'][number] | undefined;

  enterFrame(frame: JudgedFrame): void {
    this.frame = frame;
    this.graphicsWait = undefined;
    for (const queue of queueTypes) this.clocks[queue] = join(this.clocks[queue], frame.evidence);
    this.signals.forget(frame.evidence);
  }

  /** Calls `execute` if the batch is valid. If validation or `execute` throws, the resource states are rolled back. */
  submit({ queue, waits, lists, signal }: JudgedBatch, execute: () => void): Hold[] {
    if (queue === 'graphics') this.graphicsWait = waits.at(-1) ?? this.graphicsWait;
    for (const wait of waits) this.checkSignalled(queue, wait);
    const clock = join(this.clocks[queue], ...waits.map((wait) => this.signals.provenBy({ [wait.queue]: wait.value })));
    const value = signal ?? this.signals.latest[queue] + 1;

    const check = new BatchCheck(this.resources, { clock, gpu: this.gpu, lateWriter: this.frame.lateWriter });
    const holds: Hold[][] = [];
    try {
      for (const { handle, digest } of lists) {
        const work = { frame: this.frame.number, pass: digest.name, queue, value };
        check.play(digest, work);
        holds.push(holdsOf(handle, digest, work, this.resources));
      }
      execute();
    } catch (error) {
      check.rollBack();
      throw error;
    }
    this.clocks[queue] = clock;
    if (signal !== undefined) this.signals.add(queue, signal, clock);
    return holds.flat();
  }

  private get gpu(): Evidence['gpu'] {
    const wait = this.graphicsWait;
    return {
      copyFenceDone: this.frame.evidence.copy,
      graphicsWaitedFor: wait ? { fence: wait.queue, value: wait.value } : null,
    };
  }

  /** Logical queues may share a hardware queue, where a Wait submitted before its Signal deadlocks. */
  private checkSignalled(waiter: QueueType, { queue, value }: JudgedBatch['waits'][number]): void {
    const latest = this.signals.latest[queue];
    if (value <= latest) return;
    throw finding('QUEUE_DEADLOCK', {
      frame: this.frame.number,
      symptom: `the ${waiter} queue would wait for ${queue} fence ${value}, and the last Signal submitted is ${latest}`,
      gpu: this.gpu,
    });
  }
}
