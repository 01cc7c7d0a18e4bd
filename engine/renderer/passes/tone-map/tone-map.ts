import { computePass } from '../../../frame/plan/compute-pass.js';
import { type FrameTexture, type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { toneCurves } from '../../effects.js';
import { beside, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

interface Layers {
  surfaces: GBuffer;
  color: ResourceUse;
  bloom?: ResourceUse;
  rain?: ResourceUse;
}

export async function loadToneMap(compile: Compile) {
  const name = 'tone map';
  const pipeline = await compile({ name, compute: beside(import.meta.url, 'tone-map.comp.glsl') });

  return (
    { frame, effects, environment: { background }, width, height }: RenderContext,
    { surfaces: { gBufferNormal }, color, bloom, rain }: Layers,
    picture: FrameTexture,
  ): void => {
    const uses = { gBufferNormal, color, bloom: bloom ?? color, rain: rain ?? color, picture: use.write(picture) };
    const constants = {
      background: typeof background === 'string' ? [0, 0, 0, background === 'transparent' ? 0 : 1] : [...background, 1],
      bloomShare: effects.bloom?.strength ?? 0,
      rainShare: rain ? 1 : 0,
      curve: effects.toneMap ? toneCurves.indexOf(effects.toneMap.curve) : -1,
      dither: effects.dither?.strength ?? 0,
    };
    frame.addPass(computePass({ name, pipeline, threads: [width, height], constants, uses, keep: true }));
  };
}
