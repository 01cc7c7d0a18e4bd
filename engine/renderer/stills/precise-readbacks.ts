// What a still reads back of each view, beside the 8-bit picture.

import type { PendingFrame } from '../../frame/app/pending-frame.js';
import { Readback, readbackPass } from '../../frame/app/readback.js';
import type { FrameTexture } from '../../frame/plan/declarations.js';
import type { Device } from '../../gpu/device.js';
import type { RenderContext } from '../render-context.js';
import type { ViewConfig } from '../views/frame-config.js';

export const preciseFormats = {
  /** The exposed light before bloom and tone mapping, multiplied by its coverage, with no background colour. */
  linear: 'rgba16float',
  /** The tone map's result, in sRGB and with no dither. A half float would keep only 11 bits of it. */
  encoded: 'rgba32float',
} as const;

type Kind = keyof typeof preciseFormats;
export type StillPrecision = Record<Kind, boolean>;
export type PreciseReadbacks = Record<Kind, Readback | undefined>;

export const hasPrecision = ({ shading, target }: ViewConfig): boolean => shading === 'lit' && !target;

export function preciseReadbacksOf(
  device: Device,
  frame: PendingFrame,
  view: ViewConfig,
  precision: StillPrecision,
): PreciseReadbacks | undefined {
  if (!hasPrecision(view)) return undefined;
  const { width, height } = view;
  const start = (name: Kind) =>
    precision[name] ? new Readback(device, frame, { name, format: preciseFormats[name], width, height }) : undefined;
  return { linear: start('linear'), encoded: start('encoded') };
}

export function addPreciseReadback({ plan, viewOf }: RenderContext, kind: Kind, texture: FrameTexture): void {
  const buffer = plan.importBuffer(
    `${kind} readback`,
    (inputs) => ((viewOf(inputs).readbacks as PreciseReadbacks)[kind] as Readback).acquire(),
    'readback',
  );
  plan.addPass(readbackPass(texture, buffer));
}
