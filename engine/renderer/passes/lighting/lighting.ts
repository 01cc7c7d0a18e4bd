import type { FrameBufferRange, TaskId } from '../../../frame/plan/declarations.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { addImagePass, beside, type Compile, type RenderContext, type Uses } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

/** The lights that reach into a view, and the task after which those with a shadow are known. */
export interface ViewLights {
  lights: ResourceUse;
  task: TaskId;
}

/** What glsl/shading.glsl needs, with `view`. */
export type LightUses = Uses & Record<'shadowMap' | 'sunShadow' | 'spotShadowAtlas' | 'environmentMap', ResourceUse>;

/** Returns what declares the lighting. That gives exposed linear colour, and the ambient occlusion in alpha. */
export async function loadLighting(compile: Compile) {
  const pipeline = await compile({ name: 'lighting', compute: beside(import.meta.url, 'lighting.comp.glsl') });

  return (
    context: RenderContext,
    gBuffer: GBuffer,
    lights: LightUses,
    lightsSeen: FrameBufferRange,
    occlusion: ResourceUse | undefined,
  ): ResourceUse => {
    const uses = { ...gBuffer, ...lights, occlusion: occlusion ?? context.blank, lightsSeen: use.modify(lightsSeen) };
    return use.read(addImagePass(context, { pipeline, uses, constants: { hasOcclusion: occlusion ? 1 : 0 } }));
  };
}
