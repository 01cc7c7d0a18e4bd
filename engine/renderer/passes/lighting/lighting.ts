import type { FrameBufferRange, TaskId } from '../../../frame/plan/declarations.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { addImagePass, beside, COMPUTED, type Compile, type RenderContext, type Uses } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

/** A view's visible lights, and the task that chooses which of them cast shadows. */
export interface ViewLights {
  lights: ResourceUse;
  task: TaskId;
}

/** What glsl/shading.glsl needs, with `view`. */
export type LightUses = Uses & Record<'shadowMap' | 'sunShadow' | 'lampShadowAtlas' | 'environmentMap', ResourceUse>;

export interface Lit {
  /** Exposed linear colour, with occlusion in alpha. */
  lit: ResourceUse;
  /** The same without highlights, if the view has bounced light. */
  matte: ResourceUse;
}

/** Returns a function that declares deferred lighting. */
export async function loadLighting(compile: Compile) {
  const pipeline = await compile({ name: 'lighting', compute: beside(import.meta.url, 'lighting.comp.glsl') });

  return (
    context: RenderContext,
    gBuffer: GBuffer,
    lights: LightUses,
    lightsSeen: FrameBufferRange,
    occlusion: ResourceUse | undefined,
  ): Lit => {
    const { width, height } = context.shape.hasBouncedLight ? context : { width: 1, height: 1 };
    const matte = context.plan.createTexture({ name: 'matte', format: 'rg11b10float', width, height, usage: COMPUTED });
    const casters = { objects: context.meshUses.objects, pickMap: use.read(context.pickMap) };
    const uses = {
      ...gBuffer,
      ...lights,
      ...casters,
      occlusion: occlusion ?? context.blank,
      matte: use.write(matte),
      lightsSeen: use.modify(lightsSeen),
    };
    const constants = { hasOcclusion: occlusion ? 1 : 0, hasMatte: context.shape.hasBouncedLight ? 1 : 0 };
    return { lit: use.read(addImagePass(context, { pipeline, uses, constants })), matte: use.read(matte) };
  };
}
