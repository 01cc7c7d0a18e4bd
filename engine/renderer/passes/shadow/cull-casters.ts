// Culls the casters of a view's shadow maps.

import type { JobContext } from '../../../frame/plan/declarations.js';
import type { DrawList } from '../../../scene/jobs/draw-list.js';
import { LIGHT_WORDS } from '../../../scene/storage/world.js';
import { cullInto } from '../../jobs/cull-job.js';
import { cascadesOf, type ViewValues } from '../../jobs/view-values.js';
import { boxPlanesOf } from '../lamp-shadows/lamp-projection.js';
import { cellsOf, NONE, type ShadowTable } from '../shadow-cache/cache-state.js';
import { SKY_VIEWS } from '../sky-occlusion/sky-atlas.js';
import { shadowViewsOf } from './shadow-views.js';

/** A number is a cascade. */
export type CasterList = number | 'lamps' | 'sky' | 'ground' | { staticOf: ShadowTable };

const isRestored = ({ shadowCache }: ViewValues, table: ShadowTable, viewport: number) =>
  (shadowCache?.[table]?.restored[viewport] ?? NONE) !== NONE;

/** A viewport that starts from the cache needs only the cells that move. */
const cellsFor = ({ shadowCache }: ViewValues, table: ShadowTable, isCached: boolean) =>
  isCached && shadowCache ? cellsOf(shadowCache, table).movingBounds : undefined;

function cullCascade(values: ViewValues, cascade: number, partition: number): void {
  const view = shadowViewsOf('sun', values)[cascade];
  if (!view) {
    values.lists.cascades[cascade].counts.fill(0, partition * 2, partition * 2 + 2);
    return;
  }
  const { planes } = cascadesOf(values)[cascade];
  const cellBounds = cellsFor(values, 'sun', isRestored(values, 'sun', cascade));
  cullInto(view.list, partition, values, {
    pipelineKeys: 'depthKey',
    planes,
    smallestRadius: view.smallestRadius,
    cellBounds,
  });
}

/** A lamp sees little, so it has one partition for the whole scene. */
function cullLamp(values: ViewValues, lamp: number): void {
  const views = shadowViewsOf('lamps', values);
  const first = views.find(({ owner }) => owner === lamp);
  if (!first) return;
  const planes = first.isFace ? boxPlanesOf(values.lists.shadowedLamps.records, lamp * LIGHT_WORDS) : first.planes();
  const isCached = views.every(({ owner }, viewport) => owner !== lamp || isRestored(values, 'lamps', viewport));
  cullInto(first.list, 0, values, {
    pipelineKeys: 'depthKey',
    planes,
    cellBounds: cellsFor(values, 'lamps', isCached),
  });
}

function cullSkyView(values: ViewValues, table: 'sky' | 'ground', viewport: number): void {
  const { list, planes, smallestRadius } = shadowViewsOf(table, values)[viewport];
  const cellBounds = cellsFor(values, table, isRestored(values, table, viewport));
  cullInto(list, 0, values, { pipelineKeys: 'depthKey', planes: planes(), smallestRadius, cellBounds });
}

/** For the entry of the cache that this frame draws, if there is one. */
function cullStaticCasters(values: ViewValues, table: ShadowTable, partition: number): void {
  const { shadowCache, lists } = values;
  const viewport = shadowCache?.[table]?.redrawn[0] ?? NONE;
  if (!shadowCache || viewport === NONE) return;
  const { planes, smallestRadius } = shadowViewsOf(table, values)[viewport];
  const volume = { planes: planes(), smallestRadius, cellBounds: cellsOf(shadowCache, table).staticBounds };
  cullInto(lists.staticCasters[table] as DrawList, partition, values, { pipelineKeys: 'depthKey', ...volume });
}

export default function cullCasters({ params, values, chunk, chunks }: JobContext<CasterList, ViewValues>): void {
  if (typeof params === 'object') cullStaticCasters(values, params.staticOf, chunk);
  else if (typeof params === 'number') cullCascade(values, params, chunk);
  else if (params !== 'lamps')
    for (let view = chunk; view < SKY_VIEWS; view += chunks) cullSkyView(values, params, view);
  else for (let lamp = chunk; lamp < values.lists.shadowedLamps.counts[0]; lamp += chunks) cullLamp(values, lamp);
}
