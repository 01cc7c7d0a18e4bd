import { createPanorama, type Panorama, type PanoramaRows, rowsOf } from './panorama.js';

/** How much of texel `to` of `count` texels is covered by texel `from` of `sourceCount`. */
const shareOf = (from: number, sourceCount: number, to: number, count: number) =>
  (Math.min((from + 1) * count, (to + 1) * sourceCount) - Math.max(from * count, to * sourceCount)) / sourceCount;

function resampleRow(source: Float32Array, result: Float32Array): Float32Array {
  const [sourceCount, count] = [source.length / 4, result.length / 4];
  for (let from = 0, to = 0; to < count; to++) {
    let red = 0;
    let green = 0;
    let blue = 0;
    let alpha = 0;
    for (; from * count < (to + 1) * sourceCount; from++) {
      const share = shareOf(from, sourceCount, to, count);
      red += source[from * 4] * share;
      green += source[from * 4 + 1] * share;
      blue += source[from * 4 + 2] * share;
      alpha += source[from * 4 + 3] * share;
      if ((from + 1) * count > (to + 1) * sourceCount) break;
    }
    result[to * 4] = red;
    result[to * 4 + 1] = green;
    result[to * 4 + 2] = blue;
    result[to * 4 + 3] = alpha;
  }
  return result;
}

function addRow(sums: Float32Array, row: Float32Array, share: number): void {
  for (let at = 0; at < sums.length; at++) sums[at] += row[at] * share;
}

/** Each texel of the result is the mean of the area that it covers. */
export function resampleRows(source: PanoramaRows, width: number, height: number): PanoramaRows {
  if (width === source.width && height === source.height) return source;
  function* rows() {
    const [sums, result] = [new Float32Array(source.width * 4), new Float32Array(width * 4)];
    let [from, to] = [0, 0];
    for (const row of source.rows()) {
      for (; to * source.height < (from + 1) * height; to++) {
        addRow(sums, row, shareOf(from, source.height, to, height));
        if ((to + 1) * source.height > (from + 1) * height) break;
        yield width === source.width ? sums : resampleRow(sums, result);
        sums.fill(0);
      }
      from++;
    }
  }
  return { width, height, rows };
}

export function resampleInto(source: PanoramaRows, { width, height, texels }: Panorama): void {
  let y = 0;
  for (const row of resampleRows(source, width, height).rows()) texels.set(row, y++ * row.length);
}

/** Twice as wide as it is high. */
export function resampled(source: PanoramaRows | Panorama, width: number): Panorama {
  const result = createPanorama(width, width / 2);
  resampleInto('texels' in source ? rowsOf(source) : source, result);
  return result;
}
