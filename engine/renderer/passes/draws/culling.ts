import type { JobDeclaration, TaskId } from '../../../frame/plan/declarations.js';
import type { FrameInputs } from '../../frame-shape.js';
import type { CullJobParams } from '../../jobs/cull-job.js';
import type { RenderContext } from '../../render-context.js';
import { beside } from '../../render-context.js';

const CULL_JOB = beside(import.meta.url, '../../jobs/cull-job.js');

/** Adds jobs that fill one of the view's lists. Characters are posed after all of them. */
export function addCullJobs(
  { plan, values, posing }: RenderContext,
  job: Omit<JobDeclaration<FrameInputs>, 'phase'>,
): TaskId {
  const task = plan.addJob({ ...job, phase: 'cull', values });
  if (posing !== undefined) plan.addDependency(posing, task);
  return task;
}

/** The jobs that fill one of the lists that a view has once. The first pass to ask adds them. */
export function addCulling(context: RenderContext, name: string, params: CullJobParams): TaskId {
  const { frame, scene, sharedTasks: tasks } = context;
  const task =
    tasks[params.list] ??
    addCullJobs(context, { name, module: CULL_JOB, params, chunks: frame.partitions, after: [scene.objectsReady] });
  tasks[params.list] = task;
  return task;
}
