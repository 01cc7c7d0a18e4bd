// What a frame can read back of a view, beside the 8-bit picture.

import type { Readback } from '../../frame/app/readback.js';

export const readbackFormats = {
  depth: 'r32float',
  /** No texture has three floats. */
  normal: 'rgba32float',
  id: 'r32uint',
  motion: 'rg32float',
  /** The exposed light before bloom and tone mapping, multiplied by its coverage, with no background colour. */
  hdr: 'rgba16float',
  /** The tone map's result, in sRGB and with no dither. A half float would keep only 11 bits of it. */
  encoded: 'rgba32float',
} as const;

export type ReadbackKind = keyof typeof readbackFormats;
export type ViewReadbacks = Partial<Record<ReadbackKind, Readback>>;
