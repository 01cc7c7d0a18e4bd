// Writes OpenEXR scan lines of half floats with ZIP compression, by "OpenEXR File Layout". sharp has no such writer.

import { promisify } from 'node:util';
import { deflate } from 'node:zlib';

const [MAGIC, VERSION] = [20000630, 2];
const [HALF, ZIP, INCREASING_Y] = [1, 3, 0];
const BLOCK_ROWS = 16;
/** A file has its channels in alphabetical order. Each is given with its place in an RGBA pixel. */
const CHANNELS = Object.entries({ A: 3, B: 2, G: 1, R: 0 });

const integers = (...values: number[]) => Buffer.from(Int32Array.from(values).buffer);
const floats = (...values: number[]) => Buffer.from(Float32Array.from(values).buffer);
const text = (value: string) => Buffer.from(`${value}\0`);

function headerOf(width: number, height: number): Buffer {
  const window = integers(0, 0, width - 1, height - 1);
  const channels = Buffer.concat([...CHANNELS.flatMap(([name]) => [text(name), integers(HALF, 0, 1, 1)]), text('')]);
  const attributes: [name: string, type: string, value: Buffer][] = [
    ['channels', 'chlist', channels],
    ['compression', 'compression', Buffer.of(ZIP)],
    ['dataWindow', 'box2i', window],
    ['displayWindow', 'box2i', window],
    ['lineOrder', 'lineOrder', Buffer.of(INCREASING_Y)],
    ['pixelAspectRatio', 'float', floats(1)],
    ['screenWindowCenter', 'v2f', floats(0, 0)],
    ['screenWindowWidth', 'float', floats(1)],
  ];
  const packed = attributes.flatMap(([name, type, value]) => [text(name), text(type), integers(value.length), value]);
  return Buffer.concat([integers(MAGIC, VERSION), ...packed, text('')]);
}

/** Low bytes go before high bytes, and each becomes its difference from the one before. */
function predicted(halves: Uint16Array): Uint8Array {
  const bytes = new Uint8Array(halves.length * 2);
  for (let at = 0; at < halves.length; at++) {
    bytes[at] = halves[at];
    bytes[halves.length + at] = halves[at] >> 8;
  }
  for (let at = bytes.length - 1; at > 0; at--) bytes[at] += 128 - bytes[at - 1];
  return bytes;
}

async function packBlock(rows: readonly Uint16Array[], width: number): Promise<Buffer> {
  const planar = new Uint16Array(rows.length * width * CHANNELS.length);
  let at = 0;
  for (const row of rows)
    for (const [, place] of CHANNELS) for (let x = 0; x < width; x++) planar[at++] = row[x * 4 + place];
  const packed = await promisify(deflate)(predicted(planar));
  // A reader takes a block of the full size as not compressed.
  return packed.length < planar.byteLength ? packed : Buffer.from(planar.buffer);
}

/** `rowAt` gives RGBA half floats. The thread is free between blocks. */
export async function writeExr(width: number, height: number, rowAt: (y: number) => Uint16Array): Promise<Buffer> {
  const header = headerOf(width, height);
  const offsets = new BigUint64Array(Math.ceil(height / BLOCK_ROWS));
  const parts: Uint8Array[] = [header, new Uint8Array(offsets.buffer)];
  for (let top = 0, offset = header.length + offsets.byteLength; top < height; top += BLOCK_ROWS) {
    const rows = Array.from({ length: Math.min(BLOCK_ROWS, height - top) }, (_, row) => rowAt(top + row));
    const block = await packBlock(rows, width);
    const start = integers(top, block.length);
    parts.push(start, block);
    offsets[top / BLOCK_ROWS] = BigInt(offset);
    offset += start.length + block.length;
  }
  return Buffer.concat(parts);
}
