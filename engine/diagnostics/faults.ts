// Ten injected faults. Each replaces part of the component that would have the bug, from the first frame on, without
// telling the validator.

import type { DispatchFaults } from '../frame/app/dispatcher.js';
import type { ScheduledPass } from '../frame/app/frame-scheduler.js';
import { Bucket, TABLES_PER_BUCKET } from '../frame/plan/bucket.js';
import { use } from '../frame/plan/declarations.js';
import { Reclaimer } from '../frame/submit/reclaimer.js';
import type { SubmittedFrame } from '../frame/submit/submitter.js';
import type { PlannedCopy } from '../frame/upload/upload-pass.js';
import { UPLOAD_PASS } from '../frame/upload/upload-queue.js';
import type { Handle } from '../gpu/addon.js';
import { CommandAllocator } from '../gpu/command-allocator.js';
import type { QueueType } from '../gpu/protocol.js';
import type { Batch, PlannedBarrier } from '../graph/schedule.js';

type Batches = Batch<ScheduledPass>[];

/** The parts that a fault replaces, on any thread. */
export interface FaultParts extends DispatchFaults {
  Bucket?: typeof Bucket;
  Reclaimer?: typeof Reclaimer;
}

/** Moves the texture streaming batch after the first batch that samples the textures, and removes that wait. */
function streamLate(batches: Batches): void {
  const stream = batches.findLast(({ queue }) => queue === 'copy');
  if (stream?.steps[0].pass?.name !== 'stream') return;
  const waitOf = ({ waits }: Batches[number]) =>
    waits.find(({ queue, value }) => queue === 'copy' && value === stream.signal);
  const reader = batches.find(waitOf);
  const wait = reader && waitOf(reader);
  if (!wait) return;
  wait.value--;
  batches.splice(batches.indexOf(stream), 1);
  batches.splice(batches.indexOf(reader) + 1, 0, stream);
}

function dropBarriers(isDropped: (barrier: PlannedBarrier) => boolean): FaultParts {
  return {
    editSchedule(batches) {
      for (const step of batches.flatMap(({ steps }) => steps)) {
        step.barriers = step.barriers.filter((barrier) => !isDropped(barrier));
      }
    },
  };
}

function forgetAliasing(batches: Batches): void {
  for (const { steps } of batches)
    for (const barrier of steps.flatMap((step) => step.barriers)) barrier.aliasing = false;
}

/** The frame's last batch waits for a copy fence value that is never signalled. */
function waitForNothing(batches: Batches): void {
  const last = batches.at(-1);
  if (last) last.waits = [...last.waits.filter(({ queue }) => queue !== 'copy'), { queue: 'copy', value: 2 ** 40 }];
}

class ResetWhenJobEnds extends CommandAllocator {
  protected override close(list: Handle<'list'>, name: string): void {
    super.close(list, name);
    this.reset();
  }
}

class LeavesGBufferOpen extends CommandAllocator {
  protected override close(list: Handle<'list'>, name: string): void {
    if (name !== 'G-buffer') super.close(list, name);
  }
}

const allocating = (Allocator: typeof CommandAllocator): typeof Bucket =>
  class extends Bucket {
    protected override createAllocator(queue: QueueType, name: string): CommandAllocator {
      return new Allocator(this.device, queue, name);
    }
  };

class SharesTables extends Bucket {
  override takeTables(): number {
    return super.takeTables() % TABLES_PER_BUCKET;
  }
}

class RetiresWhenJobsEnd extends Reclaimer {
  override hold(frame: SubmittedFrame): void {
    super.hold(frame);
    this.retire('staging', this.buckets[frame.plan.slot]);
  }
}

class IgnoresCopyFence extends Reclaimer {
  protected override readonly awaitedQueues: readonly QueueType[] = ['graphics', 'compute'];
}

/** An asset that is destroyed during its upload, so graphics never waits for the copy. By itself this is valid. */
export const dropAnUpload: DispatchFaults['addToPrologue'] = (prologue, device, frame) => {
  const size = 256;
  const buffer = device.createBuffer({ name: 'dropped asset', size });
  const params: PlannedCopy[] = [{ resource: 'buffer', start: 0, source: new Uint8Array(size), sourceStart: 0, size }];
  const uses = { buffer: use.copyDest(buffer) };
  prologue.addPass({ name: 'upload', queue: 'copy', module: UPLOAD_PASS, params, uses }, 'last');
  frame.retired.push(() => device.destroy(buffer));
};

const faults = {
  'late-copy': { editSchedule: streamLate },
  'early-allocator-reset': { Bucket: allocating(ResetWhenJobEnds) },
  'early-upload-reuse': { Reclaimer: RetiresWhenJobsEnd },
  'descriptor-overwrite': { Bucket: SharesTables },
  'early-destroy': { Reclaimer: IgnoresCopyFence, addToPrologue: dropAnUpload },
  'missing-transition': dropBarriers(
    ({ resource, before, discard }) => resource.name === 'shadow map' && before === 'depthWrite' && !discard,
  ),
  'missing-uav-barrier': dropBarriers(
    ({ before, after, discard }) => before === 'storage' && after === 'storage' && !discard,
  ),
  'missing-aliasing-barrier': { editSchedule: forgetAliasing },
  'unclosed-list': { Bucket: allocating(LeavesGBufferOpen) },
  'never-signalled': { editSchedule: waitForNothing },
} satisfies Record<string, FaultParts>;

export type Fault = keyof typeof faults;
export const faultNames = Object.keys(faults) as Fault[];

export const partsFor = (fault: string | undefined): FaultParts | undefined => faults[fault as Fault];
