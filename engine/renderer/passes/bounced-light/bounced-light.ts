import { computePass, type DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { importHistoryPair } from '../../history-pair.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { addImagePass, beside, type Compile, type RenderContext, type Uses } from '../../render-context.js';
import { addTrace, addTraceStep } from '../../stills/shared-traces.js';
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
  function addEnclosedLight(context: RenderContext, uses: Uses): ResourceUse {
    const { shape, blank, width, height } = context;
    if (!shape.hasSkyOcclusion) return blank;
    return addTraceStep(context, { pipeline: enclosed, uses, spacing: Math.max(width, height) });
  }

  function addAccumulation(context: RenderContext, gBufferDepth: ResourceUse, source: ResourceUse): ResourceUse {
    const { plan, shape, viewOf, view } = context;
    // A still averages its samples anyway.
    if (!shape.hasAntiAliasing || shape.isStill) return source;
    const [result, history] = importHistoryPair(context, 'bounced light', 'rgba16float', 4);
    const [traits, previousTraits] = importHistoryPair(context, 'bounce traits', 'rg32float', 4);
    const values = plan.addValue((inputs) => ({
      constants: { mostFrames: viewOf(inputs).values.age === 0 ? 1 : HISTORY_FRAMES },
    }));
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
    const shrunk = (source: ResourceUse, spacing: number) =>
      addTraceStep(context, {
        pipeline: shrink,
        uses: { gBufferDepth, source },
        constants: { isPicture: source === matte ? 1 : 0 },
        spacing,
      });
    const blurOf = (source: ResourceUse, spacing: number) => ({
      pipeline: blur,
      uses: { gBufferDepth, gBufferNormal, source },
      constants: { spacing },
      spacing: 4,
    });

    const nearSources = shrunk(matte, 4);
    const middleSources = shrunk(nearSources, 16);
    const sources = { nearSources, middleSources, farSources: shrunk(middleSources, 64) };
    const enclosedLight = addEnclosedLight(context, { gBufferDepth, lit, nearSources });
    const uses = { gBufferDepth, gBufferNormal, environmentMap, lit, enclosedLight, ...sources };
    const traced = addTraceStep(context, { pipeline: trace, uses, imports: import.meta.url, spacing: 2 });
    const steady = addAccumulation(context, gBufferDepth, addTraceStep(context, blurOf(traced, 2)));
    const bounced = addTrace(context, blurOf(steady, 4));
    return use.read(addImagePass(context, { pipeline: apply, uses: { ...gBuffer, environmentMap, lit, bounced } }));
  };
}

export default (({ effects }) => ({ constants: effects.bouncedLight })) satisfies DispatchUpdate<ViewValues>;
