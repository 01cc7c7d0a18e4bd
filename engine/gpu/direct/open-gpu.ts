// `frameplan/gpu`: a device without the engine. It exposes only part of this folder, so that the rest can change.
import { checkInteger, FrameplanError, shown } from '../../common/errors.js';
import { checkKeys, type Keys } from '../../common/options.js';
import type { Adapter } from '../adapters.js';
import { addon, type BufferDesc, type Handle, type TextureDesc } from '../addon.js';
import { Device, type DeviceOptions } from '../device.js';
import { Fence } from '../fence.js';
import type { Pipeline } from '../pipelines.js';
import type { QueueType } from '../protocol.js';
import { Queues } from '../queues.js';
import { type GpuBuffer, type GpuResource, type GpuTexture, textureKeys } from '../resources.js';
import type { CommandList } from './commands.js';
import { FenceValues } from './fence-values.js';
import { attachGpu, type GpuRecorder, type SharedGpu, shareGpu } from './recorder.js';
import { Retirement } from './retirement.js';

const MAX_WAIT_MS = 2 ** 31 - 1;
const bufferKeys: Keys<BufferDesc> = { name: 0, size: 0, memory: 0 };
const ownTextureKeys: Keys<TextureDesc> = { ...textureKeys, graphicsQueueOnly: 0 };

/** A 64-bit counter that starts at 0 and only rises. */
export interface GpuFence {
  readonly kind: 'fence';
  /** @internal */
  readonly handle: Handle<'fence'>;
  readonly completedValue: number;

  /**
   * Blocks the thread until the fence reaches `value`. False if `timeoutMs` passes first.
   *
   * @example
   * if (!fence.wait(1, 5000)) console.log('The GPU is still busy.');
   */
  wait(value: number, timeoutMs?: number): boolean;

  /**
   * Resolves when the fence reaches `value`. It rejects if the device is lost or disposed of first.
   *
   * @example
   * await fence.reached(1);
   */
  reached(value: number): Promise<void>;

  /**
   * From the CPU, once the queues have made their own signals of this fence.
   *
   * @example
   * gpu.submit('graphics', { waits: [{ fence, value: 1 }] });
   * fence.signal(1);
   */
  signal(value: number): void;
}

export interface FencePoint {
  fence: GpuFence;
  value: number;
}

/** A queue waits, then executes, then signals. Queues may share hardware, so submit a signal before any wait for it. */
export interface GpuSubmission {
  waits?: readonly FencePoint[];
  lists?: readonly CommandList[];
  signals?: readonly FencePoint[];
}

/** For the thread that opened it. The caller is responsible for barriers, and for the order of queues. */
export interface Gpu extends GpuRecorder {
  readonly adapter: { name: string; kind: Adapter['kind']; backend: Adapter['backend'] };
  /** For `attachGpu`, in a worker thread. */
  readonly shared: SharedGpu;

  /**
   * In `device` memory by default. The CPU writes `upload` memory, and reads `readback` memory.
   *
   * @example
   * const staging = gpu.createBuffer({ name: 'staging', size: 65_536, memory: 'upload' });
   */
  createBuffer(desc: BufferDesc): GpuBuffer;

  /**
   * It starts in the state `undefined`.
   *
   * @example
   * const sky = gpu.createTexture({ name: 'sky', format: 'rgba8unorm', width, height, usage: ['target'] });
   */
  createTexture(desc: TextureDesc): GpuTexture;

  /**
   * It starts at 0.
   *
   * @example
   * const fence = gpu.createFence('frames');
   */
  createFence(name: string): GpuFence;

  /**
   * Throws the validation layer's errors so far, and then submits.
   *
   * @example
   * const list = allocator.record('upload', (commands) => commands.copyBuffer(staging, buffer));
   * gpu.submit('copy', { lists: [list], signals: [{ fence, value: 1 }] });
   */
  submit(queue: QueueType, submission: GpuSubmission): void;

