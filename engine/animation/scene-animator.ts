import { pin, repin } from '../gpu/pin.js';
import { GrowingRanges } from '../gpu/range-allocator.js';
import type { Animator, InstanceTick } from '../scene/characters.js';
import type { CharacterCost } from '../scene/group-parts.js';
import type { EditList } from '../scene/storage/edit-list.js';
import { StagedTable } from '../scene/storage/staged-table.js';
import { entryLayout, type InstanceTables, instanceLayout, valueLayout } from './instance-tables.js';
import type { Rig } from './rig.js';

const FIRST_CAPACITY = 64;

/** It brings nodes up to date with a tick's edits, so it runs whenever they do. */
export const animateNodesJob = {
  name: 'animate nodes',
  phase: 'update',
  module: new URL('jobs/animate-nodes-job.js', import.meta.url).href,
  essential: true,
};

export interface Animated {
  /** Writes its pose to the tables. Returns whether the workers must write it into the hierarchy too. */
  commit(version: number): boolean;
  advance(seconds: number): void;
  dispose(): void;
}

/** A staged table whose rows are given out in runs. Row 0 is never given out. */
class RunTable<Of extends typeof instanceLayout | typeof entryLayout | typeof valueLayout> extends StagedTable<Of> {
  private readonly ranges = new GrowingRanges(FIRST_CAPACITY);

  constructor(layout: Of) {
    super(layout);
    this.take(1);
  }

  get end(): number {
    return this.ranges.end;
  }

  take(count: number): number {
    const first = this.ranges.take(count);
    this.reserve(this.end);
    return first;
  }

  free(first: number): void {
    if (first !== 0) this.ranges.free(first);
  }
}

/** The tables of a scene's model instances. App thread. */
export class SceneAnimator implements Animator {
  readonly instances = new RunTable(instanceLayout);
  readonly entries = new RunTable(entryLayout);
  readonly values = new RunTable(valueLayout);
  /** Those whose pose has changed since the last tick. */
  private changed: Animated[] = [];
  private committed: Animated[] = [];
  private readonly all = new Set<Animated>();
  private readonly cost = { rows: 0, vertices: 0, objects: 0 };
  private rigs: readonly (Rig | undefined)[] = pin([]);
  private readonly rigUsers: number[] = [];
  private placedCount = 0;
  private tables: InstanceTables | undefined;

  /** `dependents` are disposed of with the engine, which ends what is playing. */
  constructor(private readonly dependents: Set<{ dispose(): void }>) {
    dependents.add(this);
  }

  /** Returns its rig's index. */
  add(instance: Animated, rig: Rig): number {
    this.all.add(instance);
    let index = this.rigs.indexOf(rig);
    if (index < 0) {
      index = [...this.rigs, undefined].indexOf(undefined);
      this.rigs = pin(this.rigs.toSpliced(index, 1, rig));
    }
    this.rigUsers[index] = (this.rigUsers[index] ?? 0) + 1;
    return index;
  }

  remove(instance: Animated, rigIndex: number): void {
    this.all.delete(instance);
    if (--this.rigUsers[rigIndex] === 0) this.rigs = pin(this.rigs.with(rigIndex, undefined));
  }

  /** Counts posed objects as they come, or with a `sign` of -1 as they go. */
  tally({ rows, vertices }: CharacterCost, objects: number, sign: 1 | -1): void {
    this.cost.rows += rows * sign;
    this.cost.vertices += vertices * sign;
    this.cost.objects += objects * sign;
  }

  /** Call once for an instance between two ticks. */
  noteChange(instance: Animated): void {
    this.changed.push(instance);
  }

  commit(version: number): void {
    const { changed, committed } = this;
    this.changed = [];
    this.placedCount = 0;
    for (let at = 0; at < changed.length; at++) if (changed[at].commit(version)) this.placedCount++;
    if (changed.length === 0) return;
    // A still does not advance them, so they wait for the next frame that does.
    this.committed =
      committed.length > 0 ? [...new Set([...committed, ...changed])].filter((each) => this.all.has(each)) : changed;
  }

  seal(edits: EditList): InstanceTick | undefined {
    const { instances, entries, values, rigs } = this;
    for (const table of [instances, entries, values]) table.seal(edits);
    if (this.all.size === 0) return undefined;
    const columns = { instances: instances.columns, entries: entries.columns.entry, values: values.columns };
    this.tables = repin(this.tables, { rigs, count: instances.end, ...columns });
    return { tables: this.tables, placedCount: this.placedCount, ...this.cost };
  }

  /** One that has not changed is standing still, and stays so until the app changes it. */
  advance(seconds: number): void {
    if (seconds === 0) return;
    const { committed } = this;
    this.committed = [];
    for (let at = 0; at < committed.length; at++) committed[at].advance(seconds);
  }

  dispose(): void {
    this.dependents.delete(this);
    for (const instance of this.all) instance.dispose();
  }
}
