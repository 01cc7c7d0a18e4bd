// The commands of `frameplan/gpu`. They take whole resources, where the engine's encoder takes views and ranges.
import { checkInteger, FrameplanError, shown } from '../../common/errors.js';
import type { Handle } from '../addon.js';
import { type CommandEncoder, type Constants, packBarrier } from '../command-encoder.js';
import type { Pipeline } from '../pipelines.js';
import { enumerations, type ResourceState } from '../protocol.js';
import {
  type Binding,
  type BufferRange,
  type GpuBuffer,
  type GpuTexture,
  rangeOf,
  type Subresources,
  subresourcesOf,
  type TextureView,
  viewOf,
} from '../resources.js';

/** Closed, and valid until its allocator is reset. It is a number, which any thread may pass to the one that submits. */
export type CommandList = Handle<'list'>;

/** A whole buffer, or `size` bytes from `offset`. */
export type BufferPart = GpuBuffer | { buffer: GpuBuffer; offset?: number; size?: number };
/** A whole texture, or some of its mips and layers. Targets and copies take the first of each. */
export type TexturePart = GpuTexture | ({ texture: GpuTexture } & Partial<Subresources>);

export interface Attachment<Clear> extends Partial<Pick<Subresources, 'mip' | 'layer'>> {
  texture: GpuTexture;
  /** Without it, the target keeps its contents. */
  clear?: Clear;
}

/** Records into one list, which inherits no state. */
export interface Commands
  extends Pick<
    CommandEncoder,
    'endRendering' | 'setViewport' | 'setPipeline' | 'draw' | 'drawIndexed' | 'dispatch' | 'dispatchThreads'
  > {
  /**
   * A texture starts `undefined`, and never returns to it. A buffer in device memory starts each submission
   * `common`. From `storage` to `storage`, it orders two dispatches.
   *
   * @example
   * allocator.record('start', (commands) => commands.transition(gpuTexture, 'undefined', 'renderTarget'));
   */
  transition(resource: GpuBuffer | TexturePart, before: ResourceState | 'undefined', after: ResourceState): void;

  /**
   * Colours are in the state `renderTarget`, and depth in `depthWrite`, or in `depthRead` if it is read-only.
   *
   * @example
   * allocator.record('clear', (commands) => {
   *   commands.beginRendering({ colors: [{ texture: gpuTexture, clear: [0, 0, 1, 1] }] });
   *   commands.endRendering();
   * });
   */
  beginRendering(targets: {
    colors?: readonly Attachment<readonly [number, number, number, number]>[];
    depth?: Attachment<number> & { readOnly?: boolean };
  }): void;

  /**
   * Binds what the current pipeline's shaders use, by their names.
   *
   * @example
   * allocator.record('blur', (commands) => {
   *   commands.setPipeline(pipeline);
   *   commands.bind({ weights: buffer, result: { texture: gpuTexture, mip: 1 } });
   * });
   */
  bind(resources: Readonly<Record<string, BufferPart | TexturePart>>): void;

  /**
   * Sets members of the current pipeline's push constant block, by their names.
   *
   * @example
   * allocator.record('blur', (commands) => {
   *   commands.setPipeline(pipeline);
   *   commands.setConstants({ radius: 2 });
   * });
   */
  setConstants(values: Constants): void;

  /**
   * `stream` is an index into the pipeline's `streams`.
   *
   * @example
   * allocator.record('boxes', (commands) => commands.setVertexBuffer(0, buffer));
   */
  setVertexBuffer(stream: number, buffer: BufferPart): void;

  /**
   * Indices are 32 bits wide.
   *
   * @example
   * allocator.record('boxes', (commands) => commands.setIndexBuffer({ buffer, offset: 256, size: 144 }));
   */
  setIndexBuffer(buffer: BufferPart): void;

  /**
   * Reads the arguments of `draw`, from the state `indirect`.
   *
   * @example
   * allocator.record('boxes', (commands) => {
   *   commands.beginRendering({ colors: [{ texture: gpuTexture }] });
   *   commands.setPipeline(pipeline);
   *   commands.drawIndirect(buffer);
   *   commands.endRendering();
   * });
   */
  drawIndirect(buffer: BufferPart): void;

  /**
   * Reads the arguments of `dispatch`, from the state `indirect`.
   *
   * @example
   * allocator.record('sort', (commands) => {
   *   commands.setPipeline(pipeline);
   *   commands.dispatchIndirect(buffer);
   * });
   */
  dispatchIndirect(buffer: BufferPart): void;

  /**
   * Copies all of `source`.
   *
   * @example
   * allocator.record('upload', (commands) => commands.copyBuffer(staging, { buffer, offset: 256 }));
   */
  copyBuffer(source: BufferPart, destination: BufferPart): void;

  /**
   * `rowPitch` is in bytes, and a multiple of 256. A row of a `bc` format is a row of 4x4 blocks.
   *
   * @example
   * allocator.record('upload', (commands) => commands.copyToTexture(staging, 256, gpuTexture));
   */
  copyToTexture(buffer: BufferPart, rowPitch: number, texture: TexturePart): void;

  /**
   * The reverse of `copyToTexture`.
   *
   * @example
   * allocator.record('read back', (commands) => commands.copyFromTexture(gpuTexture, buffer, 256));
   */
  copyFromTexture(texture: TexturePart, buffer: BufferPart, rowPitch: number): void;
}

