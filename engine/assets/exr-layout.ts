// The header and chunks of an OpenEXR file. three.js's loader trusts both, and prints about attributes that it does not
// know. So it is given a checked file for each strip of rows, which also keeps a large image's floats out of memory.
import { checkPixelCount } from '../resources/environment/panorama.js';

const SIGNATURE = [0x76, 0x2f, 0x31, 0x01];
const MAX_STRIP_PIXELS = 2 ** 24;
const [FLAGS, FIRST_ATTRIBUTE] = [5, 8];
const [TILED, DEEP_OR_MULTI_PART] = [0x02, 0x18];
/** The rows in a chunk, for each kind of compression. B44 and B44A, which are not read, have 0. */
const CHUNK_ROWS = [1, 1, 1, 16, 32, 16, 0, 0, 32, 256];
const FIRST_DWA = 8;
const [UINT, FLOAT] = [0, 2];

export const isExr = (bytes: Uint8Array): boolean => SIGNATURE.every((byte, at) => bytes[at] === byte);

const cutShort = () => new Error('it is cut short');

function endOfString(bytes: Buffer, start: number): number {
  const end = bytes.indexOf(0, start);
  if (end < 0) throw cutShort();
  return end + 1;
}

function readHeader(file: Buffer) {
  const attributes = new Map<string, Buffer>();
  let at = FIRST_ATTRIBUTE;
  while (file[at] !== 0) {
    const typeAt = endOfString(file, at);
    const valueAt = endOfString(file, typeAt) + 4;
    const end = valueAt > file.length ? valueAt : valueAt + file.readUInt32LE(valueAt - 4);
    if (end > file.length) throw cutShort();
    attributes.set(file.toString('latin1', at, valueAt - 5).replace('\0', ' '), file.subarray(valueAt, end));
    at = end;
  }
  return { attributes, end: at + 1 };
}

function checkChannels(list: Buffer, compression: number): void {
  const types = new Map<string, number>();
  let at = 0;
  while (list[at] !== 0) {
    const end = endOfString(list, at);
    const name = list.toString('latin1', at, end - 1);
    at = end + 16;
    if (at >= list.length) throw cutShort();
    const [type, , across, down] = [0, 4, 8, 12].map((word) => list.readInt32LE(end + word));
    if (type === UINT || across !== 1 || down !== 1)
      throw new Error(`its channel ${name} holds integers or is subsampled`);
    types.set(name, type);
  }
  if (at + 1 !== list.length) throw new Error('its list of channels is damaged');
  if (new Set(types.values()).size > 1) throw new Error('its channels mix half and full floats');
  // The loader would read them as halves.
  if (CHUNK_ROWS[compression] && compression >= FIRST_DWA && types.get('Y') === FLOAT)
    throw new Error('its channel Y holds full floats with DWA compression');
  if (!types.has('Y') && !['R', 'G', 'B'].every((name) => types.has(name)))
    throw new Error(`it needs the channels R, G and B, or Y, and has ${[...types.keys()].join(', ')}`);
}

/** In the order of the table at `start`, which is from the top down. The table ends where the first chunk starts. */
function readChunks(file: Buffer, start: number, isTiled: boolean): Buffer[] {
  const chunks: Buffer[] = [];
  const headBytes = isTiled ? 20 : 8;
  let [first, total] = [Number.POSITIVE_INFINITY, 0];
  for (let at = start; at < first; at += 8) {
    const offset = at + 8 > file.length ? file.length : Number(file.readBigUInt64LE(at));
    if (offset <= at || offset + headBytes > file.length) throw cutShort();
    const end = offset + headBytes + file.readUInt32LE(offset + headBytes - 4);
    total += end - offset;
    if (Math.max(end, total) > file.length) throw cutShort();
    chunks.push(file.subarray(offset, end));
    first = Math.min(first, offset);
  }
  return chunks;
}

const ints = (...values: number[]) => Buffer.from(Int32Array.from(values).buffer);
const attribute = (name: string, type: string, value: Buffer) =>
  Buffer.concat([Buffer.from(`${name}\0${type}\0`), ints(value.length), value]);

/** Checks a file. `strips` gives its rows from the top, as files of one row of chunks each. */
export function openExr(bytes: Uint8Array) {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (file[FLAGS] & DEEP_OR_MULTI_PART) throw new Error('it is a deep or multi-part OpenEXR file');
  const { attributes, end } = readHeader(file);
  const required = (name: string, type: string, size?: number) => {
    const value = attributes.get(`${name} ${type}`);
    if (!value || value.length !== (size ?? value.length)) throw new Error(`its header has no ${name}`);
    return value;
  };

  const [channels, compression] = [required('channels', 'chlist'), required('compression', 'compression', 1)];
  checkChannels(channels, compression[0]);
  if (attributes.get('envmap envmap')?.[0]) throw new Error('it is a cube map');
  if (!CHUNK_ROWS[compression[0]]) throw new Error('its compression is none of RLE, ZIP, PIZ, PXR24 and DWA');
  const box = required('dataWindow', 'box2i', 16);
  const [width, height] = [0, 4].map((at) => box.readInt32LE(at + 8) - box.readInt32LE(at) + 1);
  const tiles = file[FLAGS] & TILED ? required('tiles', 'tiledesc', 9) : undefined;
  const [columns, rows] = tiles ? [tiles.readInt32LE(0), tiles.readInt32LE(4)] : [width, CHUNK_ROWS[compression[0]]];
  if (Math.min(width, height, columns, rows) < 1) throw new Error('it or its tiles have no pixels');
  checkPixelCount(width, height);
  if (width * Math.min(rows, height) > MAX_STRIP_PIXELS)
    throw new Error(`its chunks are ${rows} rows of ${width}, and the limit is ${MAX_STRIP_PIXELS} pixels`);
  const across = Math.ceil(width / columns);
  const chunks = readChunks(file, end, tiles !== undefined);
  if (chunks.length < across * Math.ceil(height / rows)) throw cutShort();

  const header = Buffer.concat([
    file.subarray(0, FIRST_ATTRIBUTE),
    attribute('channels', 'chlist', channels),
    attribute('compression', 'compression', compression),
    attribute('lineOrder', 'lineOrder', Buffer.of(0)),
    // With no mips.
    ...(tiles ? [attribute('tiles', 'tiledesc', Buffer.concat([ints(columns, rows), Buffer.of(0)]))] : []),
  ]);
  function* strips() {
    for (let top = 0, first = 0; top < height; top += rows, first += across) {
      const box = attribute('dataWindow', 'box2i', ints(0, 0, width - 1, Math.min(rows, height - top) - 1));
      const moved = chunks
        .slice(first, first + across)
        .flatMap((chunk, column) => (tiles ? [ints(column, 0), chunk.subarray(8)] : [ints(0), chunk.subarray(4)]));
      // The header ends with a zero, and the loader skips the table.
      yield new Uint8Array(Buffer.concat([header, box, Buffer.alloc(1 + across * 8), ...moved])).buffer;
    }
  }
  const named = attributes.get('chromaticities chromaticities');
  const primaries = named?.length === 32 ? Array.from({ length: 8 }, (_, at) => named.readFloatLE(at * 4)) : undefined;
  return { width, height, stripPixels: width * Math.min(rows, height), primaries, strips };
}
