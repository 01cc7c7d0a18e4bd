// Declares what a tick runs, once for all views: edits, then the hierarchy and systems, and the uploads of tables.

import type { PlanBuilder } from '../frame/app/plan-builder.js';
import type { ImportedBuffer, TaskId } from '../frame/plan/declarations.js';
import { use } from '../frame/plan/declarations.js';
import type { SceneInputs } from './gpu-scene.js';
import type { SystemShape } from './scene-ticker.js';
import { editJob, hierarchyJob, staleNodesJob } from './scene-ticker.js';
import { batchesFor, MAX_BATCHES } from './storage/columns.js';

export const jobUrl = (name: string) => new URL(`jobs/${name}.js`, import.meta.url).href;

export interface HasScene {
  scene: SceneInputs;
}

function addHierarchy<Inputs extends HasScene>(plan: PlanBuilder<Inputs>, edited: TaskId): TaskId {
  const params = plan.addValue(({ scene }) => scene.tick.hierarchy);
  const listed = plan.addJob({
    ...staleNodesJob,
    params,
    chunksIn: ({ scene }) => (scene.tick.hierarchy ? 1 : 0),
    after: [edited],
  });
  return plan.addJob({
    ...hierarchyJob,
    params,
    chunks: plan.workers,
    chunksIn: ({ scene }) => scene.tick.hierarchy?.chunks ?? 0,
    after: [listed],
  });
}

/** Returns the tasks after which the groups hold this tick's values. */
export function addSimulation<Inputs extends HasScene>(
  plan: PlanBuilder<Inputs>,
  systems: readonly SystemShape[],
): TaskId[] {
  const edited = plan.addJob({
    ...editJob,
    params: plan.addValue(({ scene }) => scene.tick.edits),
    chunksIn: ({ scene }) => (scene.tick.edits ? 1 : 0),
  });
  const lasts = [addHierarchy(plan, edited)];
  const transform = systems.length > 0 ? plan.addValue(({ scene }) => scene.placed[0].transform) : undefined;
  for (const [index, { name, module, follows }] of systems.entries()) {
    const task = plan.addJob({
      name,
      phase: 'update',
      module: jobUrl('system-job'),
      imports: module,
      params: plan.addValue(({ scene }) => scene.tick.systems[index]),
      values: systems[index + 1]?.follows ? undefined : transform,
      chunks: MAX_BATCHES,
      chunksIn: ({ scene }) => batchesFor(scene.tick.systems[index]?.count ?? 0),
      after: [follows ? (lasts.pop() as TaskId) : edited],
    });
    lasts.push(task);
  }
  return lasts;
}

/** Sends the cells of the table that have changed. */
export function addTableUpload<Inputs extends HasScene>(
  plan: PlanBuilder<Inputs>,
  name: 'materials' | 'poses',
  edited: TaskId,
): ImportedBuffer {
  const buffer = plan.importBuffer(name, ({ scene }) => scene[name].copy.buffer);
  plan.addPass({
    name: `upload ${name}`,
    phase: 'upload',
    queue: 'copy',
    module: jobUrl('upload-job'),
    params: plan.addValue(({ scene }) => scene[name].upload),
    chunksIn: ({ scene }) => (scene[name].upload ? 1 : 0),
    uses: { table: use.copyDest(buffer) },
    after: [edited],
  });
  return buffer;
}
