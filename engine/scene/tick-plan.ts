// Declares what a tick runs, once for all views: edits, then systems, then transforms and uploads.

import type { PlanBuilder } from '../frame/app/plan-builder.js';
import type { ImportedBuffer, TaskId } from '../frame/plan/declarations.js';
import { use } from '../frame/plan/declarations.js';
import type { SceneInputs } from './gpu-scene.js';
import type { GroupView } from './group-rows.js';
import { lightsOf } from './jobs/light-job.js';
import type { ItemsOf } from './jobs/spans.js';
import { blocksIn } from './jobs/spans.js';
import { partsOf } from './jobs/transform-job.js';
import type { SystemShape } from './scene-ticker.js';
import { editJob } from './scene-ticker.js';
import { batchesFor, cellsFor, MAX_BATCHES } from './storage/columns.js';

const jobUrl = (name: string) => new URL(`jobs/${name}.js`, import.meta.url).href;

/** Every chunk costs a command list, so only a large scene has more chunks than workers, for load balancing. */
const [MIN_CELLS_PER_CHUNK, MAX_CELLS_PER_CHUNK, MAX_ROUNDS] = [8, 128, 4];

interface HasScene {
  scene: SceneInputs;
}

/** The tasks after which the world's objects and lights are up to date, and the GPU's copy of the objects. */
export interface PlacedScene {
  objects: ImportedBuffer;
  objectsReady: TaskId;
  lightsReady: TaskId;
}

function chunksFor(params: { groups: readonly GroupView[] } | undefined, itemsOf: ItemsOf, workers: number): number {
  if (!params) return 0;
  let cells = 0;
  for (const group of params.groups) cells += cellsFor(group.count) * itemsOf(group);
  const rounds = Math.min(Math.ceil(cells / MAX_CELLS_PER_CHUNK / workers), MAX_ROUNDS);
  const most = Math.min(blocksIn(params.groups, itemsOf), Math.ceil(cells / MIN_CELLS_PER_CHUNK), workers * rounds);
  return Math.max(most, 1);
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
  const lasts = [edited];
  for (const [index, { name, module, follows }] of systems.entries()) {
    const task = plan.addJob({
      name,
      phase: 'update',
      module: jobUrl('system-job'),
      imports: module,
      params: plan.addValue(({ scene }) => scene.tick.systems[index]),
      chunks: MAX_BATCHES,
      chunksIn: ({ scene }) => batchesFor(scene.tick.systems[index]?.count ?? 0),
      after: [follows ? (lasts.pop() as TaskId) : edited],
    });
    lasts.push(task);
  }
  return lasts;
}

/** Transforms the changed objects and lights, relative to the frame's origin of that index. */
export function addTransforms<Inputs extends HasScene>(
  plan: PlanBuilder<Inputs>,
  index: number,
  after: readonly TaskId[],
): PlacedScene {
  const { workers } = plan;
  const shared = { phase: 'update', chunks: workers * MAX_ROUNDS, after };
  const objects = plan.importBuffer('objects', ({ scene }) => scene.placed[index].copy.buffer);
  const lightsReady = plan.addJob({
    ...shared,
    name: 'transform lights',
    module: jobUrl('light-job'),
    params: plan.addValue(({ scene }) => scene.placed[index].lights),
    chunksIn: ({ scene }) => chunksFor(scene.placed[index].lights, lightsOf, workers),
  });
  const objectsReady = plan.addPass({
    ...shared,
    name: 'transform',
    queue: 'copy',
    module: jobUrl('transform-job'),
    params: plan.addValue(({ scene }) => scene.placed[index].transform),
    chunksIn: ({ scene }) => chunksFor(scene.placed[index].transform, partsOf, workers),
    uses: { objects: use.copyDest(objects) },
  });
  return { objects, objectsReady, lightsReady };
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
