// Turns an image into what an EnvironmentMap uploads. It needs no engine, so it can run on any thread.
import { sharedArray } from '../../common/shared-array.js';
import type { Vec3 } from '../../common/values.js';
import { limits } from '../../gpu/protocol.js';
import { storeHalves } from './halves.js';
import { meanOf, type Panorama, type PanoramaRows, rowsOf, unitOf } from './panorama.js';
import { resampled, resampleRows } from './resample.js';
import { findSun, type PanoramaSun, splitSun } from './sun.js';

/** The last four mips are blurred, so the narrowest map has five. One frame can filter and send the widest base. */
const [NARROWEST, WIDEST_BASE] = [512, 2048];

export interface PreparedEnvironment {
  /** The mip that the workers derive the smaller ones from. Its width is a power of two. */
  base: Panorama;
  /** The larger mips, if the image has such detail: half floats, one mip after another. */
  detail?: { mips: number; halves: Uint16Array };
  /** The radiance that a stored 1 stands for. It is a power of two. */
  unit: number;
  /** Without the sun. */
  mean: Vec3;
  sun?: PanoramaSun;
}

export const bytesOfEnvironment = ({ base, detail }: PreparedEnvironment): number =>
  base.texels.byteLength + (detail?.halves.byteLength ?? 0);

/** The same rows, each of which `visit` sees first. */
const visiting = (source: PanoramaRows, visit: (row: Float32Array, y: number) => void): PanoramaRows => ({
  ...source,
  *rows() {
    let y = 0;
    for (const row of source.rows()) {
      visit(row, y++);
      yield row;
    }
  },
});

/** Rows flow through all the mips at once, since the floats of a 16K image would take 2 GiB. */
function detailOf(image: PanoramaRows, width: number, unit: number, sun: PanoramaSun | undefined) {
  const mips = Math.log2(width / WIDEST_BASE);
  const startOf = (mip: number) => (8 * (width ** 2 - (width >> mip) ** 2)) / 3;
  const halves = sharedArray(Uint16Array, startOf(mips));
  let level = resampleRows(image, width, width / 2);
  if (sun) level = visiting(level, (row, y) => splitSun(sun, row, y));
  for (let mip = 0; mip < mips; mip++) {
    const store = (row: Float32Array, y: number) => storeHalves(row, unit, halves, startOf(mip) + y * row.length);
    level = visiting(resampleRows(level, width >> mip, width >> (mip + 1)), store);
  }
  for (const _ of level.rows());
  return { mips, halves };
}

/** `checkWanted` throws to cancel it. */
export function prepareEnvironment(source: PanoramaRows, checkWanted: () => void): PreparedEnvironment {
  const image = visiting(source, checkWanted);
  const width = Math.min(Math.max(2 ** Math.ceil(Math.log2(image.width)), NARROWEST), limits.textureSize);
  const base = resampled(image, Math.min(width, WIDEST_BASE));
  const unit = unitOf(base, (width / base.width) ** 2);
  const sun = findSun(base);
  let y = 0;
  if (sun) for (const row of rowsOf(base).rows()) splitSun(sun, row, y++);
  const detail = width > base.width ? detailOf(image, width, unit, sun) : undefined;
  return { base, detail, unit, mean: meanOf(base), sun };
}
