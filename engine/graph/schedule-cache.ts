// Memoizes `schedule`. The same passes get the same barriers and waits whenever their resources start in the same
// states, with the same work outstanding. Fence values are counted from the start of the frame, so they recur too.

import { LruCache } from '../common/lru-cache.js';
import type { QueueType, ResourceState } from '../gpu/protocol.js';
import { queueTypes } from '../gpu/protocol.js';
import type { GraphResource } from './declarations.js';
import type { FencePoints } from './state-history.js';
import { noFencePoints, type StateHistory, type SubresourceHistory } from './state-history.js';

/** A steady plan uses one schedule. The others serve the frames just after an upload, a cut or another plan. */
const MAX_SCHEDULES = 24;
const [COMPLETED, UNTOUCHED] = [-1, 0];
const [DEFINED, JUST_WRITTEN] = [1, 2];
/** A subresource is its state, flags, the queue and value of its last write, and its last use on each queue. */
const FIELDS = 7;

/** The state history of a frame's resources. Valid while the same resources are in the same slots. */
export interface TrackedResources {
  /** Without duplicates. */
  readonly subresources: readonly SubresourceHistory[];
  /** Equal for two frames that would be scheduled alike from the same states. */
  readonly kind: number;
  /** No recent frame was of this kind. */
  readonly isNew: boolean;
}

interface Entry<Schedule> {
  kind: number;
  /** The highest waits so far, queue by queue, and then FIELDS for each subresource. */
  before: (number | string)[];
  /** FIELDS for each subresource. */
  after: (number | string)[];
  signals: FencePoints;
  waits: { queue: QueueType; on: QueueType; offset: number }[];
  schedule: Schedule;
}

const flagsOf = ({ defined, justWritten }: SubresourceHistory) =>
  (defined ? DEFINED : 0) | (justWritten ? JUST_WRITTEN : 0);

/** How far back a fence value lies, unless it has completed. */
const ageOf = (value: number, promised: number, completed: number) =>
  value > completed ? promised - value : COMPLETED;

/** Everything that `schedule` reads from the history. */
function describeBefore(
  { promised, awaited }: StateHistory,
  subresources: readonly SubresourceHistory[],
  completed: FencePoints,
) {
  const fields: Entry<unknown>['before'] = [];
  const addAges = (points: FencePoints) =>
    fields.push(
      ageOf(points.graphics, promised.graphics, completed.graphics),
      ageOf(points.compute, promised.compute, completed.compute),
      ageOf(points.copy, promised.copy, completed.copy),
    );
  for (const queue of queueTypes) addAges(awaited[queue]);
  for (const each of subresources) {
    const { writeQueue, writeValue } = each;
    fields.push(each.state, flagsOf(each), writeQueue, ageOf(writeValue, promised[writeQueue], completed[writeQueue]));
    addAges(each);
  }
  return fields;
}

const hasAges = (
  fields: readonly unknown[],
  at: number,
  points: FencePoints,
  promised: FencePoints,
  completed: FencePoints,
) =>
  fields[at] === ageOf(points.graphics, promised.graphics, completed.graphics) &&
  fields[at + 1] === ageOf(points.compute, promised.compute, completed.compute) &&
  fields[at + 2] === ageOf(points.copy, promised.copy, completed.copy);

/** Whether `describeBefore` would return these fields. It runs every frame, so it allocates nothing. */
function isDescribedBy(
  fields: readonly unknown[],
  { promised, awaited }: StateHistory,
  subresources: readonly SubresourceHistory[],
  completed: FencePoints,
): boolean {
  let at = 0;
  for (let index = 0; index < queueTypes.length; index++, at += queueTypes.length)
    if (!hasAges(fields, at, awaited[queueTypes[index]], promised, completed)) return false;
  for (let index = 0; index < subresources.length; index++, at += FIELDS) {
    const each = subresources[index];
    const { writeQueue } = each;
    if (fields[at] !== each.state || fields[at + 1] !== flagsOf(each) || fields[at + 2] !== writeQueue) return false;
    if (fields[at + 3] !== ageOf(each.writeValue, promised[writeQueue], completed[writeQueue])) return false;
    if (!hasAges(fields, at + 4, each, promised, completed)) return false;
  }
  return true;
}

