import { Deferred } from '../../common/deferred.js';
import type { Device } from '../../gpu/device.js';
import type { GpuBuffer, TextureShape } from '../../gpu/resources.js';
import { blocksOf, readBuffer, rowBytesOf, rowPitchOf } from '../../gpu/resources.js';
import type { ImportedBuffer, LastingTexture, PassDeclaration } from '../plan/declarations.js';
import { type FrameTexture, use } from '../plan/declarations.js';
import type { FrameHooks, PendingFrame } from './pending-frame.js';

/** Rows from the top, tightly packed. */
export interface Picture {
  width: number;
  height: number;
  pixels: Uint8Array;
}

const READBACK_PASS = new URL('../worker/readback-pass.js', import.meta.url).href;

/** Copies a texture's first mip and layer, as the passes so far leave it, into the buffer of a Readback. */
export function readbackPass(
  texture: FrameTexture | LastingTexture,
  buffer: GpuBuffer | ImportedBuffer,
): PassDeclaration {
  const uses = { source: use.copySource(texture, { mip: 0, layer: 0 }), destination: use.copyDest(buffer) };
  return { name: 'readback', module: READBACK_PASS, uses };
}

/** One frame's copy of a texture. It arrives by fence, with no flush. */
export class Readback implements FrameHooks {
  private readonly result = new Deferred<Picture>();
  private buffer: GpuBuffer | undefined;

  constructor(
    private readonly device: Device,
    frame: PendingFrame,
    private readonly texture: Pick<TextureShape, 'name' | 'format' | 'width' | 'height'>,
  ) {
    frame.hooks.push(this);
  }

  get picture(): Promise<Picture> {
    return this.result.promise;
  }

  acquire(): GpuBuffer {
    const { name, format, width, height } = this.texture;
    const size = rowPitchOf(format, width) * blocksOf(format, height);
    this.buffer ??= this.device.createBuffer({ name: `${name} readback`, size, memory: 'readback' });
    return this.buffer;
  }

  completed(error: Error | undefined): void {
    const { buffer } = this;
    if (error) this.result.reject(error);
    else if (buffer) this.result.resolve(this.read(buffer));
    if (buffer) this.device.destroy(buffer);
  }

  private read(buffer: GpuBuffer): Picture {
    const { format, width, height } = this.texture;
    const [rowBytes, rowPitch, rows] = [rowBytesOf(format, width), rowPitchOf(format, width), blocksOf(format, height)];
    const pixels = new Uint8Array(rowBytes * rows);
    const rowsAtOnce = rowBytes === rowPitch ? rows : 1;
    for (let row = 0; row < rows; row += rowsAtOnce)
      readBuffer(buffer, row * rowPitch, pixels.subarray(row * rowBytes, (row + rowsAtOnce) * rowBytes));
    return { width, height, pixels };
  }
}
