import { computePass, type DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { importHistoryPair } from '../../history-pair.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { addImagePass, beside, COMPUTED, type Compile, type RenderContext, type Uses } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import type { LightUses, Lit } from '../lighting/lighting.js';

const HISTORY_FRAMES = 12;

/** Returns a function that declares one diffuse bounce of the lit picture. It gives that picture with the bounce added. */
export async function loadBouncedLight(compile: Compile) {
  const [shrink, enclosed, trace, blur, accumulate, apply] = await Promise.all(
    ['sources', 'enclosed', 'trace', 'blur', 'accumulate', 'apply'].map((step) =>
      compile({ name: `bounce ${step}`, compute: beside(import.meta.url, `${step}.comp.glsl`) }),
    ),
  );

  /** Only the sky's occlusion can tell what is enclosed. */
  function addEnclosedLight({ plan, shape, view, blank }: RenderContext, uses: Uses): ResourceUse {
    if (!shape.hasSkyOcclusion) return blank;
    const { name } = enclosed;
    const result = plan.createTexture({ name, format: 'rgba16float', width: 1, height: 1, usage: COMPUTED });
    plan.addPass(
      computePass({ name, pipeline: enclosed, threads: [1], uses: { ...uses, view, result: use.write(result) } }),
    );
    return use.read(result);
  }

  function addAccumulation(context: RenderContext, gBufferDepth: ResourceUse, source: ResourceUse): ResourceUse {
    const { plan, shape, viewOf, view } = context;
    if (!shape.hasAntiAliasing) return source;
    const [result, history] = importHistoryPair(context, 'bounced light', 'rgba16float', 4);
    const [traits, previousTraits] = importHistoryPair(context, 'bounce traits', 'rg32float', 4);
    const values = plan.addValue((inputs) => {
      const { age, isStill } = viewOf(inputs).values;
      // A still averages its frames anyway.
      return { constants: { mostFrames: isStill || age === 0 ? 1 : HISTORY_FRAMES } };
    });
    const past = { history: use.read(history), previousTraits: use.read(previousTraits) };
    const uses = { view, gBufferDepth, source, ...past, traits: use.write(traits), result: use.write(result) };
    plan.addPass(
      computePass({
        name: accumulate.name,
        pipeline: accumulate,
        threads: [result.width, result.height],
        values,
        uses,
      }),
    );
    return use.read(result);
  }

  return (
    context: RenderContext,
    gBuffer: GBuffer,
    { environmentMap }: LightUses,
    { lit, matte }: Lit,
  ): ResourceUse => {
    if (!context.shape.hasBouncedLight) return lit;
    const { gBufferDepth, gBufferNormal } = gBuffer;
    const add = (pass: Parameters<typeof addImagePass>[1]) => use.read(addImagePass(context, pass));
    const shrunk = (source: ResourceUse, spacing: number) =>
      add({
        pipeline: shrink,
        uses: { gBufferDepth, source },
        constants: { isPicture: source === matte ? 1 : 0 },
        spacing,
      });
    const blurred = (source: ResourceUse, spacing: number) =>
      add({ pipeline: blur, uses: { gBufferDepth, gBufferNormal, source }, constants: { spacing }, spacing: 4 });

    const nearSources = shrunk(matte, 4);
    const middleSources = shrunk(nearSources, 16);
    const sources = { nearSources, middleSources, farSources: shrunk(middleSources, 64) };
    const enclosedLight = addEnclosedLight(context, { gBufferDepth, lit, nearSources });
    const uses = { gBufferDepth, gBufferNormal, environmentMap, lit, enclosedLight, ...sources };
    const traced = add({ pipeline: trace, uses, imports: import.meta.url, spacing: 2 });
    const bounced = blurred(addAccumulation(context, gBufferDepth, blurred(traced, 2)), 4);
    return add({ pipeline: apply, uses: { ...gBuffer, environmentMap, lit, bounced } });
  };
}

export default (({ effects }) => ({ constants: effects.bouncedLight })) satisfies DispatchUpdate<ViewValues>;
