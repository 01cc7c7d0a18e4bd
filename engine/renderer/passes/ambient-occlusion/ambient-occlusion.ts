import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import type { ResourceUse } from '../../../frame/plan/declarations.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { cameraOf } from '../../jobs/view-values.js';
import { beside, type Compile, type RenderContext } from '../../render-context.js';
import { addTrace } from '../../stills/shared-traces.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

/** Two metres for a camera that sees from 0.1 to 1000. */
const RADIUS_BY_SCALE = 0.2;

export async function loadAmbientOcclusion(compile: Compile) {
  const compute = beside(import.meta.url, 'ambient-occlusion.comp.glsl');
  const pipeline = await compile({ name: 'ambient occlusion', compute });

  return (context: RenderContext, { gBufferDepth, gBufferNormal }: GBuffer): ResourceUse | undefined => {
    if (!context.shape.hasAmbientOcclusion) return undefined;
    const uses = { gBufferDepth, gBufferNormal };
    return addTrace(context, { pipeline, uses, imports: import.meta.url, spacing: 2 });
  };
}

export default ((values) => {
  const { radius = 0, samples = 0 } = values.effects.ambientOcclusion ?? {};
  return { constants: { radius: radius || RADIUS_BY_SCALE * cameraOf(values).scale, samples } };
}) satisfies DispatchUpdate<ViewValues>;
