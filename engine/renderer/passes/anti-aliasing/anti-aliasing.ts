import { computePass } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { beside, COMPUTED, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

/** Frames take turns with the two textures of each. */
const HISTORY = { names: ['history 0', 'history 1'], format: 'rgba16float' } as const;
const SPEEDS = { names: ['speeds 0', 'speeds 1'], format: 'r16float' } as const;

export async function loadAntiAliasing(compile: Compile) {
  const name = 'anti-aliasing';
  const pipeline = await compile({ name, compute: beside(import.meta.url, 'anti-aliasing.comp.glsl') });

  return (
    { frame, effects, temporal, camera, view, width, height }: RenderContext,
    { gBufferDepth }: GBuffer,
    motion: ResourceUse,
    color: ResourceUse,
  ): ResourceUse | undefined => {
    if (!effects.antiAliasing) return undefined;
    const { age, kept, previousCamera, isStill } = temporal;
    const keptAt = (turn: number, { names, format }: typeof HISTORY | typeof SPEEDS) =>
      kept.texture({ name: names[turn % 2], format, width, height, usage: COMPUTED });
    const result = keptAt(age, HISTORY);
    const constants = {
      taaBlendFactor: 1 / Math.min(age + 1, effects.antiAliasing.frames),
      exposureChange: 2 ** (previousCamera.ev100 - camera.ev100),
      isStill: isStill ? 1 : 0,
    };
    const uses = {
      view,
      gBufferDepth,
      motion,
      color,
      history: age === 0 ? color : use.read(keptAt(age - 1, HISTORY)),
      previousSpeeds: age === 0 ? motion : use.read(keptAt(age - 1, SPEEDS)),
      speeds: use.write(keptAt(age, SPEEDS)),
      result: use.write(result),
    };
    frame.addPass(computePass({ name, pipeline, threads: [width, height], constants, uses }));
    return use.read(result);
  };
}
