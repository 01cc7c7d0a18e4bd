import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import sharp from 'sharp';
import { FrameplanError } from '../common/errors.js';
import { checkPixelCount, type PanoramaRows } from '../resources/environment/panorama.js';
import { type PreparedEnvironment, prepareEnvironment } from '../resources/environment/prepare-environment.js';
import { srgbToLinear } from '../resources/textures/image.js';
import { isExr } from './exr-layout.js';
import { decodeRadiance, isRadiance, readRadianceHeader } from './radiance-file.js';

/** At 16 bytes each, an image's pixels must fit in one buffer. */
const MAX_PIXELS = 2 ** 28;

/** The longest buffer in Node 20. */
const MAX_FILE_BYTES = 2 ** 32;

/** `readFile` stops short of 2 GiB, and a 32K .hdr file is longer: its rows are too wide for run-length encoding. */
async function readLargeFile(path: string): Promise<Uint8Array> {
  const { size } = await stat(path);
  if (size < 2 ** 31) return readFile(path);
  if (size > MAX_FILE_BYTES) throw new Error(`it has ${size} bytes, and the limit is ${MAX_FILE_BYTES}`);
  const bytes = new Uint8Array(size);
  let length = 0;
  for await (const piece of createReadStream(path, { end: size - 1, highWaterMark: 2 ** 22 })) {
    // Too many pixels are refused before the rest is read.
    if (length === 0 && isRadiance(piece)) readRadianceHeader(piece);
    bytes.set(piece, length);
    length += piece.length;
  }
  return bytes.subarray(0, length);
}

const linearOfByte = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));

/** 8-bit images stay bytes until a row is read, which takes a quarter of the memory. */
async function decodeImage(bytes: Uint8Array): Promise<PanoramaRows> {
  const image = sharp(bytes, { limitInputPixels: false });
  const { width, height, depth } = await image.metadata();
  checkPixelCount(width, height, MAX_PIXELS);
  const isBytes = depth === 'uchar';
  const data = await image
    .toColourspace(isBytes ? 'srgb' : 'scrgb')
    .ensureAlpha()
    .raw({ depth: isBytes ? 'uchar' : 'float' })
    .toBuffer();
  const floats = new Float32Array(data.buffer, data.byteOffset, isBytes ? 0 : data.length / 4);
  const readRow = (start: number, row: Float32Array) => {
    if (isBytes) for (let at = 0; at < row.length; at++) row[at] = linearOfByte[data[start + at]];
    else row.set(floats.subarray(start, start + row.length));
    for (let at = 3; at < row.length; at += 4) row[at] = 0;
    return row;
  };
  function* rows() {
    const row = new Float32Array(width * 4);
    for (let y = 0; y < height; y++) yield readRow(y * row.length, row);
  }
  return { width, height, rows };
}

/** Loaded here, since its library is large and most programs read no such file. */
const decodeExr = async (bytes: Uint8Array) => (await import('./exr-file.js')).decodeExr(bytes);

/** Reads a Radiance .hdr or OpenEXR file, or any image that sharp decodes, from a path or its bytes. */
export async function readEnvironment(
  file: string | Uint8Array,
  checkWanted: () => void,
): Promise<PreparedEnvironment> {
  try {
    const bytes = file instanceof Uint8Array ? file : await readLargeFile(file);
    const decode = isRadiance(bytes) ? decodeRadiance : isExr(bytes) ? decodeExr : decodeImage;
    return prepareEnvironment(await decode(bytes), checkWanted);
  } catch (cause) {
    throw new FrameplanError('BAD_ARGUMENT', `it could not be read as an environment: ${(cause as Error).message}`, {
      cause,
      remedy: 'Give an equirectangular .hdr, .exr, PNG, JPEG or WebP image.',
    });
  }
}
