// Plain formats that OpenCV reads.
import type { Picture } from 'frameplan';

/** A part of a picture, as a binary PPM. */
export function tileFile({ pixels, width: pitch }: Picture, [left, top, width, height]: readonly number[]): Buffer {
  const colors = Uint8Array.from({ length: width * height * 3 }, (_, at) => {
    const pixel = Math.floor(at / 3);
    return pixels[((top + Math.floor(pixel / width)) * pitch + left + (pixel % width)) * 4 + (at % 3)];
  });
  return Buffer.concat([Buffer.from(`P6\n${width} ${height}\n255\n`), colors]);
}

/** A 16-bit binary PGM. */
export function pgmFile(values: ArrayLike<number>, width: number): Buffer {
  const bigEndian = Buffer.from(Uint16Array.from(values).buffer).swap16();
  return Buffer.concat([Buffer.from(`P5\n${width} ${values.length / width}\n65535\n`), bigEndian]);
}

/** Middlebury's format, with the backward flow: from each pixel to where it was in the previous frame. */
export function flowFile(motion: Float32Array, width: number): Buffer {
  const parts = [Int32Array.of(width, motion.length / 2 / width), motion.map((pixels) => -pixels)];
  return Buffer.concat([Buffer.from('PIEH'), ...parts.map(({ buffer }) => Buffer.from(buffer))]);
}

/** For each value but 0 in a mask, its left, top, right and bottom pixels. */
export function boxesOf(mask: Uint32Array, width: number): Map<number, number[]> {
  const boxes = new Map<number, number[]>();
  for (const [at, value] of mask.entries()) {
    const [x, y] = [at % width, Math.floor(at / width)];
    const [left, top, right] = boxes.get(value) ?? [x, y, x];
    if (value > 0) boxes.set(value, [Math.min(left, x), top, Math.max(right, x), y]);
  }
  return boxes;
}
