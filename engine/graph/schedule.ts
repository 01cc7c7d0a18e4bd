// The frame graph's scheduler (O'Donnell, "FrameGraph: Extensible Rendering Architecture in Frostbite"). Turns passes
// into batches with barriers and cross-queue waits, by the rules of D3D12.
import { type QueueType, queueTypes, type ResourceState } from '../gpu/protocol.js';
import { type GraphResource, type Part, type PassNode, stateFor, type Use, wholeOf } from './declarations.js';
import { type Release, releasesOf, type Visit } from './hand-over.js';
import type { FencePoints, StateHistory, SubresourceHistory } from './state-history.js';

/** With `before` equal to `after` it orders two writes, as a UAV barrier does. */
export interface PlannedBarrier<Resource extends GraphResource = GraphResource> extends Part {
  resource: Resource;
  before: ResourceState;
  after: ResourceState;
  discard: boolean;
  aliasing: boolean;
  implicit: boolean;
}

export interface Step<Pass extends PassNode> {
  /** Absent where a queue only hands textures over to another. */
  pass: Pass | undefined;
  /** They come before the pass's first command. */
  barriers: PlannedBarrier<ResourceOf<Pass>>[];
}

/** One Execute call: after its waits, and followed by a signal of its queue's fence. */
export interface Batch<Pass extends PassNode> {
  queue: QueueType;
  waits: { queue: QueueType; value: number }[];
  steps: Step<Pass>[];
  signal: number;
}

type ResourceOf<Pass extends PassNode> = Pass['uses'][number]['resource'];

/** The passes that a later pass on another queue may have to wait for. */
function findHandOffs<Pass extends PassNode>(passes: readonly Pass[]): Set<Pass> {
  const nextUses = new Map<GraphResource, { queue: QueueType; writes: boolean }>();
  const handOffs = new Set<Pass>();
  for (const pass of passes.toReversed()) {
    for (const { resource, writes } of pass.uses) {
      const next = nextUses.get(resource);
      // Two queues may read a buffer at once.
      if (next && next.queue !== pass.queue && (resource.kind === 'texture' || writes || next.writes))
        handOffs.add(pass);
      nextUses.set(resource, { queue: pass.queue, writes });
    }
  }
  return handOffs;
}

/** A layout change rewrites a texture. A buffer has no layout. */
const modifies = (
  { resource, writes, state, activates }: Visit<GraphResource>,
  subresource: SubresourceHistory,
): boolean =>
  writes || (resource.kind === 'texture' && (activates || !subresource.defined || subresource.state !== state));

class Scheduler<Pass extends PassNode> {
  readonly batches: Batch<Pass>[] = [];
  private readonly open: Partial<Record<QueueType, Batch<Pass>>> = {};
  private stepCount = 0;

  constructor(
    private readonly history: StateHistory,
    private readonly completed: FencePoints,
  ) {}

  add(pass: Pass, endsBatch: boolean): void {
    if (pass.startsBatch) this.open[pass.queue] = undefined;
    const visits: Visit<ResourceOf<Pass>>[] = [];
    for (const use of pass.uses) this.addVisits(visits, use, pass.queue);
    this.handOver(visits, pass.queue);
    this.addStep(pass, pass.queue, visits);
    // The copy queue has no barriers, so only the end of a batch orders its passes.
    if (endsBatch || pass.queue === 'copy') this.open[pass.queue] = undefined;
  }

  private addVisits(visits: Visit<ResourceOf<Pass>>[], use: Use<ResourceOf<Pass>>, queue: QueueType): void {
    const { resource, writes } = use;
    const state = stateFor(queue, use.purpose) ?? 'common';
    if (use.activates) {
      const part = wholeOf(resource);
      visits.push({
        resource,
        part,
        writes: false,
        state,
        subresources: this.history.of(resource, part),
        activates: true,
      });
    }
    visits.push({ resource, part: use, writes, state, subresources: this.history.of(resource, use), activates: false });
  }

  /** Has other queues release the textures that this one cannot take as they are. */
  private handOver(visits: Visit<ResourceOf<Pass>>[], queue: QueueType): void {
    let releases: Release<ResourceOf<Pass>>[] | undefined;
    for (const { resource } of visits) {
      const all = this.history.allOf(resource);
      if (resource.kind === 'buffer' || (queue === 'graphics' && all.every(({ writeQueue }) => writeQueue === queue)))
        continue;
      releases ??= [];
      if (!releases.some((each) => each.resource === resource))
        releases.push(...releasesOf(resource, all, visits, queue));
    }
    // Graphics may touch a texture only once compute has let go of it.
    for (const from of releases ? (['compute', 'graphics'] as const) : []) {
      const own = releases?.filter((release) => release.from === from) ?? [];
      if (own.length > 0) this.addStep(undefined, from, own);
    }
  }

  private addStep(pass: Pass | undefined, queue: QueueType, visits: Visit<ResourceOf<Pass>>[]): void {
    const batch = this.batchFor(queue, this.waitsFor(queue, visits));
    const barriers: PlannedBarrier<ResourceOf<Pass>>[] = [];
    for (const visit of visits) this.enter(visit, batch, barriers);
    // After all the barriers, so that two uses in one pass need none between them.
    for (const { writes, subresources } of visits) {
      if (writes) for (const subresource of subresources) subresource.justWritten = true;
    }
    batch.steps.push({ pass, barriers });
    this.stepCount++;
  }

