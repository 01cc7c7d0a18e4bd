import type { Plan } from '../frame/app/plan.js';
import type { FrameInputs } from './frame-shape.js';
import { staleDaylightOf } from './passes/daylight/daylight.js';

/**
 * The frame inputs that a plan's imports and chunk counts may depend on, besides what FrameResources holds. Frames with
 * the same key share one binding. A pass whose imports depend on any other input must add it here.
 */
export function bindingKeyOf(plan: Plan<FrameInputs>, inputs: FrameInputs): unknown[] {
  const { tick, placed, materials, poses } = inputs.scene;
  const { library } = tick;
  const key: unknown[] = [inputs.slot];
  for (let at = 0; at < placed.length; at++) {
    const { copy, records, expansion, transform, lights } = placed[at];
    key.push(copy, records, !expansion, transform?.groups, lights?.groups);
  }
  for (let at = 0; at < inputs.views.length; at++) {
    const { values, previous } = inputs.views[at];
    const transforms = previous?.transforms;
    key.push(values.age && 1 + (values.age % 2), transforms?.objects, transforms?.poses, values.lists);
    key.push(values.isStill && values.age, values.shadowCache, staleDaylightOf(inputs.views[at]));
  }
  key.push(plan, inputs.environmentMap, inputs.swapChain, library.vertices, library.indices, library.morphs);
  key.push(!tick.edits, tick.hierarchy?.chunks, materials.copy, !materials.upload, poses.copy, !poses.upload);
  key.push(tick.animatedNodes?.chunks, tick.characters?.cells, inputs.posing?.cacheVertices);
  for (let at = 0; at < tick.systems.length; at++) key.push(tick.systems[at]?.count);
  return inputs.shownTargets.length > 0 ? key.concat(inputs.shownTargets) : key;
}
