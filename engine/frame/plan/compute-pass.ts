import type { Constants } from '../../gpu/command-encoder.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import type { PassContext, PassDeclaration } from './declarations.js';

export interface Dispatch {
  pipeline: Pipeline;
  /** Threads along x, y and z. */
  threads: readonly [number, number?, number?];
  constants?: Constants;
}

/** What differs from frame to frame. It is the pass's `values`, unless the pass `imports` a DispatchUpdate. */
export type DispatchChanges = Partial<Omit<Dispatch, 'pipeline'>>;

/** Computes the changes from the pass's `values`, on the worker. */
export type DispatchUpdate<Values> = (values: Values) => DispatchChanges;

export const DISPATCH_MODULE = import.meta.url;

/** Declares a pass that is one dispatch. Its shader's resources are bound to the `uses` of the same names. */
export function computePass({
  pipeline,
  threads,
  constants,
  ...pass
}: Dispatch & Omit<PassDeclaration, 'module' | 'params' | 'chunks'>): PassDeclaration {
  return { ...pass, module: DISPATCH_MODULE, params: { pipeline, threads, constants } satisfies Dispatch };
}

type DispatchContext = Pick<PassContext<Dispatch>, 'commands' | 'resources' | 'params' | 'values' | 'imported'>;

/** For the workers. */
export default function recordDispatch({ commands, resources, params, values, imported }: DispatchContext): void {
  const update = (imported ? imported(values) : values) as DispatchChanges | undefined;
  commands.setPipeline(params.pipeline);
  commands.bind(resources);
  if (params.constants) commands.setConstants(params.constants);
  if (update?.constants) commands.setConstants(update.constants);
  commands.dispatchThreads(...(update?.threads ?? params.threads));
}
