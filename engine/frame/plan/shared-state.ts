import type { Handle } from '../../gpu/addon.js';
import type { Device } from '../../gpu/device.js';
import { Doorbell } from '../../gpu/doorbell.js';
import { Fence } from '../../gpu/fence.js';
import type { PipelineTarget } from '../../gpu/pipelines.js';
import type { QueueType } from '../../gpu/protocol.js';
import type { GpuBuffer } from '../../gpu/resources.js';
import { JobTable, type JobTableMemory } from '../../jobs/job-table.js';
import { UploadRing } from '../upload/upload-ring.js';
import type { BucketMemory } from './bucket.js';
import { createBucketMemory, MAX_OVERFLOW_BYTES } from './bucket.js';
import type { WatchSettings } from './reloads.js';

/** Room for the instance streams of a million objects in two views, four frames deep. */
const SCRATCH_BYTES = 32 * 2 ** 20;

export interface RingMemory {
  buffer: GpuBuffer;
  counters: BigInt64Array;
}

/** What every thread of an engine is given when it starts: handles, and views of shared memory. */
export interface SharedState extends PipelineTarget {
  fences: Record<QueueType, Handle<'fence'>>;
  doorbell: Handle<'doorbell'>;
  jobs: JobTableMemory;
  /** By slot. */
  buckets: BucketMemory[];
  /** The upload ring. Only the copy queue reads it, so it retires on the copy fence. */
  staging: RingMemory;
  /** What shaders read in place, such as instance streams. It retires with the bucket. */
  scratch: RingMemory;
  overflowCap: number;
  /** The URL of a module that each thread loads, for its `instrumentWorker` or `instrumentSubmitThread`. */
  instruments?: { module: string; fault?: string };
  /** There is a FrameListener. */
  keepsLog?: boolean;
  /** Users' code is reloaded when it changes. */
  watch?: WatchSettings;
}

export function createSharedState(device: Device, uploadRingBytes: number, framesInFlight: number): SharedState {
  const fence = (queue: QueueType) => Fence.create(device.handle, queue).handle;
  const ring = (name: string, size: number) => ({
    buffer: device.createBuffer({ name, size, memory: 'upload' }),
    counters: new UploadRing(size).counters,
  });
  return {
    device: device.handle,
    backend: device.adapter.backend,
    fences: { graphics: fence('graphics'), compute: fence('compute'), copy: fence('copy') },
    doorbell: Doorbell.create(device.handle).handle,
    jobs: new JobTable().memory,
    buckets: Array.from({ length: framesInFlight }, (_, slot) => createBucketMemory(device, slot)),
    staging: ring('upload ring', uploadRingBytes),
    scratch: ring('scratch ring', SCRATCH_BYTES),
    overflowCap: MAX_OVERFLOW_BYTES,
  };
}
