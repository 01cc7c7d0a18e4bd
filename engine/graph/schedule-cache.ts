// Memoizes `schedule`. The same passes get the same barriers and waits whenever their resources start in the same
// states, with the same work outstanding. Fence values are counted from the start of the frame, so they recur too.

import { LruCache } from '../common/lru-cache.js';
import type { QueueType } from '../gpu/protocol.js';
import { queueTypes, stateCodes } from '../gpu/protocol.js';
import type { GraphResource } from './declarations.js';
import type { FencePoints, StateHistory, SubresourceHistory } from './state-history.js';

/** A plan settles on one schedule. The others serve the frames just after an upload, a cut or another plan. */
const MOST_SCHEDULES = 16;
const [COMPLETED, UNTOUCHED] = [-1, 0];

/** What a frame leaves behind in one subresource. Fence values are offsets, or UNTOUCHED. */
type ExitState = Pick<SubresourceHistory, 'state' | 'defined' | 'justWritten' | 'writeQueue' | 'writeValue' | 'reads'>;

interface Entry<Schedule> {
  schedule: Schedule;
  exits: ExitState[];
  /** By queue, in the order of `queueTypes`. */
  signals: number[];
  waits: { queue: QueueType; on: QueueType; offset: number }[];
}

const valuesOf = ({ graphics, compute, copy }: FencePoints) => [graphics, compute, copy];

/** Appends to `key` all that `schedule` reads of the history. Returns the resources' subresources, each once. */
function describeEntryState(
  key: number[],
  history: StateHistory,
  resources: readonly (GraphResource | undefined)[],
  completed: readonly number[],
): SubresourceHistory[] {
  const promised = valuesOf(history.promised);
  const ageOf = (queue: number, value: number) =>
    value > completed[queue] ? (promised[queue] - value) | 0 : COMPLETED;
  for (const queue of queueTypes) {
    const { graphics, compute, copy } = history.awaited[queue];
    key.push(ageOf(0, graphics), ageOf(1, compute), ageOf(2, copy));
  }

  const subresources: SubresourceHistory[] = [];
  for (const resource of resources) {
    const all = resource && history.allOf(resource);
    // Two slots may hold one resource. The key then says which.
    const isRepeat = all && subresources[all[0].position] === all[0];
    key.push(!all ? 0 : isRepeat ? -1 - all[0].position : all.length);
    if (!all || isRepeat) continue;
    for (const each of all) {
      each.position = subresources.push(each) - 1;
      const { reads } = each;
      const writer = queueTypes.indexOf(each.writeQueue);
      const flags = stateCodes[each.state] * 16 + writer * 4 + (each.defined ? 2 : 0) + (each.justWritten ? 1 : 0);
      key.push(flags, ageOf(writer, each.writeValue), ageOf(0, reads[0]), ageOf(1, reads[1]), ageOf(2, reads[2]));
    }
  }
  return subresources;
}

function replay({ exits, signals, waits }: Entry<unknown>, history: StateHistory, subresources: SubresourceHistory[]) {
  const { promised, awaited } = history;
  const base = valuesOf(promised);
  for (let at = 0; at < exits.length; at++) {
    const exit = exits[at];
    const subresource = subresources[at];
    subresource.state = exit.state;
    subresource.defined = exit.defined;
    subresource.justWritten = exit.justWritten;
    subresource.writeQueue = exit.writeQueue;
    if (exit.writeValue !== UNTOUCHED) subresource.writeValue = promised[exit.writeQueue] + exit.writeValue;
    for (let queue = 0; queue < base.length; queue++)
      if (exit.reads[queue] !== UNTOUCHED) subresource.reads[queue] = base[queue] + exit.reads[queue];
  }
  for (const { queue, on, offset } of waits) awaited[queue][on] = promised[on] + offset;
  for (let queue = 0; queue < base.length; queue++) promised[queueTypes[queue]] += signals[queue];
}

/** The schedules of one list of passes, whose resources change from frame to frame. */
export class ScheduleCache<Schedule> {
  private readonly entries = new LruCache<number[], Entry<Schedule>>(MOST_SCHEDULES);

  /**
   * Advances the history as `schedule` would, and calls that only if it has not met this case.
   * `resources` are all that the passes use, by slot. `key` holds whatever else they depend on, and is taken over.
   */
  get(
    history: StateHistory,
    resources: readonly (GraphResource | undefined)[],
    completed: FencePoints,
    key: number[],
    schedule: () => Schedule,
  ): Schedule {
    const { entries } = this;
    const subresources = describeEntryState(key, history, resources, valuesOf(completed));
    const known = entries.get(key);
    if (known) {
      replay(known, history, subresources);
      return known.schedule;
    }

    const base = { ...history.promised };
    const awaited = structuredClone(history.awaited);
    const result = schedule();
    const offsetOf = (queue: QueueType, value: number) => Math.max(value - base[queue], UNTOUCHED);
    entries.add(key, {
      schedule: result,
      exits: subresources.map(({ state, defined, justWritten, writeQueue, writeValue, reads }) => ({
        state,
        defined,
        justWritten,
        writeQueue,
        writeValue: offsetOf(writeQueue, writeValue),
        reads: queueTypes.map((queue, at) => offsetOf(queue, reads[at])),
      })),
      signals: queueTypes.map((queue) => history.promised[queue] - base[queue]),
      waits: queueTypes.flatMap((queue) =>
        queueTypes
          .filter((on) => history.awaited[queue][on] !== awaited[queue][on])
          .map((on) => ({ queue, on, offset: history.awaited[queue][on] - base[on] })),
      ),
    });
    return result;
  }
}
