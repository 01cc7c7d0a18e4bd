// Resources are plain, immutable data around a handle, so that they can be named in a plan and used on any thread.
import type { Keys } from '../common/options.js';
import { addon, type Handle, type TextureDesc } from './addon.js';
import { blockSideOf, type Format, formats, limits, type MemoryKind } from './protocol.js';
import { alignUp } from './range-allocator.js';

/** What any user may say of a texture. A frame's graph decides the queues of its own. */
export const textureKeys: Keys<Omit<TextureDesc, 'graphicsQueueOnly'>> = {
  name: 0,
  format: 0,
  width: 0,
  height: 0,
  depth: 0,
  layers: 0,
  mips: 0,
  usage: 0,
};

export interface GpuBuffer {
  readonly kind: 'buffer';
  /** @internal */
  readonly handle: Handle<'buffer'>;
  readonly name: string;
  readonly size: number;
  readonly memory: MemoryKind;
}

export interface TextureShape extends Readonly<Required<Omit<TextureDesc, 'graphicsQueueOnly'>>> {
  readonly kind: 'texture';
}

export interface GpuTexture extends TextureShape {
  /** @internal */
  readonly handle: Handle<'texture'>;
}

export type GpuResource = GpuBuffer | GpuTexture;

export interface Subresources {
  mip: number;
  mipCount: number;
  layer: number;
  layerCount: number;
}

export interface TextureView extends Subresources {
  texture: GpuTexture;
}

export interface BufferRange {
  buffer: GpuBuffer;
  offset: number;
  size: number;
}

export type Binding = TextureView | BufferRange;

export const shapeOf = ({ name, format, width, height, depth, layers, mips, usage }: TextureDesc): TextureShape => ({
  kind: 'texture',
  name,
  format,
  width,
  height,
  depth: depth ?? 1,
  layers: layers ?? 1,
  mips: mips ?? 1,
  usage,
});

export const isDepth = ({ format }: { format: Format }): boolean => format.startsWith('depth');
export const sizeAtMip = (size: number, mip: number): number => Math.max(size >> mip, 1);
export const fullMipCount = (width: number, height: number): number => 32 - Math.clz32(Math.max(width, height));
/** The blocks that cover that many texels along a side. Copies count rows of blocks. */
export const blocksOf = (format: Format, texels: number): number => Math.ceil(texels / blockSideOf(format));
export const rowBytesOf = (format: Format, width: number): number => blocksOf(format, width) * formats[format];
export const rowPitchOf = (format: Format, width: number): number =>
  alignUp(rowBytesOf(format, width), limits.rowPitchAlignment);
/** The bytes of one layer of a mip, tightly packed. */
export const mipBytesOf = ({ format, width, height }: Pick<TextureShape, 'format' | 'width' | 'height'>, mip: number) =>
  rowBytesOf(format, sizeAtMip(width, mip)) * blocksOf(format, sizeAtMip(height, mip));

/** A mip or layer that is given selects that one alone, unless its count is given too. */
export function subresourcesOf(whole: { mips: number; layers: number }, part: Partial<Subresources>): Subresources {
  return {
    mip: part.mip ?? 0,
    mipCount: part.mipCount ?? (part.mip === undefined ? whole.mips : 1),
    layer: part.layer ?? 0,
    layerCount: part.layerCount ?? (part.layer === undefined ? whole.layers : 1),
  };
}

export const viewOf = (texture: GpuTexture, part: Partial<Subresources> = {}): TextureView => ({
  texture,
  ...subresourcesOf(texture, part),
});

/** Adds room to grow, so that a scene which gains an object every frame does not reallocate every frame. */
export const withHeadroom = (size: number, { largestBinding }: { largestBinding: number }): number =>
  alignUp(Math.max(Math.min(size * 1.25 + 1, largestBinding), size), limits.bufferBindingAlignment);
/** Large enough, and not so large that it should be made smaller. */
export const isGoodFit = (buffer: GpuBuffer, size: number): boolean =>
  buffer.size >= size && buffer.size <= size * 4 + 2 ** 20;

export const rangeOf = (buffer: GpuBuffer, offset = 0, size = buffer.size - offset): BufferRange => ({
  buffer,
  offset,
  size,
});

/** Any thread. No list in flight may read those bytes. */
export function writeBuffer(buffer: GpuBuffer, offset: number, source: NodeJS.TypedArray): void {
  addon.writeBuffer(buffer.handle, offset, source);
}

/** Any thread, after the fence that follows the copy. */
export function readBuffer(buffer: GpuBuffer, offset: number, destination: NodeJS.TypedArray): void {
  addon.readBuffer(buffer.handle, offset, destination);
}

/** An upload buffer that another thread has named by its handle, in shared memory. */
export const uploadBufferAt = (name: string, handle: number, size: number) =>
  ({ kind: 'buffer', name, memory: 'upload', handle, size }) as GpuBuffer;

/** Any thread. An upload buffer that owns its memory, for `destroyStandaloneBuffer`. */
export function createStandaloneBuffer(device: Handle<'device'>, name: string, size: number): GpuBuffer {
  const desc = { name, size, memory: 'upload' } as const;
  return { kind: 'buffer', handle: addon.createDedicatedBuffer(device, desc), ...desc };
}

export function destroyStandaloneBuffer(buffer: Handle<'buffer'>): void {
  addon.destroy(buffer);
}
