// The header and chunks of an OpenEXR file. parse-exr trusts both: it never returns from a truncated header, prints
// about attributes that it does not know, and misplaces rows that are stored from the bottom up.
import { checkPixelCount } from '../resources/environment/panorama.js';

/** Those of a 16K panorama, whose floats take 2 GiB. */
const MAX_PIXELS = 2 ** 27;
const [FLAGS, FIRST_ATTRIBUTE] = [5, 8];
const [TILED, DEEP_OR_MULTI_PART] = [0x02, 0x18];
/** The rows in a chunk, for each kind of compression. B44 and B44A, which are not read, have 0. */
const CHUNK_ROWS = [1, 1, 1, 16, 32, 16, 0, 0, 32, 256];
const UINT = 0;

interface Attribute {
  /** With its name, type and size. */
  whole: Buffer;
  value: Buffer;
}

const cutShort = () => new Error('it is cut short');

function endOfString(bytes: Buffer, start: number): number {
  const end = bytes.indexOf(0, start);
  if (end < 0) throw cutShort();
  return end + 1;
}

function readHeader(file: Buffer) {
  const attributes = new Map<string, Attribute>();
  let at = FIRST_ATTRIBUTE;
  while (file[at] !== 0) {
    const typeAt = endOfString(file, at);
    const valueAt = endOfString(file, typeAt) + 4;
    const end = valueAt > file.length ? valueAt : valueAt + file.readUInt32LE(valueAt - 4);
    if (end > file.length) throw cutShort();
    const key = file.toString('latin1', at, valueAt - 5).replace('\0', ' ');
    attributes.set(key, { whole: file.subarray(at, end), value: file.subarray(valueAt, end) });
    at = end;
  }
  return { attributes, end: at + 1 };
}

function checkChannels(list: Buffer): void {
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
  const used = (types.has('Y') ? ['Y'] : ['R', 'G', 'B']).map((name) => types.get(name));
  if (used.some((type) => type === undefined || type !== used[0]))
    throw new Error(`it needs the channels R, G and B of one type, or Y, and has ${[...types.keys()].join(', ')}`);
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

/** Checks a file, and gives it as parse-exr reads it right, with its primaries if it names any. */
export function plainExrOf(bytes: Uint8Array): { plain: ArrayBuffer; primaries: number[] | undefined } {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (file[FLAGS] & DEEP_OR_MULTI_PART) throw new Error('it is a deep or multi-part OpenEXR file');
  const { attributes, end } = readHeader(file);
  const kept: Buffer[] = [];
  const keep = (key: string, size?: number) => {
    const { whole, value } = attributes.get(key) ?? {};
    if (!whole || !value || value.length !== (size ?? value.length))
      throw new Error(`its header has no ${key.split(' ')[0]}`);
    kept.push(whole);
    return value;
  };

  checkChannels(keep('channels chlist'));
  if (attributes.get('envmap envmap')?.value[0]) throw new Error('it is a cube map');
  const chunkRows = CHUNK_ROWS[keep('compression compression', 1)[0]];
  if (!chunkRows) throw new Error('its compression is none of RLE, ZIP, PIZ, PXR24 and DWA');
  const box = keep('dataWindow box2i', 16);
  const [width, height] = [0, 4].map((at) => box.readInt32LE(at + 8) - box.readInt32LE(at) + 1);
  if (Math.min(width, height) < 1) throw new Error('it has no pixels');
  checkPixelCount(width, height, MAX_PIXELS);

  const tiles = file[FLAGS] & TILED ? keep('tiles tiledesc', 9) : undefined;
  const [columns, rows] = tiles ? [tiles.readUInt32LE(0), tiles.readUInt32LE(4)] : [width, chunkRows];
  const chunks = readChunks(file, end, tiles !== undefined);
  if (chunks.length < Math.ceil(width / columns) * Math.ceil(height / rows)) throw cutShort();

  const topDown = Buffer.from('lineOrder\0lineOrder\0\x01\0\0\0\0\0');
  const table = file.subarray(end, end + chunks.length * 8);
  const plain = new Uint8Array(Buffer.concat([file.subarray(0, FIRST_ATTRIBUTE), ...kept, topDown, table, ...chunks]));
  const named = attributes.get('chromaticities chromaticities')?.value;
  const primaries = named?.length === 32 ? Array.from({ length: 8 }, (_, at) => named.readFloatLE(at * 4)) : undefined;
  return { plain: plain.buffer, primaries };
}