  private waitsFor(queue: QueueType, visits: Visit<GraphResource>[]): Batch<Pass>['waits'] {
    const waits: Batch<Pass>['waits'] = [];
    for (const other of queueTypes) {
      if (other === queue) continue;
      const known = Math.max(this.history.awaited[queue][other], this.completed[other]);
      if (known === this.history.promised[other]) continue;
      let value = 0;
      for (const visit of visits) {
        // A queue that changes any part of a texture must have all of it.
        const changes = visit.subresources.some((subresource) => modifies(visit, subresource));
        for (const subresource of this.history.allOf(visit.resource)) {
          if (changes) value = Math.max(value, subresource[other]);
          else if (subresource.writeQueue === other) value = Math.max(value, subresource.writeValue);
        }
      }
      if (value > known) waits.push({ queue: other, value });
    }
    return waits;
  }

  /** A wait starts a new batch, so that the passes before it do not wait too. */
  private batchFor(queue: QueueType, waits: Batch<Pass>['waits']): Batch<Pass> {
    for (const wait of waits) {
      this.history.awaited[queue][wait.queue] = wait.value;
      if (this.open[wait.queue]?.signal === wait.value) this.open[wait.queue] = undefined;
    }
    const current = this.open[queue];
    if (current && waits.length === 0) return current;
    const batch = { queue, waits, steps: [], signal: ++this.history.promised[queue] };
    this.open[queue] = batch;
    this.batches.push(batch);
    return batch;
  }

  /** Transitions the subresources to the visit's state. Their barriers are merged into one if they are all alike. */
  private enter(
    visit: Visit<ResourceOf<Pass>>,
    { queue, signal }: Batch<Pass>,
    barriers: PlannedBarrier<ResourceOf<Pass>>[],
  ): void {
    const { resource, part, writes, state: after, subresources, activates } = visit;
    const isBuffer = resource.kind === 'buffer';
    const position = queueTypes.indexOf(queue);
    const first = barriers.length;
    let allAgree = true;
    for (let index = 0; index < subresources.length; index++) {
      const subresource = subresources[index];
      const sameBatch = subresource[queue] === signal;
      // A buffer decays to the common state when a batch ends, and each queue sees a state of its own.
      const before = !isBuffer ? subresource.state : sameBatch ? subresource.bufferStates[position] : 'common';
      const discard = !isBuffer && (activates || !subresource.defined);
      const unordered =
        sameBatch && subresource.step !== this.stepCount && (after === 'storage' || after === 'copyDest');
      if (before !== after || discard || (unordered && (subresource.justWritten || writes))) {
        const mip = part.mip + (index % part.mipCount);
        const layer = part.layer + Math.floor(index / part.mipCount);
        const aliasing = activates && index === 0;
        barriers.push({
          resource,
          before,
          after,
          discard,
          aliasing,
          implicit: false,
          mip,
          mipCount: 1,
          layer,
          layerCount: 1,
        });
        allAgree &&= before === barriers[first].before && discard === barriers[first].discard;
        subresource.justWritten = false;
      } else {
        allAgree = false;
      }
      if (modifies(visit, subresource)) {
        subresource.writeQueue = queue;
        subresource.writeValue = signal;
      }
      subresource[queue] = signal;
      subresource.state = after;
      subresource.defined = true;
      if (isBuffer) subresource.bufferStates[position] = after;
      subresource.step = this.stepCount;
    }

    if (!allAgree || subresources.length === 1) return;
    barriers.length = first + 1;
    barriers[first].mipCount = part.mipCount;
    barriers[first].layerCount = part.layerCount;
  }
}

/**
 * Two queues may read a buffer with no wait between them, but D3D12's debug layer counts a transition as a write. So a
 * batch that only reads a buffer relies on implicit promotion from the common state. A batch that writes it has
 * exclusive access.
 */
function markImplicit({ steps }: Batch<PassNode>): void {
  const written = new Set<GraphResource>();
  for (const { barriers } of steps) {
    for (const { resource, after } of barriers) if (after === 'storage' || after === 'copyDest') written.add(resource);
  }
  for (const { barriers } of steps) {
    for (const each of barriers) each.implicit = each.resource.kind === 'buffer' && !written.has(each.resource);
  }
}

/**
 * Plans checked passes in their given order, and advances the history to the state that they leave.
 * The batches come in an order in which every Signal is submitted before the Wait for it.
 * `completed` are values that the CPU will have seen complete before they are submitted. No queue waits for those.
 */
export function schedule<Pass extends PassNode>(
  passes: readonly Pass[],
  history: StateHistory,
  completed: FencePoints,
): Batch<Pass>[] {
  const scheduler = new Scheduler<Pass>(history, completed);
  const handOffs = findHandOffs(passes);
  passes.forEach((pass, position) => {
    // Compute passes that follow each other share a signal, since each wait for one costs graphics another batch.
    const goesOn = pass.queue === 'compute' && passes[position + 1]?.queue === 'compute';
    scheduler.add(pass, handOffs.has(pass) && !goesOn);
  });
  for (const batch of scheduler.batches) markImplicit(batch);
  return scheduler.batches;
}
