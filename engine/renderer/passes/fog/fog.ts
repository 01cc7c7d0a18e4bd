import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, type TaskId, use } from '../../../frame/plan/declarations.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { addImagePass, beside, COMPUTED, type Compile, type RenderContext, type Uses } from '../../render-context.js';
import { definePixelPass } from '../draws/mesh-pass.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import type { LightUses } from '../lighting/lighting.js';
import type { LowFogParams } from './record-low.js';

const NAME = 'volumetric fog';
const RECORD_LOW = beside(import.meta.url, 'record-low.js');
const SPACING = 2;

/** The same light with one thread a texel, for the low quality. */
export const lowFog = definePixelPass(NAME, beside(import.meta.url, 'low-fog.comp.glsl'));

function addLowFog(
  context: RenderContext,
  { uses, ...update }: { uses: Uses; imports: string; after?: readonly TaskId[] },
) {
  const { plan, values, view } = context;
  const [width, height] = [context.width, context.height].map((pixels) => Math.ceil(pixels / SPACING));
  const result = plan.createTexture({ name: NAME, format: 'rgba16float', width, height, usage: COMPUTED });
  const params: LowFogParams = { meshPass: lowFog, threads: [width, height] };
  plan.addPass({
    name: NAME,
    module: RECORD_LOW,
    params,
    values,
    ...update,
    uses: { ...uses, view, result: use.write(result) },
  });
  return result;
}

export type AddFog = Awaited<ReturnType<typeof loadFog>>;

/** Returns a function that declares volumetric fog: the in-scattered light of lamps and the sun, at half resolution. */
export async function loadFog(compile: Compile) {
  const pipeline = await compile({ name: NAME, compute: beside(import.meta.url, 'fog.comp.glsl') });

  return (
    context: RenderContext,
    { gBufferDepth }: GBuffer,
    { lights, lightMasks, lampShadowAtlas, shadowMap, sunShadow }: LightUses,
    update?: { imports: string; after: readonly TaskId[] },
  ): ResourceUse | undefined => {
    if (!context.shape.hasFog) return undefined;
    const uses = { lights, lightMasks, gBufferDepth, lampShadowAtlas, shadowMap, sunShadow };
    const pass = { uses, imports: import.meta.url, ...update };
    if (context.shape.quality === 'low') return use.read(addLowFog(context, pass));
    return use.read(addImagePass(context, { pipeline, spacing: SPACING, ...pass }));
  };
}

export default (({ effects }) => ({ constants: effects.volumetricFog })) satisfies DispatchUpdate<ViewValues>;
