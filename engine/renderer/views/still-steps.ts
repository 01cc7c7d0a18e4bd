// Shares a still's views out over its frames. Each view takes as many frames as it would alone.

import { cameraViewOf } from '../../scene/camera-view.js';
import type { RenderTarget } from '../render-target.js';
import { orderViews, visibilityOf } from './view-order.js';
import type { FrameSetup, ViewSetup } from './view-setup.js';

/** One frame of a still. */
export interface StillStep {
  views: ViewSetup[];
  /** Those of them that take their first sample. */
  starting: ViewSetup[];
}

const samplesOf = ({ config }: ViewSetup) => config.effects.antiAliasing?.frames ?? 1;

/** A view starts with the last sample of the targets that it may show. Viewports end together, in the last frame. */
export function stepsOfStill({ config: { scene }, views }: FrameSetup): StillStep[] {
  const offscreen = views.filter(({ config }) => config.target).map((setup) => ({ setup, custom: undefined }));
  const firsts = new Map<ViewSetup, number>();
  const drawn: { last: number; isShownBy: ReturnType<typeof visibilityOf> }[] = [];
  for (const view of orderViews(scene, offscreen)) {
    const { pose, config } = view.setup;
    const { planes } = cameraViewOf(pose, config.width / config.height);
    const first = Math.max(0, ...drawn.map(({ last, isShownBy }) => (isShownBy(view, planes) ? last : 0)));
    firsts.set(view.setup, first);
    const isShownBy = visibilityOf(scene, config.target as RenderTarget);
    drawn.push({ last: first + samplesOf(view.setup) - 1, isShownBy });
  }

  const viewports = views.filter(({ config }) => !config.target);
  const count = Math.max(0, ...drawn.map(({ last }) => last)) + Math.max(1, ...viewports.map(samplesOf));
  const firstOf = (view: ViewSetup) => firsts.get(view) ?? count - samplesOf(view);
  return Array.from({ length: count }, (_, step) => ({
    views: views.filter((view) => step >= firstOf(view) && step < firstOf(view) + samplesOf(view)),
    starting: views.filter((view) => step === firstOf(view)),
  }));
}
