// `frameplan/gpu`: a device without the engine. It exposes only part of this folder, so that the rest can change.
import type { Adapter } from './adapters.js';
import type { BufferDesc, Handle, RasterState, TextureDesc } from './addon.js';
import { CommandAllocator } from './command-allocator.js';
import { CommandEncoder } from './command-encoder.js';
import { Device, type DeviceOptions } from './device.js';
import { type CommandList, type Commands, commandsOf } from './direct-commands.js';
import { Fence } from './fence.js';
import { createPipeline, type Pipeline } from './pipelines.js';
import type { QueueType } from './protocol.js';
import { Queues } from './queues.js';
import { type GpuBuffer, type GpuTexture, readBuffer, writeBuffer } from './resources.js';

const MAX_WAIT_MS = 2 ** 31 - 1;

/** A 64-bit counter that starts at 0 and only rises. */
export interface GpuFence {
  /** @internal */
  readonly handle: Handle<'fence'>;
  readonly completedValue: number;
  /** Blocks the thread until the fence reaches `value`. False if `timeoutMs` passes first. */
  wait(value: number, timeoutMs?: number): boolean;
}

export interface FencePoint {
  fence: GpuFence;
  value: number;
}

/** The memory of command lists. */
export interface Allocator {
  record(name: string, write: (commands: Commands) => void): CommandList;
  /** Throws ALLOCATOR_IN_FLIGHT unless a fence that follows its last list has completed. */
  reset(): void;
}

/** Only the thread that opened it may use it. The caller is responsible for barriers and lifetimes. */
export interface Gpu {
  readonly adapter: Pick<Adapter, 'name' | 'kind' | 'backend'>;
  createBuffer(desc: BufferDesc): GpuBuffer;
  createTexture(desc: Pick<TextureDesc, 'name' | 'format' | 'width' | 'height' | 'usage'>): GpuTexture;
  /** Compiles two GLSL files. */
  createPipeline(
    desc: { name: string; vertex: URL; fragment: URL } & Pick<RasterState, 'streams' | 'colorFormats' | 'blend'>,
  ): Pipeline;
  createFence(name: string): GpuFence;
  createAllocator(queue: QueueType, name: string): Allocator;
  /** Into `upload` memory that no list in flight reads. */
  writeBuffer(buffer: GpuBuffer, offset: number, source: NodeJS.TypedArray): void;
  /** From `readback` memory, after the fence that follows the copy. */
  readBuffer(buffer: GpuBuffer, offset: number, destination: NodeJS.TypedArray): void;
  /** Executes the lists, and then signals. */
  submit(queue: QueueType, submission: { lists?: readonly CommandList[]; signals?: readonly FencePoint[] }): void;
  /** Waits for the GPU and destroys everything. Then it throws whatever the validation layer found. */
  dispose(): void;
}

/**
 * Opens a device whose queues and fences the calling thread drives itself.
 *
 * @example
 * const gpu = openGpu();
 * const fence = gpu.createFence('frame');
 * gpu.submit('graphics', { lists: [list], signals: [{ fence, value: 1 }] });
 * fence.wait(1);
 */
export function openGpu({
  backend,
  adapter,
  validate,
}: Pick<DeviceOptions, 'backend' | 'adapter' | 'validate'> = {}): Gpu {
  const device = new Device({ backend, adapter, validate });
  const target = { device: device.handle, backend: device.adapter.backend };
  const queues = new Queues(device.handle);
  return {
    adapter: { name: device.adapter.name, kind: device.adapter.kind, backend: target.backend },
    createBuffer: (desc) => device.createBuffer(desc),
    createTexture: (desc) => device.createTexture(desc),
    createPipeline: (desc) =>
      createPipeline(target, { ...desc, vertex: String(desc.vertex), fragment: String(desc.fragment) }),
    createFence(name) {
      const fence = Fence.create(device.handle, name);
      return {
        handle: fence.handle,
        get completedValue() {
          return fence.completedValue;
        },
        wait: (value, timeoutMs = MAX_WAIT_MS) => fence.wait(value, timeoutMs),
      };
    },
    createAllocator(queue, name) {
      const allocator = new CommandAllocator(device.handle, queue, name);
      // These commands bind no table.
      const encoder = new CommandEncoder({ nextTable: () => 0 });
      return {
        record: (listName, write) => allocator.record(listName, encoder, () => write(commandsOf(encoder))),
        reset: () => allocator.reset(),
      };
    },
    writeBuffer,
    readBuffer,
    submit(queue, { lists, signals = [] }) {
      queues.releaseFinished();
      queues.submit(queue, { lists, signals: signals.map(({ fence, value }) => ({ fence: fence.handle, value })) });
    },
    dispose: () => device.dispose(),
  };
}