function checkState(state: ResourceState): ResourceState {
  if (enumerations.ResourceState.includes(state)) return state;
  throw new FrameplanError('BAD_ARGUMENT', `a state is one of ${enumerations.ResourceState.join(', ')}, not ${state}`);
}

function bindingOf(given: BufferPart | TexturePart): Binding {
  const part = Object(given) as typeof given;
  if ('kind' in part && part.kind === 'buffer') return rangeOf(part);
  if ('kind' in part && part.kind === 'texture') return viewOf(part);
  if ('buffer' in part && part.buffer?.kind === 'buffer') {
    const offset = checkInteger('an offset', part.offset ?? 0, 0, part.buffer.size);
    const rest = part.buffer.size - offset;
    return rangeOf(part.buffer, offset, checkInteger('a size', part.size ?? rest, 0, rest));
  }
  if ('texture' in part && part.texture?.kind === 'texture') return viewOf(part.texture, part);
  throw new FrameplanError('BAD_ARGUMENT', `${shown(given)} is not a buffer or a texture of the GPU`);
}

function toRange(given: BufferPart): BufferRange {
  const binding = bindingOf(given);
  if ('buffer' in binding) return binding;
  throw new FrameplanError('BAD_ARGUMENT', `"${binding.texture.name}" is a texture, where a buffer is needed`);
}

function toView(given: TexturePart): TextureView {
  const binding = bindingOf(given);
  if ('texture' in binding) return binding;
  throw new FrameplanError('BAD_ARGUMENT', `"${binding.buffer.name}" is a buffer, where a texture is needed`);
}

/** The encoder would cut a fraction off, and take NaN for 0. */
function withWholeNumbers<Counts extends (number | undefined)[]>(name: string, call: (...counts: Counts) => void) {
  return (...counts: Counts) => {
    for (const count of counts) checkInteger(`an argument of ${name}`, count ?? 0, -(2 ** 31), 2 ** 32 - 1);
    call(...counts);
  };
}

export function commandsOf(encoder: CommandEncoder): Commands {
  let current: Pipeline | undefined;
  return {
    transition(resource, before, after) {
      const binding = bindingOf(resource);
      const words: number[] = [];
      const discard = before === 'undefined';
      const states = { before: discard ? 'common' : checkState(before), after: checkState(after), discard };
      if ('texture' in binding) packBarrier(words, binding.texture, { ...binding, ...states });
      else packBarrier(words, binding.buffer, { ...subresourcesOf({ mips: 1, layers: 1 }, {}), ...states });
      encoder.barriers(words);
    },
    beginRendering: ({ colors = [], depth }) =>
      encoder.beginRendering({
        colors: colors.map((target) => ({ view: toView(target), clear: target.clear })),
        depth: depth && { view: toView(depth), clear: depth.clear, readOnly: depth.readOnly },
      }),
    endRendering: () => encoder.endRendering(),
    setViewport: (...rectangle) => encoder.setViewport(...rectangle),
    setPipeline(pipeline) {
      current = pipeline;
      encoder.setPipeline(pipeline);
    },
    bind(resources) {
      const bindings = (current?.bindings ?? []).map(({ name, dimension }) => {
        const given = resources[name];
        if (!given) throw new FrameplanError('BAD_ARGUMENT', `pipeline "${current?.name}" needs "${name}" to be bound`);
        return [name, dimension ? toView(given as TexturePart) : toRange(given as BufferPart)];
      });
      encoder.bind(Object.fromEntries(bindings));
    },
    setConstants: (values) => encoder.setConstants(values),
    setVertexBuffer: (stream, buffer) => encoder.setVertexBuffer(stream, toRange(buffer)),
    setIndexBuffer: (buffer) => encoder.setIndexBuffer(toRange(buffer)),
    draw: withWholeNumbers('draw', encoder.draw.bind(encoder)),
    drawIndexed: withWholeNumbers('drawIndexed', encoder.drawIndexed.bind(encoder)),
    drawIndirect: (buffer) => encoder.drawIndirect(toRange(buffer)),
    dispatch: withWholeNumbers('dispatch', encoder.dispatch.bind(encoder)),
    dispatchThreads: withWholeNumbers('dispatchThreads', encoder.dispatchThreads.bind(encoder)),
    dispatchIndirect: (buffer) => encoder.dispatchIndirect(toRange(buffer)),
    copyBuffer(source, destination) {
      const [from, to] = [toRange(source), toRange(destination)];
      if (from.size > to.size)
        throw new FrameplanError('BAD_ARGUMENT', `a copy of ${from.size} bytes does not fit into ${to.size}`);
      encoder.copyBuffer(from, to);
    },
    copyToTexture: (buffer, rowPitch, texture) => encoder.copyToTexture(toRange(buffer), rowPitch, toView(texture)),
    copyFromTexture: (texture, buffer, rowPitch) => encoder.copyFromTexture(toView(texture), toRange(buffer), rowPitch),
  };
}
