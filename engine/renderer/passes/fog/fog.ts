import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { addImagePass, beside, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import type { LightUses } from '../lighting/lighting.js';

/** Returns what declares the light that the fog scatters from lamps to the eye, at half size. */
export async function loadFog(compile: Compile) {
  const pipeline = await compile({ name: 'volumetric fog', compute: beside(import.meta.url, 'fog.comp.glsl') });

  return (
    context: RenderContext,
    { gBufferDepth }: GBuffer,
    { lights, lightMasks, spotShadowAtlas }: LightUses,
  ): ResourceUse | undefined => {
    const { effects, environment, scene } = context;
    if (!effects.volumetricFog || environment.fog.density === 0 || scene.lightCount === 0) return undefined;
    const uses = { lights, lightMasks, gBufferDepth, spotShadowAtlas };
    const constants = effects.volumetricFog;
    return use.read(addImagePass(context, { pipeline, uses, constants, spacing: 2 }));
  };
}
