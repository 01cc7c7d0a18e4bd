// Shares a view's translucent casters out among its shadow maps' viewports. They are few, so one list serves them all.

import { VIEW_ONLY } from '../../../resources/draw-features.js';
import type { CullSource } from '../../../scene/jobs/culling.js';
import { DRAW_WORDS, type DrawList } from '../../../scene/jobs/draw-list.js';
import { touchesSphere } from '../../../scene/jobs/frustum.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { listOf } from '../../views/view-lists.js';
import { featuresOf } from '../draws/mesh-pass.js';
import { shadowViewsOf } from '../shadow/shadow-views.js';

export type TintedTable = 'sun' | 'lamps' | 'ground';

type Draw = [keyAndMirror: number, mesh: number, instances: number, firstInstance: number];

/** Appends the objects within `planes` to `kept`, and returns their draws. */
function drawsWithin(planes: Float32Array, list: DrawList, source: CullSource, kept: number[]): Draw[] {
  const { partitions, counts, draws, instances } = list;
  const found: Draw[] = [];
  for (let partition = 0; partition < partitions; partition++) {
    const first = partition * list.drawsEach * DRAW_WORDS;
    let instance = partition * list.instancesEach;
    for (let at = first; at < first + counts[partition * 2] * DRAW_WORDS; at += DRAW_WORDS) {
      const [start, casts] = [kept.length, !(featuresOf(source, draws[at], draws[at + 1]) & VIEW_ONLY)];
      for (const end = instance + draws[at + 2]; instance < end; instance++)
        if (casts && touchesSphere(planes, source.world.objects.sphere, instances[instance] * 4))
          kept.push(instances[instance]);
      if (kept.length > start) found.push([draws[at], draws[at + 1], kept.length - start, start]);
    }
  }
  return found;
}

/** The viewports that have any casters, and the objects that their draws count from. */
export function tintDrawsOf(table: TintedTable, values: ViewValues) {
  const { lists } = values;
  const kept: number[] = [];
  const views = shadowViewsOf(table, values)
    .map((view) => ({ view, draws: drawsWithin(view.planes(), listOf(lists, 'tints'), lists.source, kept) }))
    .filter(({ draws }) => draws.length > 0);
  return { views, instances: Uint32Array.from(kept) };
}
