import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { FrameplanError } from '../common/errors.js';
import type { Panorama } from '../resources/environment/panorama.js';

type ParseHdr = (bytes: Uint8Array) => { shape: [number, number]; data: Float32Array };

const isRadiance = (bytes: Uint8Array) => String.fromCharCode(bytes[0], bytes[1]) === '#?';

/** At 16 bytes each, an image's pixels must fit in one buffer. */
const MAX_PIXELS = { radiance: 2 ** 29, image: 2 ** 28 };
/** The best case for run-length encoding: two bytes per channel, for a run of 127 pixels. */
const MAX_RADIANCE_PIXELS_PER_BYTE = 127 / 8;
const MAX_RADIANCE_HEADER = 2 ** 16;

function checkSize(width: number, height: number, most: number): void {
  if (width * height > most) throw new Error(`it is ${width}x${height}, and the limit is ${most} pixels`);
}

function decodeRadiance(bytes: Uint8Array): Panorama {
  const header = new TextDecoder().decode(bytes.subarray(0, MAX_RADIANCE_HEADER));
  const [, height = 0, width = 0] = /^[^#\n]*-Y (\d+) \+X (\d+)/m.exec(header)?.map(Number) ?? [];
  checkSize(width, height, MAX_PIXELS.radiance);
  if (width * height > bytes.length * MAX_RADIANCE_PIXELS_PER_BYTE) throw new Error('it is cut short');
  const { shape, data } = (createRequire(import.meta.url)('parse-hdr') as ParseHdr)(bytes);
  if (data.length === 0) throw new Error('its header gives no size of the form "-Y height +X width"');
  return { width: shape[0], height: shape[1], texels: data };
}

async function decodeImage(bytes: Uint8Array): Promise<Panorama> {
  const { default: sharp } = await import('sharp');
  const image = sharp(bytes, { limitInputPixels: false });
  const { width, height } = await image.metadata();
  checkSize(width, height, MAX_PIXELS.image);
  const data = await image.toColourspace('scrgb').ensureAlpha().raw({ depth: 'float' }).toBuffer();
  return { width, height, texels: new Float32Array(data.buffer, data.byteOffset, data.length / 4) };
}

/** Reads a Radiance .hdr file, or any image that sharp decodes. */
export async function readPanorama(file: string | URL | Uint8Array): Promise<Panorama> {
  try {
    const bytes = file instanceof Uint8Array ? file : await readFile(file);
    return isRadiance(bytes) ? decodeRadiance(bytes) : await decodeImage(bytes);
  } catch (cause) {
    const name = file instanceof Uint8Array ? 'the bytes' : String(file);
    throw new FrameplanError('BAD_ARGUMENT', `could not read ${name} as an environment: ${(cause as Error).message}`, {
      cause,
      remedy: 'Give an equirectangular .hdr, PNG, JPEG or WebP image.',
    });
  }
}