/** All that `schedule` has left in the subresources. A fence value is an offset from `base`, or UNTOUCHED. */
function describeAfter(subresources: readonly SubresourceHistory[], base: FencePoints): Entry<unknown>['after'] {
  const offsetOf = (queue: QueueType, value: number) => Math.max(value - base[queue], UNTOUCHED);
  const fields: Entry<unknown>['after'] = [];
  for (const each of subresources) {
    fields.push(each.state, flagsOf(each), each.writeQueue, offsetOf(each.writeQueue, each.writeValue));
    for (const queue of queueTypes) fields.push(offsetOf(queue, each[queue]));
  }
  return fields;
}

function replay(
  entry: Entry<unknown>,
  { promised, awaited }: StateHistory,
  subresources: readonly SubresourceHistory[],
) {
  const after = entry.after as number[];
  for (let index = 0, at = 0; index < subresources.length; index++, at += FIELDS) {
    const each = subresources[index];
    each.state = entry.after[at] as ResourceState;
    each.defined = (after[at + 1] & DEFINED) !== 0;
    each.justWritten = (after[at + 1] & JUST_WRITTEN) !== 0;
    each.writeQueue = entry.after[at + 2] as QueueType;
    if (after[at + 3] !== UNTOUCHED) each.writeValue = promised[each.writeQueue] + after[at + 3];
    if (after[at + 4] !== UNTOUCHED) each.graphics = promised.graphics + after[at + 4];
    if (after[at + 5] !== UNTOUCHED) each.compute = promised.compute + after[at + 5];
    if (after[at + 6] !== UNTOUCHED) each.copy = promised.copy + after[at + 6];
  }
  for (let at = 0; at < entry.waits.length; at++) {
    const { queue, on, offset } = entry.waits[at];
    awaited[queue][on] = promised[on] + offset;
  }
  promised.graphics += entry.signals.graphics;
  promised.compute += entry.signals.compute;
  promised.copy += entry.signals.copy;
}

/** The schedules of one list of passes, whose resources change from frame to frame. */
export class ScheduleCache<Schedule> {
  /** The latest comes first. */
  private readonly entries: Entry<Schedule>[] = [];
  private readonly kinds = new LruCache<number[], number>(MAX_SCHEDULES);
  private kindCount = 0;

  /** `resources` are all that the passes use, by slot. `variant` is whatever else the passes depend on. */
  track(
    history: StateHistory,
    resources: readonly (GraphResource | undefined)[],
    variant: readonly number[],
  ): TrackedResources {
    const key = [...variant];
    const slots = new Map<GraphResource, number>();
    const subresources: SubresourceHistory[] = [];
    for (let slot = 0; slot < resources.length; slot++) {
      const resource = resources[slot];
      // Two slots may hold one resource, and the key then says which.
      const earlier = resource && slots.get(resource);
      const own = resource && earlier === undefined ? history.allOf(resource) : [];
      if (resource && earlier === undefined) slots.set(resource, slot);
      key.push(earlier === undefined ? own.length : -1 - earlier);
      for (const each of own) subresources.push(each);
    }
    const known = this.kinds.get(key);
    return { subresources, kind: known ?? this.kinds.add(key, this.kindCount++), isNew: known === undefined };
  }

  /** Advances the history as `schedule` would, and calls `schedule` only on a cache miss. */
  get(
    history: StateHistory,
    { subresources, kind }: TrackedResources,
    completed: FencePoints,
    schedule: () => Schedule,
  ): Schedule {
    const { entries } = this;
    for (let at = 0; at < entries.length; at++) {
      const entry = entries[at];
      if (entry.kind !== kind || !isDescribedBy(entry.before, history, subresources, completed)) continue;
      if (at > 0) entries.unshift(...entries.splice(at, 1));
      replay(entry, history, subresources);
      return entry.schedule;
    }

    const { promised, awaited } = history;
    const [base, awaitedBefore] = [{ ...promised }, structuredClone(awaited)];
    const before = describeBefore(history, subresources, completed);
    const result = schedule();
    const signals = noFencePoints();
    for (const queue of queueTypes) signals[queue] = promised[queue] - base[queue];
    const waits = queueTypes.flatMap((queue) =>
      queueTypes
        .filter((on) => awaited[queue][on] !== awaitedBefore[queue][on])
        .map((on) => ({ queue, on, offset: awaited[queue][on] - base[on] })),
    );
    entries.unshift({ kind, before, after: describeAfter(subresources, base), signals, waits, schedule: result });
    entries.length = Math.min(entries.length, MAX_SCHEDULES);
    return result;
  }
}
