import type { Constants } from '../../gpu/command-encoder.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import type { PassContext, PassDeclaration } from './declarations.js';

const MODULE = import.meta.url;

export interface Dispatch {
  pipeline: Pipeline;
  /** Threads along x, y and z. */
  threads: readonly [number, number?, number?];
  constants?: Constants;
}

/** Declares a pass that is one dispatch. Its shader's resources are bound to the `uses` of the same names. */
export function computePass(
  pass: Dispatch & Omit<PassDeclaration, 'module' | 'imports' | 'params' | 'chunks'>,
): PassDeclaration {
  const { name, phase, queue, uses, alsoUses, after, keep, essential, pipeline, threads, constants } = pass;
  return {
    name,
    phase,
    queue,
    uses,
    alsoUses,
    after,
    keep,
    essential,
    module: MODULE,
    params: { pipeline, threads, constants },
  };
}

export default function recordDispatch({ commands, resources, params }: PassContext<Dispatch>): void {
  commands.setPipeline(params.pipeline);
  commands.bind(resources);
  if (params.constants) commands.setConstants(params.constants);
  commands.dispatchThreads(...params.threads);
}
