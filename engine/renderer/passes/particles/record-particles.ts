import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Constants } from '../../../gpu/command-encoder.js';
import type { BufferRange, TextureView } from '../../../gpu/resources.js';
import type { DrawSource } from '../../../resources/library.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';

/** Also in sort-key.glsl. */
export const GROUP_PARTICLES = 256;

export interface ParticleParams {
  step: 'quads' | 'order' | 'pixels' | 'draw';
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
  if (step === 'draw')
    commands.beginRendering({
      colors: [{ view: resources.layer as TextureView }],
      depth: resources.depth && { view: resources.depth as TextureView, readOnly: true },
    });
  commands.setPipeline(variantOf(source, meshPass, undefined, 0));
  commands.bind(resources);
  commands.setConstants(constants);
  if (step === 'draw') {
    commands.drawIndirect(resources.drawArguments as BufferRange);
    commands.endRendering();
  } else if (step === 'pixels') {
    const { width, height } = (resources.result as TextureView).texture;
    commands.dispatchThreads(width, height);
  } else {
    if (step === 'quads') commands.setConstants({ count, runCount, layers });
    else commands.setConstants({ groups: Math.ceil(count / GROUP_PARTICLES) });
    commands.dispatchThreads(count);
  }
}
