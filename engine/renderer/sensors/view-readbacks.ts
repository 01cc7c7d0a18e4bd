import type { PendingFrame } from '../../frame/app/pending-frame.js';
import { Readback, readbackPass } from '../../frame/app/readback.js';
import type { FrameTexture } from '../../frame/plan/declarations.js';
import type { Device } from '../../gpu/device.js';
import type { RenderContext } from '../render-context.js';
import type { ViewConfig } from '../views/frame-config.js';
import { type ReadbackKind, readbackFormats, type ViewReadbacks } from './readback-kinds.js';

export function startReadbacks(
  device: Device,
  frame: PendingFrame,
  { width, height }: ViewConfig,
  kinds: readonly ReadbackKind[],
): ViewReadbacks {
  const start = (name: ReadbackKind) =>
    new Readback(device, frame, { name, format: readbackFormats[name], width, height });
  return Object.fromEntries(kinds.map((kind) => [kind, start(kind)]));
}

export function addViewReadback({ plan, viewOf }: RenderContext, kind: ReadbackKind, texture: FrameTexture): void {
  const buffer = plan.importBuffer(
    `${kind} readback`,
    (inputs) => ((viewOf(inputs).readbacks as ViewReadbacks)[kind] as Readback).acquire(),
    'readback',
  );
  plan.addPass(readbackPass(texture, buffer));
}