  /**
   * No later submission may use the object. Its memory is freed once the earlier ones have finished.
   *
   * @example
   * gpu.destroy(staging);
   */
  destroy(object: GpuBuffer | GpuTexture | Pipeline | GpuFence): void;

  /**
   * Waits for the GPU and destroys everything. Then it throws whatever the validation layer found.
   *
   * @example
   * gpu.dispose();
   */
  dispose(): void;
  [Symbol.dispose](): void;
}

const publicFence = (fence: Fence, values: FenceValues): GpuFence => ({
  kind: 'fence',
  handle: fence.handle,
  get completedValue() {
    return fence.completedValue;
  },
  wait: (value, timeoutMs = MAX_WAIT_MS) => fence.wait(value, timeoutMs),
  reached: async (value) => fence.reached(checkInteger("a fence's value", value, 0, Number.MAX_SAFE_INTEGER)),
  signal(value) {
    fence.signal(value);
    values.note([], [{ fence: fence.handle, value }]);
  },
});

/**
 * Opens a device whose queues and fences the calling thread drives itself.
 *
 * @example
 * const gpu = openGpu();
 * const fence = gpu.createFence('frame');
 * gpu.submit('graphics', { signals: [{ fence, value: 1 }] });
 * await fence.reached(1);
 */
export function openGpu(options: DeviceOptions = {}): Gpu {
  checkKeys('openGpu', options, { backend: 0, adapter: 0, validate: 0, memoryBudgetMiB: 0 });
  const device = new Device(options);
  const { name, kind, backend } = device.adapter;
  const shared = shareGpu({ device: device.handle, backend });
  const queues = new Queues(device.handle);
  const retirement = new Retirement(device, queues);
  const values = new FenceValues();
  device.onOutOfMemory = () => !values.awaitsTheCpu && retirement.freeOldest();
  /** By handle, since a resource that has been to another thread comes back as a copy. */
  const resources = new Map<number, GpuResource>();
  const create = <Resource extends GpuResource>(make: () => Resource) => {
    retirement.collect();
    const resource = make();
    resources.set(resource.handle, resource);
    return resource;
  };
  const valuesOf = (points: readonly FencePoint[] = []) =>
    points.map(({ fence, value }) => ({ fence: fence?.handle, value }));

  return {
    ...attachGpu(shared),
    adapter: { name, kind, backend },
    shared,
    createBuffer(desc) {
      checkKeys('createBuffer', desc, bufferKeys);
      return create(() => device.createBuffer(desc));
    },
    createTexture(desc) {
      checkKeys('createTexture', desc, ownTextureKeys);
      if (!Array.isArray(desc.usage))
        throw new FrameplanError('BAD_ARGUMENT', `the usage of a texture is a list, not ${shown(desc.usage)}`);
      return create(() => device.createTexture(desc));
    },
    createFence: (fenceName) => publicFence(Fence.create(device.handle, fenceName), values),
    submit(queue, submission) {
      checkKeys('a submission', submission, { waits: 0, lists: 0, signals: 0 });
      device.checkFindings();
      retirement.collect();
      const [waits, signals] = [valuesOf(submission.waits), valuesOf(submission.signals)];
      values.checkSubmission(waits, signals);
      queues.submit(queue, { waits, lists: submission.lists, signals });
      values.note(waits, signals);
      retirement.noteSubmission();
    },
    destroy(object) {
      const resource = resources.get(object?.handle);
      resources.delete(object?.handle);
      if (resource) retirement.add(resource);
      else if (object?.kind === 'pipeline' || object?.kind === 'fence') addon.destroy(object.handle);
      else
        throw new FrameplanError('STALE_HANDLE', 'destroy takes a live buffer, texture, pipeline or fence of this GPU');
      values.forget(object.handle);
    },
    dispose: () => device.dispose(),
    [Symbol.dispose]: () => device.dispose(),
  };
}
