import { FrameplanError } from '../../common/errors.js';
import type { Vec2 } from '../../common/values.js';
import type { PrecisionOptions } from '../still.js';
import type { FrameSetup, ViewSetup } from '../views/view-setup.js';
import type { PreciseViews } from './precise-pixels.js';
import type { PreciseReadbacks, StillPrecision } from './precise-readbacks.js';

const MAX_PIXELS_LINEAR_BY_DEFAULT = 2048 ** 2;

export function precisionOf({ bitDepth = 8, hdr }: PrecisionOptions, [width, height]: Vec2): StillPrecision {
  if (bitDepth !== 8 && bitDepth !== 16)
    throw new FrameplanError('BAD_ARGUMENT', `bitDepth must be 8 or 16, not ${bitDepth}`);
  if (hdr !== undefined && typeof hdr !== 'boolean')
    throw new FrameplanError('BAD_ARGUMENT', `hdr must be true or false, not ${hdr}`);
  return { linear: hdr ?? width * height <= MAX_PIXELS_LINEAR_BY_DEFAULT, encoded: bitDepth === 16 };
}

/** `drawn` are the views of a still's last frame, which has completed. */
export async function preciseViewsOf(
  { environment: { background } }: FrameSetup,
  drawn: readonly { setup: ViewSetup; readbacks: PreciseReadbacks | undefined }[],
  { linear, encoded }: StillPrecision,
): Promise<PreciseViews> {
  const viewports = drawn
    .filter(({ setup }) => !setup.config.target)
    .sort((a, b) => a.setup.config.index - b.setup.config.index);
  const views = viewports.map(async ({ setup: { config }, readbacks }) => ({
    x: config.x,
    y: config.y,
    width: config.width,
    height: config.height,
    linear: (await readbacks?.linear?.picture)?.pixels,
    encoded: (await readbacks?.encoded?.picture)?.pixels,
    dither: config.effects.dither?.strength ?? 0,
  }));
  return {
    views: await Promise.all(views),
    background: typeof background === 'string' ? undefined : background,
    hasLinear: linear,
    bitDepth: encoded ? 16 : 8,
  };
}
