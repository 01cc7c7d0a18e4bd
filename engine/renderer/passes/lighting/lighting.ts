import type { FrameBufferRange, TaskId } from '../../../frame/plan/declarations.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { addImagePass, beside, type Compile, type RenderContext, type Uses } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

/** A view's visible lights, and the task that chooses which of them cast shadows. */
export interface ViewLights {
  lights: ResourceUse;
  task: TaskId;
}

/** What glsl/shading.glsl needs, with `view`. */
export type LightUses = Uses & Record<'shadowMap' | 'sunShadow' | 'lampShadowAtlas' | 'environmentMap', ResourceUse>;

/** Returns a function that declares deferred lighting. The output is exposed linear colour, with occlusion in alpha. */
export async function loadLighting(compile: Compile) {
  const pipeline = await compile({ name: 'lighting', compute: beside(import.meta.url, 'lighting.comp.glsl') });

  return (
    context: RenderContext,
    gBuffer: GBuffer,
    lights: LightUses,
    lightsSeen: FrameBufferRange,
    occlusion: ResourceUse | undefined,
  ): ResourceUse => {
    const casters = { objects: context.meshUses.objects, pickMap: use.read(context.pickMap) };
    const uses = {
      ...gBuffer,
      ...lights,
      ...casters,
      occlusion: occlusion ?? context.blank,
      lightsSeen: use.modify(lightsSeen),
    };
    return use.read(addImagePass(context, { pipeline, uses, constants: { hasOcclusion: occlusion ? 1 : 0 } }));
  };
}
