import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, type TaskId, use } from '../../../frame/plan/declarations.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { addImagePass, beside, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import type { LightUses } from '../lighting/lighting.js';

export type AddFog = Awaited<ReturnType<typeof loadFog>>;

/** Returns a function that declares volumetric fog: the in-scattered light of lamps and the sun, at half resolution. */
export async function loadFog(compile: Compile) {
  const pipeline = await compile({ name: 'volumetric fog', compute: beside(import.meta.url, 'fog.comp.glsl') });

  return (
    context: RenderContext,
    { gBufferDepth }: GBuffer,
    { lights, lightMasks, lampShadowAtlas, shadowMap, sunShadow }: LightUses,
    update?: { imports: string; after: readonly TaskId[] },
  ): ResourceUse | undefined => {
    if (!context.shape.hasFog) return undefined;
    const uses = { lights, lightMasks, gBufferDepth, lampShadowAtlas, shadowMap, sunShadow };
    return use.read(addImagePass(context, { pipeline, uses, imports: import.meta.url, spacing: 2, ...update }));
  };
}

export default (({ effects }) => ({ constants: effects.volumetricFog })) satisfies DispatchUpdate<ViewValues>;
