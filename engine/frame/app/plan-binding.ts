import { CycleCache } from '../../common/cycle-cache.js';
import { pinIfItRecurs } from '../../gpu/pin.js';
import type { TrackedResources } from '../../graph/schedule-cache.js';
import type { Bucket } from '../plan/bucket.js';
import type { BindingOutline } from '../plan/plan-outline.js';
import type { PoolEntry } from './memory/resource-pool.js';
import type { TransientLayout } from './memory/transient-layout.js';
import type { TransientTargets } from './memory/transient-targets.js';
import type { Plan } from './plan.js';

/** Enough for the longest cycle of frame slots and rotating buffers, and a few frames that edits make different. */
const MAX_BINDINGS = 48;

/** A plan with resources in its slots. */
export interface PlanBinding {
  readonly outline: BindingOutline;
  readonly jobs: number;
  readonly layout: Pick<TransientLayout, 'aliasedSlots' | 'bytes' | 'savedBytes'>;
  /** The pool entries that hold its transient textures and scratch buffers. */
  readonly entries: readonly PoolEntry[];
  /** Absent until a frame with no prologue has used this binding. */
  tracked: TrackedResources | undefined;
}

/** The bindings that a plan's frames cycle through, keyed by everything that the plan's slots depend on. */
export class BindingCache extends CycleCache<PlanBinding> {
  constructor() {
    super(MAX_BINDINGS);
  }
}

/** Fills the plan's slots, which may run out of memory. */
export function bindPlan<Inputs>(
  plan: Plan<Inputs>,
  inputs: Inputs,
  bucket: Bucket,
  workers: number,
  transients: TransientTargets,
): PlanBinding {
  const resources = plan.resources.slice();
  if (plan.constantsSlot !== undefined) resources[plan.constantsSlot] = bucket.constants;
  for (const { slot, resolve } of plan.imports) resources[slot] = resolve(inputs);
  const entries: PoolEntry[] = [];
  const layout = transients.acquire(plan, resources, entries);
  for (const { slot, name, sizes } of plan.scratchBuffers) {
    const size = Math.max(...sizes.map((each) => (typeof each === 'number' ? each : each(inputs))));
    resources[slot] = transients.takeBuffer(name, size, entries);
  }
  const chunks = plan.chunks.slice();
  for (const { task, chunksIn } of plan.variableChunks) chunks[task] = chunksIn(inputs);
  const presentation = plan.presentation?.(inputs);
  const outline = pinIfItRecurs({ slot: bucket.slot, workers, chunks, resources, presentation });
  return { outline, jobs: chunks.reduce((sum, count) => sum + count, 0), layout, entries, tracked: undefined };
}
