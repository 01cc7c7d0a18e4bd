import { type ResourceUse, type TaskId, use } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import { atlasColumnsFor } from '../../jobs/view-blocks.js';
import { DRAWN, type RenderContext } from '../../render-context.js';
import { addCulling } from '../draws/culling.js';
import { DEPTH_FORMAT } from '../raster/raster-target.js';
import { defineHardwareRaster, Rasterizer } from '../raster/rasterizer.js';

const CONES_PER_CHUNK = 4;

export const spotCasters = defineHardwareRaster('spot shadows', { slopeBias: -2 }, 'DEPTH_ONLY');

/** `lightsChosen` is the task that chooses the lights that get a tile. */
export function addSpotShadows(context: RenderContext, reset: Pipeline, lightsChosen: TaskId): ResourceUse | undefined {
  const { plan, shape, scene } = context;
  const { spotShadows: count, spotShadowSize: size } = shape;
  if (count === 0) return undefined;
  const columns = atlasColumnsFor(count);
  const extent = { width: columns * size, height: columns * size };
  const depth = plan.createTexture({ name: 'spot shadow atlas', format: DEPTH_FORMAT, ...extent, usage: DRAWN });
  const culled = addCulling(
    context,
    'cull spot shadows',
    { list: 'spots', pipelineKeys: 'depthKey' },
    { chunks: Math.min(Math.ceil(count / CONES_PER_CHUNK), plan.workers), after: [lightsChosen, scene.objectsReady] },
  );
  const tiles = { width: size, height: size, columns, layers: 1 };
  const options = { name: spotCasters.name, table: 'spots', depth, hardware: spotCasters, ...tiles } as const;
  const rasterizer = new Rasterizer(context, options);
  rasterizer.addTable([culled], { reset, materials: undefined });
  rasterizer.addDepth();
  return use.read(depth);
}
