import { isUtf8 } from 'node:buffer';
import type { Bytes } from './model-files.js';
import { badModel, checkLimit, quoted } from './refusals.js';

const [GLB_MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];
const [HEADER_BYTES, CHUNK_HEADER_BYTES] = [12, 8];

function parseJson(bytes: Bytes, warnings: Set<string>): unknown {
  checkLimit('jsonBytes', bytes.length);
  if (bytes.length === 0) throw badModel('it is empty');
  if (!isUtf8(bytes)) warnings.add('its JSON is not all UTF-8, so some names are garbled');
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    if (!isUtf8(bytes)) throw badModel('it is neither a GLB nor JSON in UTF-8', cause);
    throw badModel(`it is truncated, or is not glTF: its JSON gives ${quoted((cause as Error).message)}`, cause);
  }
}

/** Splits a .glb, or parses a .gltf. glTF-Transform can too, but it trusts the lengths in a truncated file. */
export function openContainer(bytes: Bytes, warnings: Set<string>): { json: unknown; binary?: Bytes } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (at: number) => view.getUint32(at, true);
  const require = (length: number) => {
    if (length > bytes.length) throw badModel(`it is truncated: it needs ${length} bytes, and has ${bytes.length}`);
  };
  if (bytes.length < 4 || word(0) !== GLB_MAGIC) return { json: parseJson(bytes, warnings) };

  require(HEADER_BYTES);
  // GLB version 1 has a different layout. Return only the version, which the caller rejects.
  if (word(4) !== 2) return { json: { asset: { version: `${word(4)}.0` } } };
  require(word(8));
  const chunkAt = (at: number) => {
    const start = at + CHUNK_HEADER_BYTES;
    require(start);
    const end = start + word(at);
    require(end);
    return { type: word(at + 4), data: bytes.subarray(start, end), end };
  };
  const first = chunkAt(HEADER_BYTES);
  if (first.type !== JSON_CHUNK) throw badModel('its first chunk is not JSON');
  const second = first.end < word(8) ? chunkAt(first.end) : undefined;
  // Some exporters pad the JSON chunk with zeros instead of spaces.
  const text = first.data.subarray(0, first.data.findLastIndex((byte) => byte !== 0) + 1);
  return { json: parseJson(text, warnings), binary: second?.type === BINARY_CHUNK ? second.data : undefined };
}
