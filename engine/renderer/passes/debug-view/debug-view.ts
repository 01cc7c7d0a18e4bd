import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { computePass } from '../../../frame/plan/compute-pass.js';
import { type FrameTexture, use } from '../../../frame/plan/declarations.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { beside, type Compile, type RenderContext } from '../../render-context.js';
import type { DebugView } from '../../views/view-options.js';
import { debugViews } from '../../views/view-options.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

export async function loadDebugView(compile: Compile) {
  const pipeline = await compile({ name: 'debug view', compute: beside(import.meta.url, 'debug-view.comp.glsl') });

  return (
    { plan, shape, values, view, width, height }: RenderContext,
    gBuffer: GBuffer,
    picture: FrameTexture,
  ): void => {
    const uses = { ...gBuffer, view, picture: use.write(picture) };
    const constants = { shown: debugViews.indexOf(shape.shading as DebugView) };
    const dispatch = { pipeline, threads: [width, height], constants } as const;
    plan.addPass(computePass({ name: 'debug view', ...dispatch, imports: import.meta.url, values, uses, keep: true }));
  };
}

export default (({ surroundings }) => ({
  constants: { backgroundAlpha: surroundings.background === 'transparent' ? 0 : 1 },
})) satisfies DispatchUpdate<ViewValues>;
