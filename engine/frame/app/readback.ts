import type { Device } from '../../gpu/device.js';
import { formats } from '../../gpu/protocol.js';
import { type BufferRange, readBuffer, rowPitchOf, type TextureView } from '../../gpu/resources.js';
import { type FrameTexture, type PassContext, use } from '../plan/declarations.js';
import type { FrameBuilder } from './frame-builder.js';

/** Rows from the top, tightly packed. */
export interface Picture {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** Copies a texture's first mip and layer, as the passes so far leave it. It arrives by fence, with no flush. */
export function readTexture(device: Device, frame: FrameBuilder, texture: FrameTexture): Promise<Picture> {
  const { name, format, width, height } = texture;
  const rowBytes = width * formats[format];
  const rowPitch = rowPitchOf(format, width);
  const buffer = device.createBuffer({ name: `${name} readback`, size: rowPitch * height, memory: 'readback' });

  const picture = new Promise<Picture>((resolve, reject) => {
    frame.whenCompleted.push((error) => {
      const pixels = new Uint8Array(error ? 0 : rowBytes * height);
      for (let at = 0; at < pixels.length; at += rowBytes) {
        readBuffer(buffer, (at / rowBytes) * rowPitch, pixels.subarray(at, at + rowBytes));
      }
      device.destroy(buffer);
      if (error) reject(error);
      else resolve({ width, height, pixels });
    });
  });
  picture.catch(() => {}); // The frame reports the same error.

  const uses = { source: use.copySource(texture, { mip: 0, layer: 0 }), destination: use.copyDest(buffer) };
  frame.addPass({ name: 'readback', module: import.meta.url, params: rowPitch, uses });
  return picture;
}

export default function recordReadback({ commands, resources, params: rowPitch }: PassContext<number>): void {
  commands.copyFromTexture(resources.source as TextureView, resources.destination as BufferRange, rowPitch);
}
