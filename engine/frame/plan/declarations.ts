// The interface between a frame and the code that fills it. The built-in passes use nothing else.

import { FrameplanError } from '../../common/errors.js';
import type { QueueType } from '../../gpu/protocol.js';
import type {
  Binding,
  BufferRange,
  GpuBuffer,
  GpuTexture,
  Subresources,
  TextureShape,
  TextureView,
} from '../../gpu/resources.js';
import { subresourcesOf } from '../../gpu/resources.js';
import type { Purpose, Use } from '../../graph/declarations.js';
import { CONSTANT_BYTES_PER_BUCKET } from './bucket.js';
import type { PassContext as CustomPassContext } from './pass-context.js';

/** A texture that lives within one frame. It gets memory, perhaps shared, when the frame is prepared. */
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

/** A texture that a frame's graph gives, for `use` and `readTexture`. */
export interface FrameTexture extends TextureShape {}

export type FrameResource = GpuTexture | TransientTexture | ImportedTexture | GpuBuffer | ImportedBuffer;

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
  /** @internal */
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

/** A resource and how a pass uses it, from `use`. The pass's module finds it in `resources`, as a `Bound`. */
export interface ResourceUse<Bound extends Binding = Binding> {
  /** For the compiler alone. */
  readonly bound?: Bound;
}

/** @internal */
export interface ResourceUse extends Use<FrameResource> {
  /** The part of a buffer that is bound. The graph tracks a buffer as a whole. */
  range?: FrameBufferRange;
  /** What `resource` belongs to. */
  owner?: LastingTexture;
}

/** Names a job or a pass of the same plan. */
export type TaskId = number & { readonly task: unique symbol };

/** Stands in a plan for plain data that each frame supplies. */
export class FrameValue {
  constructor(readonly index: number) {}
}

/** Which bindless textures a pass samples: any, or only the alpha masks of shadow casters. */
export type BindlessScope = 'all' | 'cutouts';

export interface JobDeclaration<Inputs = unknown> {
  name: string;
  /** Groups tasks in the statistics. */
  phase?: string;
  /**
   * The URL of an ES module. Its default export runs on a worker, once for each chunk. A pass without a module is only
   * barriers.
   */
  module?: string;
  /** The URL of a second module, whose default export the job gets as `imported`. */
  imports?: string;
  /** Plain data that is the same in every frame, or a FrameValue. */
  params?: unknown;
  /** Per-frame values that several tasks share, in addition to the fixed `params`. */
  values?: FrameValue;
  /** With `chunksIn`, this is the maximum. */
  chunks?: number;
  /** The chunk count for one binding of the plan. 0 skips the task. */
  chunksIn?(inputs: Inputs): number;
  after?: readonly TaskId[];
  /** Runs even in a failed frame, because later frames rely on it. One with `imports` stops once it has killed a worker. */
  essential?: boolean;
  /** It writes the frame's constants, so nothing is submitted before it has ended. */
  writesConstants?: boolean;
}

export interface PassDeclaration<Inputs = unknown> extends JobDeclaration<Inputs> {
  queue?: QueueType;
  /** Keyed by the names that the pass's code and shaders use. */
  uses: Readonly<Record<string, ResourceUse>>;
  /** Resources that its shaders reach through bindless descriptors, or that it only transitions. */
  alsoUses?: readonly ResourceUse[];
  /** Each frame adds the newly uploaded textures of this scope to the pass's uses. */
  bindless?: BindlessScope;
  /** Runs even if nothing reads its results. */
  keep?: boolean;
  /** Whether earlier passes are submitted without waiting for this one's recording. Default: true if it is split. */
  startsBatch?: boolean;
}

export interface JobContext<Params, Values = unknown>
  extends Pick<CustomPassContext<Params>, 'params' | 'chunk' | 'chunks'> {
  values: Values;
  /** The bucket's constant buffer. */
  constants: GpuBuffer;
  imported?: (argument: unknown) => unknown;
  /** A copy of `data` that a pass of this frame on the copy queue can read. */
  stage(data: NodeJS.TypedArray): BufferRange;
}

