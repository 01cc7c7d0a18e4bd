// Declares the tasks that bring the world's objects and lights up to date, and send the objects' records.

import type { PlanBuilder } from '../frame/app/plan-builder.js';
import type { ImportedBuffer, TaskId } from '../frame/plan/declarations.js';
import { use } from '../frame/plan/declarations.js';
import type { GroupView } from './group-rows.js';
import { lightsOf } from './jobs/light-job.js';
import type { ItemsOf } from './jobs/spans.js';
import { blocksIn } from './jobs/spans.js';
import { partsOf } from './jobs/transform-job.js';
import { cellsFor } from './storage/columns.js';
import { type HasScene, jobUrl } from './tick-plan.js';

/** Only a large scene has more chunks than workers, for load balancing. */
const [MIN_CELLS_PER_CHUNK, MAX_CELLS_PER_CHUNK, MAX_ROUNDS] = [8, 128, 4];

/** The GPU's copy of the objects, and the tasks after which the world's objects and lights are up to date. */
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
  const params = plan.addValue(({ scene }) => scene.placed[index].transform);
  const objectsReady = plan.addJob({
    ...shared,
    name: 'transform',
    module: jobUrl('transform-job'),
    params,
    chunksIn: ({ scene }) => chunksFor(scene.placed[index].transform, partsOf, workers),
  });
  plan.addPass({
    name: 'upload objects',
    phase: 'upload',
    queue: 'copy',
    module: jobUrl('record-upload'),
    params,
    chunksIn: ({ scene }) => (scene.placed[index].transform ? 1 : 0),
    uses: { objects: use.copyDest(objects) },
    after: [objectsReady],
  });
  return { objects, objectsReady, lightsReady };
}
