// Writes OpenEXR by hand, from its specification: float scan lines, as they are or in ZIP chunks of 16.
import { deflateSync } from 'node:zlib';

const bytesOf = (array) => Buffer.from(array.buffer);
export const ints = (...values) => bytesOf(Int32Array.from(values));
export const attribute = (name, type, value) =>
  Buffer.concat([Buffer.from(`${name}\0${type}\0`), ints(value.length), value]);

function zip(raw) {
  const split = [...raw.filter((_, at) => at % 2 === 0), ...raw.filter((_, at) => at % 2 === 1)];
  return deflateSync(Uint8Array.from(split, (byte, at) => (at === 0 ? byte : byte - split[at - 1] + 128)));
}

/** `colorAt` gives an object with a number for each channel. `extra` attributes come last, and so replace the others. */
export function exrOf(width, height, colorAt, { isZipped = false, isBottomUp = false, extra = [] } = {}) {
  const names = Object.keys(colorAt(0, 0)).sort();
  const channels = names.flatMap((name) => [Buffer.from(`${name}\0`), ints(2, 0, 1, 1)]);
  const header = Buffer.concat([
    ints(20000630, 2),
    attribute('channels', 'chlist', Buffer.concat([...channels, Buffer.of(0)])),
    attribute('compression', 'compression', Buffer.of(isZipped ? 3 : 0)),
    attribute('dataWindow', 'box2i', ints(0, 0, width - 1, height - 1)),
    attribute('lineOrder', 'lineOrder', Buffer.of(Number(isBottomUp))),
    ...extra,
    Buffer.of(0),
  ]);
  const rows = Array.from({ length: height }, (_, y) =>
    Buffer.concat(names.map((name) => bytesOf(Float32Array.from({ length: width }, (_, x) => colorAt(x, y)[name])))),
  );
  const step = isZipped ? 16 : 1;
  const chunks = Array.from({ length: Math.ceil(height / step) }, (_, chunk) => {
    const raw = Buffer.concat(rows.slice(chunk * step, (chunk + 1) * step));
    const data = isZipped ? zip(raw) : raw;
    return Buffer.concat([ints(chunk * step, data.length), data]);
  });
  const stored = isBottomUp ? chunks.toReversed() : chunks;
  const offsetOf = (chunk) =>
    header.length + chunks.length * 8 + Buffer.concat(stored.slice(0, stored.indexOf(chunk))).length;
  return Buffer.concat([header, ...chunks.map((chunk) => ints(offsetOf(chunk), 0)), ...stored]);
}
