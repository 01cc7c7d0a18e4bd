// The interface between a frame and the code that fills it. The built-in passes use nothing else.

import { FrameplanError } from '../../common/errors.js';
import type { CommandEncoder } from '../../gpu/command-encoder.js';
import type { QueueType } from '../../gpu/protocol.js';
import type { Binding, BufferRange, GpuBuffer, GpuTexture, Subresources, TextureShape } from '../../gpu/resources.js';
import { subresourcesOf } from '../../gpu/resources.js';
import type { Purpose, Use } from '../../graph/declarations.js';
import { CONSTANT_BYTES_PER_BUCKET } from './bucket.js';

/** A texture that lives within one frame. It gets memory, perhaps shared, when the frame is dispatched. */
export interface TransientTexture extends TextureShape {
  readonly transient: true;
}

/** Stands in a plan for a resource that each frame supplies. */
export interface ImportedTexture extends TextureShape {
  readonly imported: true;
}

export interface ImportedBuffer extends Omit<GpuBuffer, 'handle'> {
  readonly imported: true;
}

export type FrameTexture = GpuTexture | TransientTexture | ImportedTexture;
export type FrameResource = FrameTexture | GpuBuffer | ImportedBuffer;

/** The constant buffer of whichever bucket the frame gets. */
export const FRAME_CONSTANTS: ImportedBuffer = {
  kind: 'buffer',
  imported: true,
  name: 'constants',
  size: CONSTANT_BYTES_PER_BUCKET,
  memory: 'upload',
};

/** Mapped memory has one state for life, so the graph need not track it. */
export const isMapped = (resource: FrameResource): boolean =>
  resource.kind === 'buffer' && resource.memory !== 'device';

export interface FrameBufferRange {
  buffer: GpuBuffer | ImportedBuffer;
  offset: number;
  size: number;
}

/** A material's texture, or a render target. */
export interface LastingTexture {
  readonly width: number;
  readonly height: number;
  /** @internal */
  readonly resource: GpuTexture;
  /** @internal Whether passes may write it. */
  readonly isRenderTarget: boolean;
}

export interface ResourceUse extends Use<FrameResource> {
  /** The part of a buffer that is bound. The graph tracks a buffer as a whole. */
  range?: FrameBufferRange;
  /** @internal What `resource` belongs to. */
  owner?: LastingTexture;
}

/** Names a job or a pass of the same plan. */
export type TaskId = number & { readonly task: unique symbol };

/** Stands in a plan for plain data that each frame supplies. */
export class FrameValue {
  constructor(readonly index: number) {}
}

/** Which textures a pass reaches through bindless descriptors: any, or those that cut holes in shadows. */
export type BindlessScope = 'all' | 'cutouts';

export interface JobDeclaration<Inputs = unknown> {
  name: string;
  /** Groups tasks in the statistics. */
  phase?: string;
  /** The URL of an ES module. Its default export runs on a worker, once for each chunk. A pass without one is only barriers. */
  module?: string;
  /** The URL of a second module, whose default export the job gets as `imported`. */
  imports?: string;
  /** Plain data that is the same in every frame, or a FrameValue. */
  params?: unknown;
  /** Beside fixed `params`, for what several tasks share. */
  values?: FrameValue;
  /** With `chunksIn`, the most that there can be. */
  chunks?: number;
  /** How many there are with one binding of the plan. 0 leaves the task out of it. */
  chunksIn?(inputs: Inputs): number;
  after?: readonly TaskId[];
  /** Runs even in a failed frame, because later frames rely on it. */
  essential?: boolean;
  /** It writes the frame's constants, so nothing is submitted before it has ended. */
  writesConstants?: boolean;
}

export interface PassDeclaration<Inputs = unknown> extends JobDeclaration<Inputs> {
  queue?: QueueType;
  /** By the names that the pass's code and shaders know them by. */
  uses: Readonly<Record<string, ResourceUse>>;
  /** What its shaders reach through bindless descriptors, or what it only moves to another state. */
  alsoUses?: readonly ResourceUse[];
  /** A frame adds to its uses the textures of that scope which have just arrived. */
  bindless?: BindlessScope;
  /** Runs even if nothing reads its results. */
  keep?: boolean;
  /** Its `imports` is given the job's context, and says how many of the chunks to record in this frame. */
  splitsItself?: boolean;
  /** Whether the passes before it go to the GPU without waiting for its recording. By default they do if it is split. */
  startsBatch?: boolean;
}

export interface JobContext<Params, Values = unknown> {
  params: Params;
  /** @internal */
  values: Values;
  /** @internal The bucket's constant buffer. */
  constants: GpuBuffer;
  chunk: number;
  chunks: number;
  /** @internal */
  imported?: (argument: unknown) => unknown;
}

export interface PassContext<Params, Values = unknown> extends JobContext<Params, Values> {
  /** The chunk's own list. The GPU runs a pass's lists in chunk order, and none inherits state. */
  commands: CommandEncoder;
  resources: Readonly<Record<string, Binding>>;
  /** @internal Memory that this pass can fill with `writeBuffer` and the GPU can read. It is reused after the fence. */
  allocate(size: number): BufferRange;
  /** A copy of `data` that this frame's GPU work can read. */
  upload(data: NodeJS.TypedArray): BufferRange;
}

type Usable = FrameResource | FrameBufferRange | LastingTexture;

const ONE_PART = { mips: 1, layers: 1 };
const EVERY_PART: Partial<Subresources> = {};

function declare(purpose: Purpose, reads: boolean, writes: boolean) {
  return (target: Usable, part = EVERY_PART): ResourceUse => {
    const given = target as Partial<FrameBufferRange & LastingTexture> | undefined;
    const range = given?.buffer && (target as FrameBufferRange);
    const owner = given?.isRenderTarget === undefined ? undefined : (target as LastingTexture);
    const resource = range?.buffer ?? owner?.resource ?? (target as FrameResource);
    if (resource?.kind !== 'texture' && resource?.kind !== 'buffer') {
      const remedy = 'Give a texture, a render target or a buffer.';
      throw new FrameplanError('BAD_ARGUMENT', `a pass cannot use ${target?.constructor?.name ?? target}`, { remedy });
    }
    const whole = resource.kind === 'texture' ? resource : ONE_PART;
    const { mip, mipCount, layer, layerCount } = subresourcesOf(whole, part);
    return { resource, purpose, reads, writes, mip, mipCount, layer, layerCount, range, owner };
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
