import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { computePass } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { VERSION_PERIOD } from '../../../resources/materials/material-layout.js';
import { importHistoryPair } from '../../history-pair.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { beside, type Compile, type RenderContext } from '../../render-context.js';
import type { Blended } from '../forward/forward.js';
import type { DrawnView } from '../g-buffer/g-buffer.js';

export async function loadAntiAliasing(compile: Compile) {
  const name = 'anti-aliasing';
  const pipeline = await compile({ name, compute: beside(import.meta.url, 'anti-aliasing.comp.glsl') });

  return (
    context: RenderContext,
    { surfaces: { gBufferDepth, gBufferNormal }, motion }: DrawnView,
    blended: Blended | undefined,
    color: ResourceUse,
  ): Pick<Blended, 'color' | 'traits'> | undefined => {
    const { plan, shape, values, view, meshUses, pickMap, blank, width, height } = context;
    if (!shape.hasAntiAliasing) return undefined;
    const [result, history] = importHistoryPair(context, 'history', 'rgba16float');
    const [newTraits, previousTraits] = importHistoryPair(context, 'traits', 'rgba16float');
    const uses = {
      view,
      gBufferDepth,
      gBufferNormal,
      motion,
      traits: blended?.traits ?? blank,
      behind: blended?.behind ?? blank,
      drift: blended?.drift ?? blank,
      objects: meshUses.objects,
      materials: meshUses.materials,
      pickMap: use.read(pickMap),
      color,
      history: use.read(history),
      previousTraits: use.read(previousTraits),
      newTraits: use.write(newTraits),
      result: use.write(result),
    };
    const dispatch = { pipeline, threads: [width, height], constants: { hasBlended: blended ? 1 : 0 } } as const;
    plan.addPass(computePass({ name, ...dispatch, imports: import.meta.url, values, uses }));
    return { color: use.read(result), traits: use.read(newTraits) };
  };
}

export default (({ age, effects, pose, isStill, version, framesWithUpdates }) => ({
  constants: {
    // A still drops the frame that its automatic exposure first meters.
    taaBlendFactor: 1 / Math.min(isStill && pose.isAutoExposed ? age || 1 : age + 1, effects.antiAliasing?.frames ?? 1),
    isStill: isStill ? 1 : 0,
    version: version % VERSION_PERIOD,
    framesWithUpdates,
  },
})) satisfies DispatchUpdate<ViewValues>;
