// Happens-before as vector clocks over the three logical queues (Mattern, "Virtual Time and Global States of
// Distributed Systems", 1989). It does not depend on timing, or on which hardware queues are shared.
import { type QueueType, queueTypes } from '../../gpu/protocol.js';
import { type FencePoints, noFencePoints } from '../../graph/state-history.js';

/** For each queue, the fence value up to which its work is certain to have ended. */
export type Clock = Readonly<FencePoints>;

/** A pass as it was submitted: it has ended once its queue's fence reaches the value. */
export interface Work {
  readonly frame: number;
  readonly pass: string;
  readonly queue: QueueType;
  readonly value: number;
}

export const hasEnded = ({ queue, value }: Work, clock: Clock): boolean => value <= clock[queue];

export const describeWork = ({ frame, pass, queue, value }: Work): string =>
  `"${pass}" of frame ${frame} (${queue} fence ${value})`;

export function join(...clocks: Partial<FencePoints>[]): Clock {
  const joined = noFencePoints();
  for (const queue of queueTypes) joined[queue] = Math.max(0, ...clocks.map((clock) => clock[queue] ?? 0));
  return joined;
}

/** For each submitted fence value, the work on all queues that is complete once the fence reaches it. */
export class Signals {
  /** The highest value submitted to each queue. */
  readonly latest = noFencePoints();
  private readonly clocks: Record<QueueType, Map<number, Clock>> = {
    graphics: new Map(),
    compute: new Map(),
    copy: new Map(),
  };

  add(queue: QueueType, value: number, before: Clock): void {
    this.latest[queue] = value;
    this.clocks[queue].set(value, { ...before, [queue]: value });
  }

  provenBy(points: Partial<FencePoints>): Clock {
    return join(points, ...queueTypes.map((queue) => this.clocks[queue].get(points[queue] ?? 0) ?? {}));
  }

  /** Drops the values up to `clock`. Every later batch starts from `clock`, so they are no longer needed. */
  forget(clock: Clock): void {
    for (const queue of queueTypes) {
      for (const value of this.clocks[queue].keys()) if (value <= clock[queue]) this.clocks[queue].delete(value);
    }
  }
}
