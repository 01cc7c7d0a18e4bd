import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { computePass } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { VERSION_PERIOD } from '../../../resources/materials/materials.js';
import type { FrameInputs } from '../../frame-shape.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { beside, COMPUTED, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

/** Each is a ping-pong pair of textures. */
const HISTORY = { names: ['history 0', 'history 1'], format: 'rgba16float' } as const;
const SPEEDS = { names: ['speeds 0', 'speeds 1'], format: 'r16float' } as const;

export async function loadAntiAliasing(compile: Compile) {
  const name = 'anti-aliasing';
  const pipeline = await compile({ name, compute: beside(import.meta.url, 'anti-aliasing.comp.glsl') });

  return (
    { plan, shape, viewOf, values, view, meshUses, pickMap, width, height }: RenderContext,
    { gBufferDepth }: GBuffer,
    motion: ResourceUse,
    color: ResourceUse,
  ): ResourceUse | undefined => {
    if (!shape.hasAntiAliasing) return undefined;
    const pairOf = ({ names, format }: typeof HISTORY | typeof SPEEDS) => {
      const descs = names.map((each) => ({
        name: each,
        format,
        width,
        height,
        usage: COMPUTED,
        graphicsQueueOnly: true,
      }));
      const keptAt = (inputs: FrameInputs, framesAgo: number) => {
        const { history, values } = viewOf(inputs);
        return values.age < framesAgo ? inputs.blank : history.kept.texture(descs[(values.age - framesAgo) % 2]);
      };
      return [0, 1].map((framesAgo) => plan.importTexture(descs[framesAgo], (inputs) => keptAt(inputs, framesAgo)));
    };
    const [[result, history], [speeds, previousSpeeds]] = [pairOf(HISTORY), pairOf(SPEEDS)];
    const uses = {
      view,
      gBufferDepth,
      motion,
      objects: meshUses.objects,
      materials: meshUses.materials,
      pickMap: use.read(pickMap),
      color,
      history: use.read(history),
      previousSpeeds: use.read(previousSpeeds),
      speeds: use.write(speeds),
      result: use.write(result),
    };
    plan.addPass(computePass({ name, pipeline, threads: [width, height], imports: import.meta.url, values, uses }));
    return use.read(result);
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
