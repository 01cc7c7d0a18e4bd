import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Constants } from '../../../gpu/command-encoder.js';
import type { TextureView } from '../../../gpu/resources.js';
import type { DrawSource } from '../../../resources/library.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';
import recordQuads from './quads.js';

/** Also in sort-key.glsl. */
export const GROUP_PARTICLES = 256;

export interface ParticleParams {
  step: 'simulate' | 'quads' | 'sort' | 'pixels' | 'draw';
  meshPass: MeshPass;
  constants?: Constants;
}

export interface ParticleValues {
  source: DrawSource;
  count: number;
  runCount: number;
  /** The view's. */
  layers: number;
}

export default function recordParticles(context: PassContext<ParticleParams, ParticleValues>): void {
  const { commands, resources } = context;
  const { step, meshPass, constants = {} } = context.params;
  const { source, count, runCount, layers } = context.values;
  if (count === 0 && step !== 'pixels') return;
  const pipeline = variantOf(source, meshPass, undefined, 0);
  if (step === 'draw') {
    recordQuads({ commands, resources, params: { pipeline, constants } });
    return;
  }
  commands.setPipeline(pipeline);
  commands.bind(resources);
  commands.setConstants(constants);
  if (step === 'pixels') {
    const { width, height } = (resources.result as TextureView).texture;
    commands.dispatchThreads(width, height);
    return;
  }
  const groups = Math.ceil(count / GROUP_PARTICLES);
  commands.setConstants(
    { simulate: { count, runCount }, quads: { count, layers }, sort: { groups } }[step] as Constants,
  );
  commands.dispatchThreads(count);
}
