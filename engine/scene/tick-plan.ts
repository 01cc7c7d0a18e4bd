// Declares what a tick runs, once for all views: edits, then the hierarchy and systems, and the uploads of tables.

import type { FrozenWork } from '../frame/app/pending-frame.js';
import { PlanBuilder } from '../frame/app/plan-builder.js';
import type { ImportedBuffer, JobDeclaration, TaskId } from '../frame/plan/declarations.js';
import { use } from '../frame/plan/declarations.js';
import type { SceneInputs } from './gpu-scene.js';
import { MAX_SIGHT_JOBS } from './jobs/sights.js';
import type { SceneTick, SystemShape } from './scene-ticker.js';
import { batchesFor, MAX_BATCHES } from './storage/columns.js';

export const jobUrl = (name: string) => new URL(`jobs/${name}.js`, import.meta.url).href;

export interface HasScene {
  scene: SceneInputs;
}

interface HasTick {
  scene: Pick<SceneInputs, 'tick' | 'placed'>;
}

/** The edits have left the staging copies and the clock has moved on, so these jobs run even in a failed frame. */
const tickJob = (name: string, file: string) => ({ name, phase: 'update', module: jobUrl(file), essential: true });

function addHierarchy<Inputs extends HasTick>(
  plan: PlanBuilder<Inputs>,
  edited: TaskId,
  animateJob: JobDeclaration,
): TaskId {
  const animated = plan.addJob({
    ...animateJob,
    params: plan.addValue(({ scene }) => scene.tick.animatedNodes),
    chunks: plan.workers,
    chunksIn: ({ scene }) => scene.tick.animatedNodes?.chunks ?? 0,
    after: [edited],
  });
  const params = plan.addValue(({ scene }) => scene.tick.hierarchy);
  const listed = plan.addJob({
    ...tickJob('list stale nodes', 'stale-nodes-job'),
    params,
    chunksIn: ({ scene }) => (scene.tick.hierarchy ? 1 : 0),
    after: [edited],
  });
  return plan.addJob({
    ...tickJob('hierarchy', 'hierarchy-job'),
    params,
    chunks: plan.workers,
    chunksIn: ({ scene }) => scene.tick.hierarchy?.chunks ?? 0,
    after: [listed, animated],
  });
}

/** Returns the tasks after which any system may run, and after which one that sees a group may. */
function addSights<Inputs extends HasTick>(plan: PlanBuilder<Inputs>, hasSights: boolean, edited: TaskId) {
  if (!hasSights) return { copied: edited, sorted: edited };
  const params = plan.addValue(({ scene }) =>
    scene.tick.systems.flatMap((system) => system?.sights.map(([, sight]) => sight) ?? []),
  );
  const chunks = Math.min(plan.workers, MAX_SIGHT_JOBS);
  const add = (name: string, file: string, after: TaskId) =>
    plan.addJob({ ...tickJob(name, file), params, chunks, after: [after] });
  const copied = add('copy seen groups', 'copy-sights-job', edited);
  return { copied, sorted: add('sort grids', 'sort-grids-job', copied) };
}

/** Returns the tasks after which the groups hold this tick's values. */
export function addSimulation<Inputs extends HasTick>(
  plan: PlanBuilder<Inputs>,
  systems: readonly SystemShape[],
  animateJob: JobDeclaration,
): TaskId[] {
  const edited = plan.addJob({
    ...tickJob('apply edits', 'edit-job'),
    params: plan.addValue(({ scene }) => scene.tick.edits),
    chunksIn: ({ scene }) => (scene.tick.edits ? 1 : 0),
  });
  const { copied, sorted } = addSights(
    plan,
    systems.some(({ sees }) => sees),
    edited,
  );
  const lasts = [addHierarchy(plan, edited, animateJob)];
  const transform = systems.length > 0 ? plan.addValue(({ scene }) => scene.placed[0]?.transform) : undefined;
  for (const [index, { name, module, follows, sees }] of systems.entries()) {
    const task = plan.addJob({
      ...tickJob(name, 'system-job'),
      imports: module,
      params: plan.addValue(({ scene }) => scene.tick.systems[index]),
      values: systems[index + 1]?.follows ? undefined : transform,
      chunks: MAX_BATCHES,
      chunksIn: ({ scene }) => batchesFor(scene.tick.systems[index]?.count ?? 0),
      after: [follows ? (lasts.pop() as TaskId) : copied, ...(sees ? [sorted] : [])],
    });
    lasts.push(task);
  }
  return lasts;
}

/** The tick with nothing drawn, for a frame that has failed before its start. */
export function simulationOf(tick: SceneTick, workers: number, animateJob: JobDeclaration): FrozenWork<HasTick> {
  const plan = new PlanBuilder<HasTick>(workers);
  addSimulation(plan, tick.systemShapes, animateJob);
  return { plan: plan.compile(), acquire: () => ({ scene: { tick, placed: [] } }) };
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
