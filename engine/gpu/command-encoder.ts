import { FrameplanError } from '../common/errors.js';
import { addon, type Handle } from './addon.js';
import type { Pipeline } from './pipelines.js';
import { dimensionCodes, opcodes, packets, type ResourceState, stateCodes } from './protocol.js';
import {
  type Binding,
  type BufferRange,
  blocksOf,
  type Subresources,
  sizeAtMip,
  type TextureView,
} from './resources.js';

/** Room for a few thousand commands, which amortizes the call into C++ and still fits in the L2 cache. */
const CAPACITY_WORDS = 16384;
export const BARRIER_WORDS = packets.barrier.length;
export const barrierFlags = { discard: 1, aliasing: 2, implicit: 4 };

/** How a command touches a resource. */
export type Access =
  | 'sampled'
  | 'storage'
  | 'colorTarget'
  | 'depthTarget'
  | 'depthTest'
  | 'copySource'
  | 'copyDest'
  | 'geometry'
  | 'indirect';

/** The callbacks that an encoder needs from the list's owner. */
export interface EncoderHost {
  /** A table that no other list in flight uses. */
  nextTable(): number;
  /** Throws if the access is not allowed. */
  checkAccess?(binding: Binding, access: Access): void;
}

export interface Barrier extends Subresources {
  before: ResourceState;
  after: ResourceState;
  /** The old contents are not needed. A texture's first barrier must say so. */
  discard?: boolean;
  /** Another resource used this memory last. */
  aliasing?: boolean;
  /** The batch only reads this buffer, so D3D12 needs no barrier, and another queue may be reading it too. */
  implicit?: boolean;
}

export interface Attachments {
  colors?: readonly { view: TextureView; clear?: readonly [number, number, number, number] }[];
  /** Depth is reversed, so it clears to 0. */
  depth?: { view: TextureView; clear?: number; readOnly?: boolean };
}

export type Constants = Readonly<Record<string, number | ArrayLike<number>>>;

/** Appends the fields of a barrier packet, for `CommandEncoder.barriers`. */
export function packBarrier(words: number[], resource: { handle: number }, barrier: Barrier): void {
  const { before, after, mip, mipCount, layer, layerCount } = barrier;
  const flags =
    (barrier.discard ? barrierFlags.discard : 0) |
    (barrier.aliasing ? barrierFlags.aliasing : 0) |
    (barrier.implicit ? barrierFlags.implicit : 0);
  words.push(resource.handle, stateCodes[before], stateCodes[after], flags, mip, mipCount, layer, layerCount);
}

const floatScratch = new Float32Array(1);
const floatBits = new Uint32Array(floatScratch.buffer);
function bitsOf(value: number): number {
  floatScratch[0] = value;
  return floatBits[0];
}

/** A loop, since `find` would make a closure for each constant of each draw. */
function constantNamed({ constants }: Pipeline, name: string): Pipeline['constants'][number] | undefined {
  for (let at = 0; at < constants.length; at++) if (constants[at].name === name) return constants[at];
  return undefined;
}

/** Writes commands as packets, with no allocation for a draw. One encoder serves all the lists of its thread. */
export class CommandEncoder {
  /** @internal Draws in the list so far. */
  draws = 0;
  private readonly words = new Uint32Array(CAPACITY_WORDS);
  private length = 0;
  private list = 0 as Handle<'list'>;
  private pipeline: Pipeline | undefined;

  /** @internal */
  constructor(private readonly host: EncoderHost) {}

  /** @internal */
  attach(list: Handle<'list'>): void {
    this.list = list;
    this.length = this.draws = 0;
    this.pipeline = undefined;
  }

  /** @internal */
  detach(): void {
    this.list = 0 as Handle<'list'>;
  }

  /** @internal */
  flush(): void {
    const packed = this.words.subarray(0, this.length);
    this.length = 0;
    addon.record(this.list, packed);
  }

  /** @internal */
  barriers(packed: ArrayLike<number>): void {
    for (let first = 0; first < packed.length; first += BARRIER_WORDS) {
      const at = this.begin(opcodes.barrier, BARRIER_WORDS);
      for (let field = 0; field < BARRIER_WORDS; field++) this.words[at + field] = packed[first + field];
    }
  }

  /**
   * The viewport starts as the whole of the targets.
   *
   * @example
   * commands.beginRendering({ colors: [{ view: resources.color, clear: [0, 0, 0, 1] }] });
   */
  beginRendering({ colors = [], depth }: Attachments): void {
    for (const { view, clear } of colors) {
      const color = (clear ?? [0, 0, 0, 0]).map(bitsOf);
      this.write(opcodes.colorTarget, this.texture(view, 'colorTarget'), view.mip, view.layer, clear ? 1 : 0, ...color);
    }
    if (depth) {
      const { view, clear, readOnly } = depth;
      const texture = this.texture(view, readOnly ? 'depthTest' : 'depthTarget');
      const cleared = clear === undefined ? 0 : 1;
      this.write(opcodes.depthTarget, texture, view.mip, view.layer, cleared, readOnly ? 1 : 0, bitsOf(clear ?? 0));
    }
    this.write(opcodes.beginRendering);
  }

