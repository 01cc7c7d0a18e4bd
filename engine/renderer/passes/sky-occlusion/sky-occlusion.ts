import { type PassContext, type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { TextureView } from '../../../gpu/resources.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { addImagePass, beside, COMPUTED, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import { skyViewsOf } from './sky-views.js';

/** In metres: about how far apart a window casts two directions' patches of light. */
const BLUR_RADIUS = 1.2;

/** Returns a function that adds the sky's occlusion to the screen-space one, if the view has maps of the sky. */
export async function loadSkyOcclusion(compile: Compile) {
  const name = 'sky occlusion';
  const [pipeline, blur] = await Promise.all([
    compile({ name, compute: beside(import.meta.url, 'sky-occlusion.comp.glsl') }),
    compile({ name: `${name} blur`, compute: beside(import.meta.url, 'blur.comp.glsl') }),
  ]);

  return (
    context: RenderContext,
    { gBufferDepth, gBufferNormal }: GBuffer,
    skyMaps: ResourceUse | undefined,
    occlusion: ResourceUse | undefined,
  ): ResourceUse | undefined => {
    if (!skyMaps) return occlusion;
    const { plan, values, view, blank } = context;
    const [width, height] = [Math.ceil(context.width / 4), Math.ceil(context.height / 4)];
    const result = plan.createTexture({ name, format: 'rgba16float', width, height, usage: COMPUTED });
    const uses = { view, gBufferDepth, gBufferNormal, skyMaps, result: use.write(result) };
    plan.addPass({ name, module: import.meta.url, params: pipeline, values, uses });

    const blurred = (source: ResourceUse, spacing: number, radius: number) => {
      const uses = { gBufferDepth, gBufferNormal, source, occlusion: occlusion ?? blank };
      const constants = { spacing, radius, hasOcclusion: occlusion ? 1 : 0 };
      return use.read(addImagePass(context, { pipeline: blur, uses, constants, spacing }));
    };
    return blurred(blurred(use.read(result), 4, BLUR_RADIUS), 2, BLUR_RADIUS / 3);
  };
}

export default function recordSkyOcclusion({
  commands,
  resources,
  upload,
  params,
  values,
}: PassContext<Pipeline, ViewValues>): void {
  const { matrices, distance, texel } = skyViewsOf(values);
  const words = new Float32Array(matrices.length * 16);
  for (const [index, matrix] of matrices.entries()) words.set(matrix, index * 16);
  const { width, height } = (resources.result as TextureView).texture;
  commands.setPipeline(params);
  commands.bind({ ...resources, skyViews: upload(words) });
  commands.setConstants({ reach: distance, texelMetres: texel });
  commands.dispatchThreads(width, height);
}
