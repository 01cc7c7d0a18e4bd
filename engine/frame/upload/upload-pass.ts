import {
  type BufferRange,
  mipBytesOf,
  rangeOf,
  rowBytesOf,
  rowPitchOf,
  sizeAtMip,
  type TextureView,
  writeBuffer,
} from '../../gpu/resources.js';
import type { PassContext } from '../plan/declarations.js';

/** Bytes for one of the pass's resources: at a buffer offset, as packed rows from a first row, or as whole mips. */
export interface PlannedCopy {
  resource: string;
  start: number;
  source: Uint8Array;
  sourceStart: number;
  size: number;
}

function copyRows(
  { commands, allocate }: PassContext<unknown>,
  view: TextureView,
  firstRow: number,
  bytes: Uint8Array,
): void {
  const width = sizeAtMip(view.texture.width, view.mip);
  const rowBytes = rowBytesOf(view.texture.format, width);
  const rowPitch = rowPitchOf(view.texture.format, width);
  const rows = bytes.length / rowBytes;
  const staged = allocate(rowPitch * rows);
  const run = rowPitch === rowBytes ? rows : 1;
  for (let row = 0; row < rows; row += run) {
    writeBuffer(staged.buffer, staged.offset + row * rowPitch, bytes.subarray(row * rowBytes, (row + run) * rowBytes));
  }
  commands.copyToTexture(staged, rowPitch, view, firstRow, rows);
}

function copyMips(
  context: PassContext<unknown>,
  { texture, mip, mipCount, layer }: TextureView,
  bytes: Uint8Array,
): void {
  for (let level = mip, start = 0; level < mip + mipCount; level++) {
    const size = mipBytesOf(texture, level);
    copyRows(
      context,
      { texture, mip: level, mipCount: 1, layer, layerCount: 1 },
      0,
      bytes.subarray(start, start + size),
    );
    start += size;
  }
}

export default function recordUploads(context: PassContext<PlannedCopy[]>): void {
  const { params: copies, chunk, chunks, commands, resources, upload } = context;
  for (let index = chunk; index < copies.length; index += chunks) {
    const { resource, start, source, sourceStart, size } = copies[index];
    const bytes = source.subarray(sourceStart, sourceStart + size);
    const destination: TextureView | BufferRange = resources[resource];
    if ('buffer' in destination) commands.copyBuffer(upload(bytes), rangeOf(destination.buffer, start, size));
    else if (destination.mipCount > 1) copyMips(context, destination, bytes);
    else copyRows(context, destination, start, bytes);
  }
}
