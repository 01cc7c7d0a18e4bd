import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { addImagePass, beside, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

/** Two metres for a camera that sees from 0.1 to 1000. */
const RADIUS_BY_SCALE = 0.2;

export async function loadAmbientOcclusion(compile: Compile) {
  const compute = beside(import.meta.url, 'ambient-occlusion.comp.glsl');
  const pipeline = await compile({ name: 'ambient occlusion', compute });

  return (context: RenderContext, { gBufferDepth, gBufferNormal }: GBuffer): ResourceUse | undefined => {
    if (!context.effects.ambientOcclusion) return undefined;
    const { samples } = context.effects.ambientOcclusion;
    const radius = context.effects.ambientOcclusion.radius || RADIUS_BY_SCALE * context.camera.scale;
    const uses = { gBufferDepth, gBufferNormal };
    return use.read(addImagePass(context, { pipeline, uses, constants: { radius, samples }, spacing: 2 }));
  };
}
