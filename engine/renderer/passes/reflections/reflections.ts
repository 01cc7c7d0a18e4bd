import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { addImagePass, beside, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

/** Returns a function that declares screen-space reflections. The result is noisy until it is composed. */
export async function loadReflections(compile: Compile) {
  const pipeline = await compile({ name: 'reflections', compute: beside(import.meta.url, 'reflections.comp.glsl') });

  return (
    context: RenderContext,
    { gBufferDepth, gBufferNormal }: GBuffer,
    lit: ResourceUse,
  ): ResourceUse | undefined => {
    const spacing = context.shape.reflectionSpacing;
    if (spacing === 0) return undefined;
    const uses = { gBufferDepth, gBufferNormal, lit };
    return use.read(addImagePass(context, { pipeline, uses, imports: import.meta.url, spacing }));
  };
}

/** A still of this many samples takes fewer rays and taps for the surfaces of faint.glsl. */
const SAMPLES_TO_SPARE = 16;

export const sparesFaintOf = ({ isStill, effects }: ViewValues): number =>
  isStill && (effects.antiAliasing?.frames ?? 1) >= SAMPLES_TO_SPARE ? 1 : 0;

export default ((values) => ({
  constants: { ...values.effects.reflections, sparesFaint: sparesFaintOf(values) },
})) satisfies DispatchUpdate<ViewValues>;
