import { computePass } from '../../../frame/plan/compute-pass.js';
import { type FrameTexture, use } from '../../../frame/plan/declarations.js';
import { beside, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

export const debugViews = ['albedo', 'normal', 'depth'] as const;
export type DebugView = (typeof debugViews)[number];

export async function loadDebugView(compile: Compile) {
  const pipeline = await compile({ name: 'debug view', compute: beside(import.meta.url, 'debug-view.comp.glsl') });

  return (
    { frame, environment, view, width, height }: RenderContext,
    gBuffer: GBuffer,
    shown: DebugView,
    picture: FrameTexture,
  ): void => {
    const uses = { ...gBuffer, view, picture: use.write(picture) };
    const constants = {
      shown: debugViews.indexOf(shown),
      backgroundAlpha: environment.background === 'transparent' ? 0 : 1,
    };
    frame.addPass(computePass({ name: 'debug view', pipeline, threads: [width, height], constants, uses, keep: true }));
  };
}
