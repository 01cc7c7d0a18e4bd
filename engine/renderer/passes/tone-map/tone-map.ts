import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { computePass } from '../../../frame/plan/compute-pass.js';
import { type FrameTexture, type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { toneCurves } from '../../effects.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { beside, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

interface Layers {
  surfaces: GBuffer;
  color: ResourceUse;
  /** Of anti-aliasing/traits.glsl. */
  traits?: ResourceUse;
  bloom?: ResourceUse;
  rain?: ResourceUse;
}

export async function loadToneMap(compile: Compile) {
  const name = 'tone map';
  const pipeline = await compile({ name, compute: beside(import.meta.url, 'tone-map.comp.glsl') });

  return (
    { plan, view, values, width, height }: RenderContext,
    { surfaces: { gBufferNormal }, color, traits, bloom, rain }: Layers,
    picture: FrameTexture,
  ): void => {
    const uses = {
      view,
      gBufferNormal,
      color,
      traits: traits ?? color,
      bloom: bloom ?? color,
      rain: rain ?? color,
      picture: use.write(picture),
    };
    const constants = { rainShare: rain ? 1 : 0, hasTraits: traits ? 1 : 0 };
    const dispatch = { pipeline, threads: [width, height], constants } as const;
    plan.addPass(computePass({ name, ...dispatch, imports: import.meta.url, values, uses, keep: true }));
  };
}

/** Neutral's toe takes off a studio's reflections. Outdoors it would turn all shade dark and garish. */
const curveIndexOf = (curve: (typeof toneCurves)[number], hasDaylight: boolean) =>
  toneCurves.indexOf(curve !== 'auto' ? curve : hasDaylight ? 'soft' : 'neutral');

export default (({ effects, surroundings: { background, daylight } }) => ({
  constants: {
    background: typeof background === 'string' ? [0, 0, 0, background === 'transparent' ? 0 : 1] : [...background, 1],
    bloomShare: effects.bloom?.strength ?? 0,
    curve: effects.toneMap ? curveIndexOf(effects.toneMap.curve, daylight !== undefined) : 0,
    dither: effects.dither?.strength ?? 0,
  },
})) satisfies DispatchUpdate<ViewValues>;
