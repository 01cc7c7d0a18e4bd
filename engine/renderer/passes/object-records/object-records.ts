// Turns the records that a frame has sent into its copy of the objects. They land in that copy, so one pass first
// stores them with the scene's other records. A second then expands every cell that the copy has missed, whichever
// frame sent it. So a change crosses the bus once, however many copies there are.

import type { PlanBuilder } from '../../../frame/app/plan-builder.js';
import { use } from '../../../frame/plan/declarations.js';
import type { QueueType } from '../../../gpu/protocol.js';
import type { PlacedScene } from '../../../scene/transform-plan.js';
import type { FrameInputs } from '../../frame-shape.js';
import type { Compile } from '../../render-context.js';
import { beside } from '../../render-context.js';
import type { CellDispatch } from './dispatch-cells.js';

const DISPATCH_CELLS = beside(import.meta.url, 'dispatch-cells.js');

/** Returns a function that declares both passes, for the frame's origin of that index. */
export async function loadObjectRecords(compile: Compile, queue: QueueType) {
  const [store, expand] = await Promise.all([
    compile({ name: 'store records', compute: beside(import.meta.url, 'store.comp.glsl') }),
    compile({ name: 'expand records', compute: beside(import.meta.url, 'expand.comp.glsl') }),
  ]);

  return (plan: PlanBuilder<FrameInputs>, index: number, { objects, objectsReady }: PlacedScene): void => {
    const records = plan.importBuffer('object records', ({ scene }) => scene.placed[index].records);
    const values = plan.addValue(({ scene }) => scene.placed[index].expansion);
    const shared = { phase: 'upload', queue, module: DISPATCH_CELLS, values, after: [objectsReady] };
    plan.addPass({
      ...shared,
      name: store.name,
      params: { pipeline: store, cells: 'sent' } satisfies CellDispatch,
      chunksIn: ({ scene }) => (scene.placed[index].transform ? 1 : 0),
      uses: { landed: use.read(objects), records: use.modify(records) },
    });
    plan.addPass({
      ...shared,
      name: expand.name,
      params: { pipeline: expand, cells: 'missed' } satisfies CellDispatch,
      chunksIn: ({ scene }) => (scene.placed[index].expansion ? 1 : 0),
      uses: { records: use.read(records), newObjects: use.modify(objects) },
    });
  };
}
