// Collects the palettes that one job needs of one rig, for one call of the kernel.
import { sharedArray } from '../../common/shared-array.js';
import { kernels } from '../../gpu/addon.js';
import { ENTRY_WORDS, Role } from '../../gpu/kernels.js';
import { POSE_ROW_WORDS } from '../../resources/meshes/poses.js';
import { loopedTime } from '../clip-time.js';
import type { InstanceTables } from '../instance-tables.js';
import { paletteRowsOf, type Rig, skinBindingsOf } from '../rig.js';

/** Distant characters round their times and blends to these steps, so that many share one palette. */
const [STEPS_PER_SECOND, BLEND_STEPS] = [30, 4];
/** Two steps and a blend must fit in a double. */
const MAX_STEPS = 2 ** 24;
/** For one rig, on each worker. */
const MAX_BAKED_BYTES = 2 ** 23;
const NO_BASES = { bases: sharedArray(Float32Array, 0), held: sharedArray(Uint32Array, 0) };

type Baked = Map<number, Float32Array>;
export type PaletteUse = 'group' | 'instance';

/** This worker's scratch. */
let sharedEntries = sharedArray(Float32Array, 0);
/** The rounded palettes that this worker has made, which are the same in any frame. A rig's groups and instances differ. */
const bakedByUse = { group: new WeakMap<Rig, Baked>(), instance: new WeakMap<Rig, Baked>() };

export class PaletteBatch {
  private readonly requests: number[] = [];
  private readonly entries: number[] = [];
  private readonly shared = new Map<number, number>();
  private readonly baked: Baked;
  private readonly bindingCount: number;
  /** For each clip, the number of its first step among all the clips' steps. */
  private readonly firstSteps = [0];
  private readonly paletteRows: number;

  /** `allocate` returns the first of that many rows of the output. */
  constructor(
    private readonly rig: Rig,
    use: PaletteUse,
    private readonly allocate: (rows: number) => number,
  ) {
    this.bindingCount = use === 'group' ? rig.bindingNodes.length : skinBindingsOf(rig);
    this.paletteRows = paletteRowsOf(rig, this.bindingCount);
    this.baked = bakedByUse[use].get(rig) ?? new Map();
    bakedByUse[use].set(rig, this.baked);
    for (const [clip, duration] of rig.durations.entries())
      this.firstSteps.push(this.firstSteps[clip] + Math.ceil(duration * STEPS_PER_SECOND) + 1);
  }

  /** Returns the palette's row. A clip that the rig lacks drives nothing. */
  addBlend(clip: number, time: number, next: number, nextTime: number, blend: number, isNear: boolean): number {
    const { durations } = this.rig;
    let [from, to] = [loopedTime(time, durations[clip]) || 0, loopedTime(nextTime, durations[next]) || 0];
    let share = blend > 0 ? Math.min(blend, 1) : 0;
    let key = -1;
    if (!isNear && Math.max(clip, next) < durations.length && this.firstSteps[durations.length] <= MAX_STEPS) {
      const step = Math.round(Math.min(Math.max(from, 0), durations[clip]) * STEPS_PER_SECOND);
      const nextStep = Math.round(Math.min(Math.max(to, 0), durations[next]) * STEPS_PER_SECOND);
      const blendStep = Math.round(share * BLEND_STEPS);
      const first = this.firstSteps[clip] + step;
      const second = this.firstSteps[next] + nextStep;
      key = blendStep === BLEND_STEPS ? second : first + (blendStep && (blendStep * MAX_STEPS + second) * MAX_STEPS);
      const known = this.shared.get(key);
      if (known !== undefined) return known;
      if (this.baked.has(key)) return this.shared.set(key, this.allocate(this.paletteRows)).get(key) as number;
      [from, to, share] = [step / STEPS_PER_SECOND, nextStep / STEPS_PER_SECOND, blendStep / BLEND_STEPS];
    }
    const row = this.addRequest(2, 0);
    this.entries.push(clip, from, 1 - share, 0, Number.POSITIVE_INFINITY, Role.continuesLayer);
    this.entries.push(next, to, share, 0, Number.POSITIVE_INFINITY, Role.endsLayer);
    if (key >= 0) this.shared.set(key, row);
    return row;
  }

  /** Returns the palette's row. */
  addInstance({ instances, entries }: InstanceTables, instance: number, isNear: boolean): number {
    const firstValue = instances.firstValue[instance];
    const count = instances.playing[instance * 3 + 2];
    const first = instances.playing[instance * 3 + 1] * ENTRY_WORDS;
    const last = first + (count - 1) * ENTRY_WORDS;
    if (!isNear && firstValue === 0 && isPlainBlend(entries, first, count)) {
      const blend = count === 2 ? entries[last + 2] : 0;
      return this.addBlend(entries[first], entries[first + 1], entries[last], entries[last + 1], blend, false);
    }
    const row = this.addRequest(count, firstValue);
    for (let at = first; at < last + ENTRY_WORDS; at++) this.entries.push(entries[at]);
    return row;
  }

  run(rows: Float32Array, tables: InstanceTables | undefined): void {
    if (sharedEntries.length < this.entries.length) sharedEntries = sharedArray(Float32Array, this.entries.length * 2);
    sharedEntries.set(this.entries);
    const { bases, held } = tables ? { bases: tables.values.base, held: tables.values.held } : NO_BASES;
    const batch = { requests: new Uint32Array(this.requests), entries: sharedEntries, bases, held };
    kernels.poseCharacters(this.rig, batch, this.bindingCount, rows);

    const { baked, shared } = this;
    const floats = this.paletteRows * POSE_ROW_WORDS;
    for (const [key, row] of shared) {
      const first = row * POSE_ROW_WORDS;
      if (baked.has(key)) rows.set(baked.get(key) as Float32Array, first);
      else baked.set(key, rows.slice(first, first + floats));
    }
    if (baked.size * floats * 4 > MAX_BAKED_BYTES) baked.clear();
  }

  private addRequest(entryCount: number, firstValue: number): number {
    const row = this.allocate(this.paletteRows);
    this.requests.push(this.entries.length / ENTRY_WORDS, entryCount, firstValue, row);
    return row;
  }
}

/** One clip, or two in one layer, with no masks, and weights that add up to 1. */
function isPlainBlend(entries: Float32Array, first: number, count: number): boolean {
  if (count < 1 || count > 2) return false;
  let weight = 0;
  for (let index = 0, at = first; index < count; index++, at += ENTRY_WORDS) {
    const role = index === count - 1 ? Role.endsLayer : Role.continuesLayer;
    if (entries[at + 4] !== Number.POSITIVE_INFINITY || entries[at + 5] !== role) return false;
    weight += entries[at + 2];
  }
  return Math.abs(weight - 1) < 1e-6;
}
