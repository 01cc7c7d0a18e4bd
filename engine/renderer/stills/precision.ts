import { FrameplanError } from '../../common/errors.js';
import type { Vec2 } from '../../common/values.js';
import type { ReadbackKind } from '../sensors/readback-kinds.js';
import type { ViewResults, ViewTexels } from '../sensors/view-results.js';
import type { PrecisionOptions } from '../still.js';
import type { FrameConfig } from '../views/frame-config.js';
import type { PreciseViews } from './precise-pixels.js';

const MAX_PIXELS_LINEAR_BY_DEFAULT = 2048 ** 2;

/** What a still reads back of every lit viewport, for its files. */
export function precisionOf({ bitDepth = 8, hdr }: PrecisionOptions, [width, height]: Vec2): ReadbackKind[] {
  if (bitDepth !== 8 && bitDepth !== 16)
    throw new FrameplanError('BAD_ARGUMENT', `bitDepth must be 8 or 16, not ${bitDepth}`);
  if (hdr !== undefined && typeof hdr !== 'boolean')
    throw new FrameplanError('BAD_ARGUMENT', `hdr must be true or false, not ${hdr}`);
  const kinds: ReadbackKind[] = bitDepth === 16 ? ['encoded'] : [];
  return (hdr ?? width * height <= MAX_PIXELS_LINEAR_BY_DEFAULT) ? ['hdr', ...kinds] : kinds;
}

export function preciseViewsOf(
  { views }: FrameConfig,
  { background }: ViewResults,
  texels: readonly ViewTexels[],
  precision: readonly ReadbackKind[],
): PreciseViews {
  const viewports = views.filter(({ target }) => !target);
  const lit = viewports.filter(({ shading }) => shading === 'lit');
  return {
    views: viewports.map(({ x, y, width, height, index, effects }) => ({
      x,
      y,
      width,
      height,
      linear: texels[index].hdr,
      encoded: texels[index].encoded,
      dither: effects.dither?.strength ?? 0,
    })),
    background,
    hasLinear: precision.includes('hdr') || (lit.length > 0 && lit.every(({ index }) => texels[index].hdr)),
    bitDepth: precision.includes('encoded') ? 16 : 8,
  };
}
