// The part of `frameplan/gpu` that any thread may use.
import { FrameplanError } from '../../common/errors.js';
import { sourceUrl } from '../../common/options.js';
import { sharedArray } from '../../common/shared-array.js';
import type { RasterState } from '../addon.js';
import { CommandAllocator } from '../command-allocator.js';
import { CommandEncoder } from '../command-encoder.js';
import { createPipeline, type Pipeline, type PipelineTarget } from '../pipelines.js';
import { limits, type QueueType } from '../protocol.js';
import { type GpuBuffer, readBuffer, writeBuffer } from '../resources.js';
import { type CommandList, type Commands, commandsOf } from './commands.js';

/** Allocators take descriptor tables in blocks, so that few binds touch shared memory. */
const TABLES_PER_BLOCK = 16;

/** Plain data to post to a worker thread, for `attachGpu`. */
export interface SharedGpu {
  readonly kind: 'shared gpu';
  /** @internal */
  readonly target: PipelineTarget;
  /** @internal 1 for each block of tables that an allocator holds. */
  readonly takenBlocks: Int32Array;
}

/** Shaders are GLSL files. */
export type GpuPipelineDesc = { name: string; defines?: Readonly<Record<string, number | string>> } & (
  | { compute: URL | string }
  | ({ vertex: URL | string; fragment?: URL | string } & RasterState)
);

/** The memory of command lists, and of what they bind. Only the thread that created it may use it. */
export interface Allocator {
  /**
   * Opens a list, has `write` fill it, and closes it.
   *
   * @example
   * const list = allocator.record('upload', (commands) => commands.copyBuffer(staging, buffer));
   */
  record(name: string, write: (commands: Commands) => void): CommandList;

  /**
   * Throws ALLOCATOR_IN_FLIGHT unless a fence that follows its last list has completed.
   *
   * @example
   * await fence.reached(1);
   * allocator.reset();
   */
  reset(): void;

  /**
   * Resets it, and frees it.
   *
   * @example
   * await fence.reached(1);
   * allocator.destroy();
   */
  destroy(): void;
}

/** One thread's means to record for a device. */
export interface GpuRecorder {
  /**
   * Its lists are for that queue alone. Make one for each thread and frame in flight.
   *
   * @example
   * const allocator = gpu.createAllocator('graphics', 'shadows');
   */
  createAllocator(queue: QueueType, name: string): Allocator;

  /**
   * Blocks the thread while it compiles.
   *
   * @example
   * const blur = gpu.createPipeline({ name: 'blur', compute: new URL('blur.glsl', import.meta.url) });
   */
  createPipeline(desc: GpuPipelineDesc): Pipeline;

  /**
   * Into `upload` memory that no list in flight reads.
   *
   * @example
   * gpu.writeBuffer(staging, 0, Float32Array.of(1, 2, 3));
   */
  writeBuffer(buffer: GpuBuffer, offset: number, source: NodeJS.TypedArray): void;

  /**
   * From `readback` memory, after the fence that follows the copy.
   *
   * @example
   * const pixels = new Uint8Array(buffer.size);
   * await fence.reached(1);
   * gpu.readBuffer(buffer, 0, pixels);
   */
  readBuffer(buffer: GpuBuffer, offset: number, destination: NodeJS.TypedArray): void;
}

export const shareGpu = (target: PipelineTarget): SharedGpu => ({
  kind: 'shared gpu',
  target,
  takenBlocks: sharedArray(Int32Array, limits.tables / TABLES_PER_BLOCK),
});

function takeBlock(takenBlocks: Int32Array): number {
  for (let block = 0; block < takenBlocks.length; block++)
    if (Atomics.compareExchange(takenBlocks, block, 0, 1) === 0) return block;
  throw new FrameplanError('LIMIT_EXCEEDED', `all allocators together hold at most ${limits.tables} binds`, {
    remedy: 'Reset or destroy the allocators whose lists have finished.',
  });
}

function createAllocator({ target, takenBlocks }: SharedGpu, queue: QueueType, name: string): Allocator {
  const allocator = new CommandAllocator(target.device, queue, name);
  const blocks: number[] = [];
  let binds = 0;
  const encoder = new CommandEncoder({
    nextTable() {
      if (binds % TABLES_PER_BLOCK === 0) blocks.push(takeBlock(takenBlocks));
      return blocks[blocks.length - 1] * TABLES_PER_BLOCK + (binds++ % TABLES_PER_BLOCK);
    },
  });
  const reset = () => {
    allocator.reset();
    for (const block of blocks.splice(0)) Atomics.store(takenBlocks, block, 0);
    binds = 0;
  };
  return {
    record: (listName, write) =>
      allocator.record(listName, encoder, () => {
        if ((write(commandsOf(encoder)) as unknown) instanceof Promise)
          throw new FrameplanError('BAD_ARGUMENT', `the function that records "${listName}" must not be async`);
      }),
    reset,
    destroy() {
      reset();
      allocator.destroy();
    },
  };
}

/**
 * Lets this thread record for a device that another has opened. Buffers, textures, pipelines and lists are plain data,
 * which threads post to each other.
 *
 * @example
 * import { workerData } from 'node:worker_threads';
 *
 * const allocator = attachGpu(workerData.gpu).createAllocator('graphics', 'shadows');
 */
export function attachGpu(shared: SharedGpu): GpuRecorder {
  if (shared?.kind !== 'shared gpu') throw new FrameplanError('BAD_ARGUMENT', 'attachGpu takes the `shared` of a Gpu');
  return {
    createAllocator: (queue, name) => createAllocator(shared, queue, name),
    createPipeline(desc) {
      const url = (stage: string, file: URL | string) => sourceUrl(`the ${stage} shader of "${desc.name}"`, file);
      if ('compute' in desc) return createPipeline(shared.target, { ...desc, compute: url('compute', desc.compute) });
      const fragment = desc.fragment && url('fragment', desc.fragment);
      return createPipeline(shared.target, { ...desc, vertex: url('vertex', desc.vertex), fragment });
    },
    writeBuffer,
    readBuffer,
  };
}
