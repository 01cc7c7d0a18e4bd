import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { addImagePass, beside, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import type { LightUses, Lit } from '../lighting/lighting.js';

/** Returns a function that declares one diffuse bounce of the lit picture. It gives that picture with the bounce added. */
export async function loadBouncedLight(compile: Compile) {
  const [shrink, trace, blur, apply] = await Promise.all(
    ['sources', 'trace', 'blur', 'apply'].map((step) =>
      compile({ name: `bounce ${step}`, compute: beside(import.meta.url, `${step}.comp.glsl`) }),
    ),
  );

  return (
    context: RenderContext,
    gBuffer: GBuffer,
    { environmentMap }: LightUses,
    { lit, matte }: Lit,
  ): ResourceUse => {
    if (!context.shape.hasBouncedLight) return lit;
    const { gBufferDepth, gBufferNormal } = gBuffer;
    const add = (pass: Parameters<typeof addImagePass>[1]) => use.read(addImagePass(context, pass));
    const imports = import.meta.url;
    const shrunk = (source: ResourceUse, spacing: number) =>
      add({
        pipeline: shrink,
        uses: { gBufferDepth, source },
        constants: { isPicture: source === matte ? 1 : 0 },
        spacing,
      });
    const nearSources = shrunk(matte, 4);
    const middleSources = shrunk(nearSources, 16);
    const sources = { nearSources, middleSources, farSources: shrunk(middleSources, 64) };
    const traced = add({
      pipeline: trace,
      uses: { gBufferDepth, gBufferNormal, environmentMap, ...sources },
      imports,
      spacing: 2,
    });
    const blurred = (source: ResourceUse, spacing: number) =>
      add({ pipeline: blur, uses: { gBufferDepth, gBufferNormal, source }, constants: { spacing }, spacing: 4 });
    const bounced = blurred(blurred(traced, 2), 4);
    return add({ pipeline: apply, uses: { ...gBuffer, environmentMap, lit, bounced } });
  };
}

export default (({ effects }) => ({ constants: effects.bouncedLight })) satisfies DispatchUpdate<ViewValues>;
