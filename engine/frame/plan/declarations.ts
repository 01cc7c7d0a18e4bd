// The interface between a frame and the code that fills it. The built-in passes use nothing else.
import { FrameplanError } from '../../common/errors.js';
import type { CommandEncoder } from '../../gpu/command-encoder.js';
import type { QueueType } from '../../gpu/protocol.js';
import type { Binding, BufferRange, GpuBuffer, GpuTexture, Subresources, TextureShape } from '../../gpu/resources.js';
import { subresourcesOf } from '../../gpu/resources.js';
import type { Purpose, Use } from '../../graph/declarations.js';

/** A texture that lives within one frame. It gets memory, perhaps shared, when the frame is frozen. */
export interface TransientTexture extends TextureShape {
  readonly transient: true;
}

export type FrameTexture = GpuTexture | TransientTexture;
export type FrameResource = FrameTexture | GpuBuffer;

export interface ResourceUse extends Use<FrameResource> {
  /** The part of a buffer that is bound. The graph tracks a buffer as a whole. */
  range?: BufferRange;
}

/** Names a job or a pass of the same frame. */
export type TaskId = number & { readonly task: unique symbol };

export interface JobDeclaration {
  name: string;
  /** Groups tasks in the statistics. */
  phase?: string;
  /** The URL of an ES module. Its default export runs on a worker, once for each chunk. A pass without one is only barriers. */
  module?: string;
  /** The URL of a second module, whose default export the job gets as `imported`. */
  imports?: string;
  /** Copied when the frame is frozen, except for shared arrays and pinned objects. */
  params?: unknown;
  chunks?: number;
  after?: readonly TaskId[];
  /** Runs even in a failed frame, because later frames rely on it. */
  essential?: boolean;
}

export interface PassDeclaration extends JobDeclaration {
  queue?: QueueType;
  /** By the names that the pass's code and shaders know them by. */
  uses: Readonly<Record<string, ResourceUse>>;
  /** What its shaders reach through bindless descriptors, or what it only moves to another state. */
  alsoUses?: readonly ResourceUse[];
  /** Bindless reads that need no barrier and no wait, as earlier frames saw to both. Only the validator looks at them. */
  settledUses?: Iterable<ResourceUse>;
  /** Runs even if nothing reads its results. */
  keep?: boolean;
}

export interface JobContext<Params> {
  params: Params;
  chunk: number;
  chunks: number;
  /** @internal */
  imported?: (argument: unknown) => unknown;
}

export interface PassContext<Params> extends JobContext<Params> {
  /** The chunk's own list. The GPU runs a pass's lists in chunk order, and none inherits state. */
  commands: CommandEncoder;
  resources: Readonly<Record<string, Binding>>;
  /** @internal Memory that this pass can fill with `writeBuffer` and the GPU can read. It is reused after the fence. */
  allocate(size: number): BufferRange;
  /** A copy of `data` that this frame's GPU work can read. */
  upload(data: NodeJS.TypedArray): BufferRange;
}

type Usable = FrameResource | BufferRange;

const ONE_PART = { mips: 1, layers: 1 };
const EVERY_PART: Partial<Subresources> = {};

function declare(purpose: Purpose, reads: boolean, writes: boolean) {
  return (target: Usable, part = EVERY_PART): ResourceUse => {
    const range = (target as BufferRange | undefined)?.buffer && (target as BufferRange);
    const resource = range ? range.buffer : (target as FrameResource);
    if (resource?.kind !== 'texture' && resource?.kind !== 'buffer') {
      const remedy = "Give a texture of the graph, or a buffer. A material's texture cannot be used.";
      throw new FrameplanError('BAD_ARGUMENT', `a pass cannot use ${target?.constructor?.name ?? target}`, { remedy });
    }
    const whole = resource.kind === 'texture' ? resource : ONE_PART;
    const { mip, mipCount, layer, layerCount } = subresourcesOf(whole, part);
    return { resource, purpose, reads, writes, mip, mipCount, layer, layerCount, range };
  };
}

/**
 * How a pass uses a resource, or some of its mips and layers.
 *
 * @example
 * uses: { source: use.read(bloom, { mip: 1 }), result: use.write(bloom, { mip: 2 }) }
 */
export const use = {
  /** A shader samples or loads it. */
  read: declare('sampled', true, false),
  /** A shader stores to it, and the old contents do not matter. */
  write: declare('storage', false, true),
  /** A shader stores to it, and the old contents matter. */
  modify: declare('storage', true, true),
  clearedColor: declare('colorTarget', false, true),
  color: declare('colorTarget', true, true),
  clearedDepth: declare('depthTarget', false, true),
  depth: declare('depthTarget', true, true),
  depthTest: declare('depthTest', true, false),
  geometry: declare('geometry', true, false),
  indirect: declare('indirect', true, false),
  copySource: declare('copySource', true, false),
  copyDest: declare('copyDest', false, true),
};

/** @internal Only moves it to the state that any queue can take it from. */
export const useIdle = declare('idle', false, false);
