// The pixels of a Radiance .hdr file: Ward, "Real Pixels", Graphics Gems II, 1991. They are decoded a row at a time,
// which no library does, since a whole 16K panorama in floats takes 2 GiB.

/** What a mantissa is multiplied by, for each exponent. */
const scales = Float64Array.from({ length: 256 }, (_, exponent) => (exponent === 0 ? 0 : 2 ** (exponent - 136)));

const cutShort = () => new Error('it is cut short');

/** Fills `planes` with a row's reds, greens, blues and exponents. Returns where the next row starts. */
function readRuns(bytes: Uint8Array, start: number, planes: Uint8Array): number {
  const width = planes.length / 4;
  if (bytes[start + 2] * 256 + bytes[start + 3] !== width) throw new Error('a row is not as wide as its header says');
  let from = start + 4;
  for (let to = 0, planeEnd = width; to < planes.length; ) {
    if (from >= bytes.length) throw cutShort();
    const isRun = bytes[from] > 128;
    const end = to + (isRun ? bytes[from++] - 128 : bytes[from++]);
    if (end === to || end > planeEnd) throw new Error('its pixels are damaged');
    if (isRun) for (const value = bytes[from++]; to < end; ) planes[to++] = value;
    else while (to < end) planes[to++] = bytes[from++];
    if (to === planeEnd) planeEnd += width;
  }
  return from;
}

function readFlat(bytes: Uint8Array, start: number, planes: Uint8Array): number {
  const width = planes.length / 4;
  for (let at = 0; at < planes.length; at++) planes[(at % 4) * width + (at >> 2)] = bytes[start + at];
  return start + planes.length;
}

function toRadiance(planes: Uint8Array, row: Float32Array): void {
  const width = planes.length / 4;
  for (let x = 0; x < width; x++) {
    const scale = scales[planes[3 * width + x]];
    row[x * 4] = planes[x] * scale;
    row[x * 4 + 1] = planes[width + x] * scale;
    row[x * 4 + 2] = planes[2 * width + x] * scale;
    row[x * 4 + 3] = 0;
  }
}

/** `bytes` are those after the header. */
export function* readRadianceRows(bytes: Uint8Array, width: number, height: number): Generator<Float32Array> {
  const [planes, row] = [new Uint8Array(width * 4), new Float32Array(width * 4)];
  for (let y = 0, at = 0; y < height; y++) {
    const hasRuns = bytes[at] === 2 && bytes[at + 1] === 2 && bytes[at + 2] < 128;
    at = hasRuns ? readRuns(bytes, at, planes) : readFlat(bytes, at, planes);
    if (at > bytes.length) throw cutShort();
    toRadiance(planes, row);
    yield row;
  }
}
