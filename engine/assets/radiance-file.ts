// Radiance .hdr files. Their header says what the pixels mean.

import { mat3d, vec3d } from 'wgpu-matrix';
import { checkPixelCount, type PanoramaRows } from '../resources/environment/panorama.js';
import { correct, gamutOf } from './primaries.js';
import { readRadianceRows } from './radiance-pixels.js';

const RGBE = '32-bit_rle_rgbe';
const MAX_HEADER = 2 ** 16;
/** The best case for run-length encoding: two bytes per channel, for a run of 127 pixels. */
const MAX_PIXELS_PER_BYTE = 127 / 8;

export const isRadiance = (bytes: Uint8Array): boolean => String.fromCharCode(bytes[0], bytes[1]) === '#?';

const fieldsOf = (header: string, name: string): string[] =>
  Array.from(header.matchAll(new RegExp(`^${name}=(.*)`, 'gm')), ([, value]) => value.trim());

/** The numbers of each line that sets the field. Some exporters write zeros for a field that they do not know. */
function numbersOf(header: string, name: string, count: number): number[][] {
  const lines = fieldsOf(header, name).map((value) => {
    const numbers = value.split(/\s+/).map(Number);
    if (numbers.length !== count || !numbers.every(Number.isFinite)) throw new Error(`its ${name} is "${value}"`);
    return numbers;
  });
  return lines.filter((numbers) => numbers.some((number) => number !== 0));
}

/** From the stored values to radiance. Each EXPOSURE and COLORCORR is a factor that they have been multiplied by. */
function correctionOf(header: string): Float64Array {
  const format = fieldsOf(header, 'FORMAT').find((value) => value !== RGBE);
  if (format !== undefined) throw new Error(`its FORMAT is ${format}, and only ${RGBE} is read`);
  const gamma = numbersOf(header, 'GAMMA', 1).find(([value]) => value !== 1);
  if (gamma) throw new Error(`its GAMMA is ${gamma}, and only linear values are read`);
  const exposures = numbersOf(header, 'EXPOSURE', 1).map(([factor]) => [factor, factor, factor]);
  const applied = vec3d.create(1, 1, 1);
  for (const factors of [...exposures, ...numbersOf(header, 'COLORCORR', 3)]) vec3d.multiply(applied, factors, applied);
  if (!applied.every((factor) => factor > 1e-20)) throw new Error('its EXPOSURE or COLORCORR is below 1e-20');
  return mat3d.scale3D(gamutOf(numbersOf(header, 'PRIMARIES', 8).at(-1), 'PRIMARIES'), vec3d.inverse(applied));
}

/** `bytes` may be only the start of a file. */
export function readRadianceHeader(bytes: Uint8Array) {
  const start = new TextDecoder('latin1').decode(bytes.subarray(0, MAX_HEADER));
  const size = /^[^#\n]*-Y (\d+) \+X (\d+).*\r?\n/m.exec(start);
  const [, height = 0, width = 0] = size?.map(Number) ?? [];
  if (!size || width * height === 0) throw new Error('its header gives no size of the form "-Y height +X width"');
  checkPixelCount(width, height);
  return { width, height, header: start.slice(0, size.index), pixelsStart: size.index + size[0].length };
}

export function decodeRadiance(bytes: Uint8Array): PanoramaRows {
  const { width, height, header, pixelsStart } = readRadianceHeader(bytes);
  if (width * height > bytes.length * MAX_PIXELS_PER_BYTE) throw new Error('it is cut short');
  const correction = correctionOf(header);
  const isCorrected = !mat3d.equals(correction, mat3d.identity());
  function* rows() {
    for (const row of readRadianceRows(bytes.subarray(pixelsStart), width, height)) {
      if (isCorrected) correct(row, correction);
      yield row;
    }
  }
  return { width, height, rows };
}