  /**
   * Ends drawing to the targets. Dispatches and copies come outside it.
   *
   * @example
   * commands.draw(3);
   * commands.endRendering();
   */
  endRendering(): void {
    this.write(opcodes.endRendering);
  }

  /**
   * In pixels, from the top left.
   *
   * @example
   * commands.setViewport(0, 0, width / 2, height);
   */
  setViewport(x: number, y: number, width: number, height: number): void {
    this.write(opcodes.viewport, x, y, width, height);
  }

  /**
   * Call `bind` and `setConstants` after it.
   *
   * @example
   * commands.setPipeline(pipeline);
   */
  setPipeline(pipeline: Pipeline): void {
    this.pipeline = pipeline;
    this.words[this.begin(opcodes.pipeline, 1)] = pipeline.handle;
  }

  /**
   * Binds the resources that the current pipeline's shaders use, by name, and ignores the others.
   *
   * @example
   * commands.setPipeline(pipeline);
   * commands.bind(resources);
   */
  bind(resources: Readonly<Record<string, Binding | undefined>>): void {
    const pipeline = this.currentPipeline();
    for (const { name, binding, dimension, writable } of pipeline.bindings) {
      const resource = resources[name];
      const access = writable ? 'storage' : 'sampled';
      if (dimension && resource && 'texture' in resource) {
        const { mip, mipCount, layer, layerCount } = resource;
        const texture = this.texture(resource, access);
        this.write(opcodes.tableTexture, binding, texture, dimensionCodes[dimension], mip, mipCount, layer, layerCount);
      } else if (!dimension && resource && 'buffer' in resource) {
        this.write(opcodes.tableBuffer, binding, this.buffer(resource, access), resource.offset, resource.size);
      } else {
        const wanted = `${dimension ? 'texture' : 'buffer'} named "${name}"`;
        throw new FrameplanError('UNDECLARED_ACCESS', `pipeline "${pipeline.name}" needs a ${wanted}`, {
          remedy:
            "Add it to the pass's `uses`. If it is not a name of yours, spread `graph.view` and `graph.gBuffer` there.",
        });
      }
    }
    this.write(opcodes.bindTable, this.host.nextTable());
  }

  /**
   * Sets members of the current pipeline's push constant block, by their names.
   *
   * @example
   * commands.setConstants({ strength: 0.5, tint: [1, 0.8, 0.6] });
   */
  setConstants(values: Constants): void {
    const pipeline = this.currentPipeline();
    for (const name in values) {
      const member = constantNamed(pipeline, name);
      const given = values[name];
      const count = typeof given === 'number' ? 1 : given.length;
      if (member?.count !== count) {
        const wanted = `constant "${name}" of ${count} numbers`;
        throw new FrameplanError('BAD_ARGUMENT', `pipeline "${pipeline.name}" has no ${wanted}`);
      }
      for (let index = 0; index < count; index++) {
        const number = typeof given === 'number' ? given : given[index];
        this.setConstantWord(member.word + index, member.isFloat ? bitsOf(number) : number);
      }
    }
  }

  /** @internal The fast way to change a push constant between draws. */
  setConstantWord(word: number, bits: number): void {
    const at = this.begin(opcodes.constant, 2);
    this.words[at] = word;
    this.words[at + 1] = bits;
  }

  /**
   * `stream` is an index into the pipeline's `streams`.
   *
   * @example
   * commands.setVertexBuffer(0, resources.vertices);
   */
  setVertexBuffer(stream: number, range: BufferRange): void {
    this.write(opcodes.vertexBuffer, stream, this.buffer(range, 'geometry'), range.offset, range.size);
  }

  /**
   * Indices are 32 bits wide.
   *
   * @example
   * commands.setIndexBuffer(resources.indices);
   */
  setIndexBuffer(range: BufferRange): void {
    this.write(opcodes.indexBuffer, this.buffer(range, 'geometry'), range.offset, range.size);
  }

  /**
   * Between `beginRendering` and `endRendering`.
   *
   * @example
   * commands.draw(6, 1000); // A thousand quads.
   */
  draw(vertexCount: number, instanceCount = 1, firstVertex = 0, firstInstance = 0): void {
    const at = this.begin(opcodes.draw, 4);
    const words = this.words;
    words[at] = vertexCount;
    words[at + 1] = instanceCount;
    words[at + 2] = firstVertex;
    words[at + 3] = firstInstance;
    this.draws++;
  }

