import { merge } from '../../../common/merge.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { addImagePass, beside, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

interface Layers {
  lit: ResourceUse;
  environmentMap: ResourceUse;
  reflections?: ResourceUse;
  airlight?: ResourceUse;
}

export async function loadCompose(compile: Compile) {
  const pipeline = await compile({ name: 'compose', compute: beside(import.meta.url, 'compose.comp.glsl') });

  return (
    context: RenderContext,
    gBuffer: GBuffer,
    { lit, environmentMap, reflections, airlight }: Layers,
  ): ResourceUse => {
    const uses = merge(gBuffer, {
      lit,
      environmentMap,
      reflections: reflections ?? context.blank,
      airlight: airlight ?? context.blank,
    });
    const { spacing = 0, roughness = 0 } = context.effects.reflections ?? {};
    const constants = { reflectionSpacing: spacing, roughestTraced: roughness, hasAirlight: airlight ? 1 : 0 };
    return use.read(
      addImagePass(context, { pipeline, uses, constants, isTarget: context.scene.library.hasBlendedMaterials }),
    );
  };
}