export interface PassContext<Params, Values = unknown> extends JobContext<Params, Values>, CustomPassContext<Params> {
  /** Memory that this pass can fill with `writeBuffer` and the GPU can read. It is reused after the fence. */
  allocate(size: number): BufferRange;
}

/** Declares one use of a resource, or of some of a texture's mips and layers. */
export type DeclareUse = <Target extends UsableResource>(
  target: Target,
  part?: Partial<Subresources>,
) => ResourceUse<Target extends FrameTexture | LastingTexture ? TextureView : BufferRange>;

export type UsableResource = FrameTexture | Omit<GpuBuffer, 'handle'> | FrameBufferRange | LastingTexture;

const ONE_PART = { mips: 1, layers: 1 };
const EVERY_PART: Partial<Subresources> = {};

function declare(purpose: Purpose, reads: boolean, writes: boolean): DeclareUse {
  return (target: UsableResource, part = EVERY_PART): ResourceUse<never> => {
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
 * const usage = ['sampled', 'storage'] as const;
 * const bloom = graph.createTexture({ name: 'bloom', format: 'rgba16float', width, height, mips: 3, usage });
 * const uses = { source: use.read(bloom, { mip: 1 }), result: use.write(bloom, { mip: 2 }) };
 */
export const use = {
  /**
   * A shader samples or loads it.
   *
   * @example
   * const uses = { color: use.read(graph.color) };
   */
  read: declare('sampled', true, false),

  /**
   * A shader stores to it, and the old contents do not matter.
   *
   * @example
   * const uses = { result: use.write(graph.replaceColor()) };
   */
  write: declare('storage', false, true),

  /**
   * A shader stores to it, and the old contents matter.
   *
   * @example
   * const uses = { counts: use.modify(buffer) };
   */
  modify: declare('storage', true, true),

  /**
   * The pass clears it and draws to it.
   *
   * @example
   * const uses = { color: use.clearedColor(graph.replaceColor()) };
   */
  clearedColor: declare('colorTarget', false, true),

  /**
   * The pass draws over what it holds.
   *
   * @example
   * const uses = { color: use.color(graph.replaceColor()) };
   */
  color: declare('colorTarget', true, true),

  /**
   * The pass clears it, and tests and writes depth there.
   *
   * @example
   * const depth = graph.createTexture({ name: 'depth', format: 'depth32float', width, height, usage: ['target'] });
   * const uses = { depth: use.clearedDepth(depth) };
   */
  clearedDepth: declare('depthTarget', false, true),

  /**
   * The pass tests and writes depth over what it holds.
   *
   * @example
   * const depth = graph.keepTexture({ name: 'dents', format: 'depth32float', width, height, usage: ['target'] });
   * const uses = { depth: use.depth(depth) };
   */
  depth: declare('depthTarget', true, true),

  /**
   * The pass tests against it, and writes no depth.
   *
   * @example
   * const uses = { depth: use.depthTest(graph.depth) };
   */
  depthTest: declare('depthTest', true, false),

  /**
   * It holds vertices or indices.
   *
   * @example
   * const uses = { vertices: use.geometry(buffer) };
   */
  geometry: declare('geometry', true, false),

  /**
   * It holds the arguments of a draw or a dispatch.
   *
   * @example
   * const uses = { counts: use.indirect(buffer) };
   */
  indirect: declare('indirect', true, false),

  /**
   * The pass copies from it.
   *
   * @example
   * const uses = { texels: use.copySource(buffer) };
   */
  copySource: declare('copySource', true, false),

  /**
   * The pass copies to it, and the old contents do not matter.
   *
   * @example
   * const uses = { counts: use.copyDest(buffer) };
   */
  copyDest: declare('copyDest', false, true),
};

/** @internal Only transitions the resource to the common state, which any queue can use. */
export const useIdle = declare('idle', false, false);