  /**
   * As `draw`, through the index buffer.
   *
   * @example
   * commands.drawIndexed(resources.indices.size / 4);
   */
  drawIndexed(indexCount: number, instanceCount = 1, firstIndex = 0, baseVertex = 0, firstInstance = 0): void {
    const at = this.begin(opcodes.drawIndexed, 5);
    const words = this.words;
    words[at] = indexCount;
    words[at + 1] = instanceCount;
    words[at + 2] = firstIndex;
    words[at + 3] = baseVertex;
    words[at + 4] = firstInstance;
    this.draws++;
  }

  /**
   * The range starts with the four arguments of `draw`.
   *
   * @example
   * commands.drawIndirect(resources.counts);
   */
  drawIndirect(range: BufferRange): void {
    this.write(opcodes.drawIndirect, this.buffer(range, 'indirect'), range.offset);
    this.draws++;
  }

  /**
   * Counts groups of threads.
   *
   * @example
   * commands.dispatch(Math.ceil(width / 8), Math.ceil(height / 8));
   */
  dispatch(x: number, y = 1, z = 1): void {
    this.write(opcodes.dispatch, x, y, z);
  }

  /**
   * The range starts with the three arguments of `dispatch`.
   *
   * @example
   * commands.dispatchIndirect(resources.counts);
   */
  dispatchIndirect(range: BufferRange): void {
    this.write(opcodes.dispatchIndirect, this.buffer(range, 'indirect'), range.offset);
  }

  /**
   * Dispatches enough groups of the current pipeline to cover this many threads.
   *
   * @example
   * commands.dispatchThreads(width, height);
   */
  dispatchThreads(x: number, y = 1, z = 1): void {
    const [groupX, groupY, groupZ] = this.currentPipeline().groupSize;
    this.dispatch(Math.ceil(x / groupX), Math.ceil(y / groupY), Math.ceil(z / groupZ));
  }

  /**
   * Copies all of `source`.
   *
   * @example
   * commands.copyBuffer(context.upload(Uint32Array.of(3, 1, 0, 0)), resources.counts);
   */
  copyBuffer(source: BufferRange, destination: BufferRange): void {
    const from = this.buffer(source, 'copySource');
    const to = this.buffer(destination, 'copyDest');
    this.write(opcodes.copyBuffer, from, source.offset, to, destination.offset, source.size);
  }

  /**
   * Copies rows of the view's first subresource, by default all of them. Depth is copied whole, by the graphics queue.
   *
   * @example
   * commands.copyToTexture(context.upload(new Uint8Array(256 * 64)), 256, resources.color);
   */
  copyToTexture(
    source: BufferRange,
    rowPitch: number,
    view: TextureView,
    firstRow = 0,
    rowCount = rowCountOf(view),
  ): void {
    const [buffer, texture] = [this.buffer(source, 'copySource'), this.texture(view, 'copyDest')];
    this.write(
      opcodes.copyToTexture,
      buffer,
      source.offset,
      rowPitch,
      texture,
      view.mip,
      view.layer,
      firstRow,
      rowCount,
    );
  }

  /**
   * The reverse of `copyToTexture`. `rowPitch` is in bytes, and a multiple of 256.
   *
   * @example
   * commands.copyFromTexture(resources.color, resources.texels, 256);
   */
  copyFromTexture(
    view: TextureView,
    destination: BufferRange,
    rowPitch: number,
    firstRow = 0,
    rowCount = rowCountOf(view),
  ): void {
    const [buffer, texture] = [this.buffer(destination, 'copyDest'), this.texture(view, 'copySource')];
    this.write(
      opcodes.copyFromTexture,
      buffer,
      destination.offset,
      rowPitch,
      texture,
      view.mip,
      view.layer,
      firstRow,
      rowCount,
    );
  }

  /** @internal */
  timestamp(index: number): void {
    this.write(opcodes.timestamp, index);
  }

  /** Returns where the packet's fields go. */
  private begin(opcode: number, fieldCount: number): number {
    if (this.length + fieldCount >= CAPACITY_WORDS) this.flush();
    const at = this.length;
    this.words[at] = opcode;
    this.length = at + 1 + fieldCount;
    return at + 1;
  }

  private write(opcode: number, ...fields: number[]): void {
    const at = this.begin(opcode, fields.length);
    for (let field = 0; field < fields.length; field++) this.words[at + field] = fields[field];
  }

  private texture(view: TextureView, access: Access): number {
    this.host.checkAccess?.(view, access);
    return view.texture.handle;
  }

  private buffer(range: BufferRange, access: Access): number {
    this.host.checkAccess?.(range, access);
    return range.buffer.handle;
  }

  private currentPipeline(): Pipeline {
    if (!this.pipeline) throw new FrameplanError('BAD_PACKET', 'no pipeline is set');
    return this.pipeline;
  }
}

const rowCountOf = ({ texture, mip }: TextureView): number => blocksOf(texture.format, sizeAtMip(texture.height, mip));
