import { type PassContext, type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { TextureView } from '../../../gpu/resources.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { addImagePass, beside, COMPUTED, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import { skyViewsOf } from './sky-views.js';

/** In metres: about how far apart a window casts two directions' patches of light. */
const BLUR_RADIUS = 1.2;
/** Of the light in a room, once no window's beam is in view. */
const HALF_LIFE_SECONDS = 2;

/** Returns a function that adds the sky's occlusion to the screen-space one, if the view has maps of the sky. */
export async function loadSkyOcclusion(compile: Compile) {
  const load = (name: string, file: string) => compile({ name, compute: beside(import.meta.url, `${file}.comp.glsl`) });
  const [admit, occlude, blur] = await Promise.all([
    load('sky admitted', 'admitted'),
    load('sky occlusion', 'sky-occlusion'),
    load('sky occlusion blur', 'blur'),
  ]);

  return (
    context: RenderContext,
    { gBufferDepth, gBufferNormal }: GBuffer,
    skyMaps: ResourceUse | undefined,
    occlusion: ResourceUse | undefined,
  ): ResourceUse | undefined => {
    if (!skyMaps) return occlusion;
    const { plan, values, view, viewOf, blank } = context;
    const [width, height] = [Math.ceil(context.width / 4), Math.ceil(context.height / 4)];
    const result = plan.createTexture({ name: occlude.name, format: 'rgba16float', width, height, usage: COMPUTED });
    const admitted = plan.importBuffer(admit.name, (inputs) => viewOf(inputs).history.kept.buffer(admit.name, 4));
    const read = { view, gBufferDepth, gBufferNormal, skyMaps };
    const pass = { module: import.meta.url, values };
    plan.addPass({ ...pass, name: admit.name, params: admit, uses: { ...read, admitted: use.modify(admitted) } });
    const uses = { ...read, admitted: use.read(admitted), result: use.write(result) };
    plan.addPass({ ...pass, name: occlude.name, params: occlude, uses });

    const blurred = (source: ResourceUse, spacing: number, radius: number) => {
      const uses = { gBufferDepth, gBufferNormal, source, occlusion: occlusion ?? blank };
      const constants = { spacing, radius, hasOcclusion: occlusion ? 1 : 0 };
      return use.read(addImagePass(context, { pipeline: blur, uses, constants, spacing }));
    };
    return blurred(blurred(use.read(result), 4, BLUR_RADIUS), 2, BLUR_RADIUS / 3);
  };
}

/** Records either pass that reads the maps. */
export default function recordLookUps({
  commands,
  resources,
  upload,
  params,
  values,
}: PassContext<Pipeline, ViewValues>): void {
  const { matrices, centre, distance, texel } = skyViewsOf(values);
  const words = new Float32Array(matrices.length * 16);
  for (const [index, matrix] of matrices.entries()) words.set(matrix, index * 16);
  commands.setPipeline(params);
  commands.bind({ ...resources, skyViews: upload(words) });
  commands.setConstants({ centre, reach: distance });
  const result = (resources.result as TextureView | undefined)?.texture;
  if (result) commands.setConstants({ texelMetres: texel });
  else
    commands.setConstants({
      kept: values.hadSkyMaps && !values.isStill ? 2 ** (-values.elapsed / HALF_LIFE_SECONDS) : 0,
    });
  commands.dispatchThreads(result?.width ?? 1, result?.height ?? 1);
}
