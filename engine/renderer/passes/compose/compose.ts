import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { addImagePass, beside, type Compile, type RenderContext } from '../../render-context.js';
import type { SkyUses } from '../daylight/daylight.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import { sparesFaintOf } from '../reflections/reflections.js';

interface Layers {
  lit: ResourceUse;
  sky: SkyUses;
  reflections?: ResourceUse;
  airlight?: ResourceUse;
  occlusion?: ResourceUse;
}

export async function loadCompose(compile: Compile) {
  const pipeline = await compile({ name: 'compose', compute: beside(import.meta.url, 'compose.comp.glsl') });

  return (
    context: RenderContext,
    gBuffer: GBuffer,
    { lit, sky, reflections, airlight, occlusion }: Layers,
  ): ResourceUse => {
    const uses = {
      ...gBuffer,
      lit,
      ...sky,
      reflections: reflections ?? context.blank,
      occlusion: occlusion ?? context.blank,
      airlight: airlight ?? context.blank,
    };
    const { frame } = context;
    const constants = {
      reflectionSpacing: context.shape.reflectionSpacing,
      hasAirlight: airlight ? 1 : 0,
      hasSkyOcclusion: context.shape.hasSkyOcclusion ? 1 : 0,
    };
    return use.read(
      addImagePass(context, { pipeline, uses, constants, imports: import.meta.url, isTarget: frame.hasBlended }),
    );
  };
}

export default ((values) => ({
  constants: { roughestTraced: values.effects.reflections?.roughness ?? 0, sparesFaint: sparesFaintOf(values) },
})) satisfies DispatchUpdate<ViewValues>;
