// Brings the world's lights up to date with the groups. They need no object's transform, so the two run side by side.

import type { JobContext } from '../../frame/plan/declarations.js';
import { kernels } from '../../gpu/addon.js';
import { SPAN_WORDS } from '../../gpu/kernels.js';
import { LIGHT_WORDS } from '../storage/world.js';
import { cellOfSpan, type ItemsOf, transformChunk } from './spans.js';
import type { TransformParams } from './transform-job.js';

export type LightParams = Pick<TransformParams, 'groups' | 'moves' | 'world' | 'version' | 'origin' | 'resetAt'>;

export const lightsOf: ItemsOf = ({ prefab }) => prefab.lights.length / LIGHT_WORDS;

export default function transformLights({ params, chunk, chunks }: JobContext<LightParams>): void {
  const versions = params.world.lightCells.version;
  const scene = { world: params.world, origin: new Float64Array(params.origin) };
  transformChunk(params, chunk, chunks, {
    versions,
    version: params.version,
    itemsOf: lightsOf,
    firstCellOf: (group, own) => group.places.lightCell[own],
    isStale: (group, own, cell) => Math.max(group.versions[own], params.resetAt) > versions[cell],
    run(group, spans) {
      kernels.transformLights(scene, group, spans);
      for (let span = 0; span < spans.length / SPAN_WORDS; span++) versions[cellOfSpan(spans, span)] = params.version;
    },
  });
}
