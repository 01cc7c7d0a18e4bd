// Radiance .hdr files. Their header says what the pixels mean.

import { mat3d, vec3d } from 'wgpu-matrix';
import { checkPixelCount, type PanoramaRows } from '../resources/environment/panorama.js';
import { readRadianceRows } from './radiance-pixels.js';

const RGBE = '32-bit_rle_rgbe';
const MAX_HEADER = 2 ** 16;
/** Those of a 32K panorama. */
const MAX_PIXELS = 2 ** 29;
/** The best case for run-length encoding: two bytes per channel, for a run of 127 pixels. */
const MAX_PIXELS_PER_BYTE = 127 / 8;
/** The chromaticities of red, green, blue and white in which the engine works. */
const REC_709 = [0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329];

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

function toXyz([rx, ry, gx, gy, bx, by, wx, wy]: number[]): Float64Array {
  const primaries = mat3d.create(rx, ry, 1 - rx - ry, gx, gy, 1 - gx - gy, bx, by, 1 - bx - by);
  const shares = vec3d.transformMat3([wx / wy, 1, (1 - wx - wy) / wy], mat3d.inverse(primaries));
  return mat3d.scale3D(primaries, shares);
}

/** From the file's primaries to Rec. 709. The file's white stays white. */
function gamutOf(header: string): Float64Array {
  const primaries = numbersOf(header, 'PRIMARIES', 8).at(-1);
  if (!primaries) return mat3d.identity();
  const gamut = mat3d.multiply(mat3d.inverse(toXyz(REC_709)), toXyz(primaries));
  const white = vec3d.transformMat3([1, 1, 1], gamut);
  if (!white.every((part) => part > 0)) throw new Error(`its PRIMARIES are "${primaries.join(' ')}"`);
  return mat3d.multiply(mat3d.scaling3D(vec3d.inverse(white)), gamut);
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
  return mat3d.scale3D(gamutOf(header), vec3d.inverse(applied));
}

/** Colours outside Rec. 709 are clipped. */
function correct(texels: Float32Array, correction: Float64Array): void {
  for (let at = 0; at < texels.length; at += 4) {
    const [red, green, blue] = [texels[at], texels[at + 1], texels[at + 2]];
    for (let part = 0; part < 3; part++)
      texels[at + part] = Math.max(
        correction[part] * red + correction[4 + part] * green + correction[8 + part] * blue,
        0,
      );
  }
}

export function decodeRadiance(bytes: Uint8Array): PanoramaRows {
  const start = new TextDecoder('latin1').decode(bytes.subarray(0, MAX_HEADER));
  const size = /^[^#\n]*-Y (\d+) \+X (\d+).*\r?\n/m.exec(start);
  const [, height = 0, width = 0] = size?.map(Number) ?? [];
  if (!size || width * height === 0) throw new Error('its header gives no size of the form "-Y height +X width"');
  checkPixelCount(width, height, MAX_PIXELS);
  if (width * height > bytes.length * MAX_PIXELS_PER_BYTE) throw new Error('it is cut short');
  const correction = correctionOf(start.slice(0, size.index));
  const pixelsStart = size.index + size[0].length;
  const isCorrected = !mat3d.equals(correction, mat3d.identity());
  function* rows() {
    for (const row of readRadianceRows(bytes.subarray(pixelsStart), width, height)) {
      if (isCorrected) correct(row, correction);
      yield row;
    }
  }
  return { width, height, rows };
}
