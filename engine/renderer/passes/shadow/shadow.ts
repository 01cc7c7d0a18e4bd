// Declares a view's shadow maps: the sun's cascades, and an atlas with a tile for each spot light that has a shadow.

import { type ResourceUse, type TaskId, use } from '../../../frame/plan/declarations.js';
import type { FrameInputs } from '../../frame-shape.js';
import { atlasColumnsFor, viewBlockOf } from '../../jobs/view-blocks.js';
import { beside, type Compile, DRAWN, type RenderContext, type Uses } from '../../render-context.js';
import { addCulling } from '../draws/culling.js';
import { DEPTH_FORMAT } from '../raster/raster-target.js';
import { defineHardwareRaster, loadRasterReset, Rasterizer } from '../raster/rasterizer.js';
import type { ShadowTable } from '../shadow-cache/cache-state.js';
import { cacheDescOf, MAX_CACHED_VIEWS } from '../shadow-cache/shadow-cache.js';

const inCacheFolder = (file: string) => beside(import.meta.url, `../shadow-cache/${file}`);
const CONES_PER_CHUNK = 2;

/** What glsl/sun-shadow.glsl and glsl/spot-shadow.glsl need. Without a map, the block says that there are no cascades. */
export interface Shadows {
  shadowMap: ResourceUse;
  sunShadow: ResourceUse;
  spotShadowAtlas: ResourceUse;
}

export const casterPasses = {
  // Depth is clamped, so that casters between the sun and the map still count.
  sun: defineHardwareRaster('shadow', { depthClamp: true, slopeBias: -2 }, 'DEPTH_ONLY'),
  spots: defineHardwareRaster('spot shadows', { slopeBias: -2 }, 'DEPTH_ONLY'),
};

function createMap(context: RenderContext, table: ShadowTable) {
  const { plan, shape, viewOf } = context;
  const cacheDesc = cacheDescOf(shape, table);
  const { width, height, layers: viewports } = cacheDesc;
  if (viewports === 0) return undefined;
  const [columns, layers] = table === 'sun' ? [1, viewports] : [atlasColumnsFor(viewports), 1];
  const name = table === 'sun' ? 'shadow map' : 'spot shadow atlas';
  const extent = { width: columns * width, height: columns * height, layers };
  const depth = plan.createTexture({ name, format: DEPTH_FORMAT, ...extent, usage: DRAWN });
  const cacheOf = (inputs: FrameInputs) => {
    const { shadowCache, values } = viewOf(inputs);
    return shadowCache.textureOf(shape, table, values.shadowCache);
  };
  const cache = shape.index < MAX_CACHED_VIEWS ? plan.importTexture(cacheDesc, cacheOf) : undefined;
  const hardware = casterPasses[table];
  const options = { name: hardware.name, table, depth, cache, hardware, width, height, columns, layers };
  return { table, depth, cache, rasterizer: new Rasterizer(context, options) };
}

/** Each cascade has its own culling jobs. */
function addCasterCulling(context: RenderContext, table: ShadowTable, after: TaskId[]): TaskId[] {
  const { plan, frame, shape } = context;
  if (table === 'sun')
    return Array.from({ length: shape.cascades }, (_, list) =>
      addCulling(
        context,
        `cull shadow ${list}`,
        { list, pipelineKeys: 'depthKey' },
        { chunks: frame.partitions, after },
      ),
    );
  const chunks = Math.min(Math.ceil(shape.spotShadows / CONES_PER_CHUNK), plan.workers);
  return [addCulling(context, 'cull spot shadows', { list: 'spots', pipelineKeys: 'depthKey' }, { chunks, after })];
}

/** Returns the tasks after which casters can be culled, and those that cull the static casters of one layer. */
function addCacheJobs(context: RenderContext, tables: ShadowTable[], placed: TaskId[]) {
  const { plan, frame, values, viewOf } = context;
  if (tables.length === 0) return { sorted: placed, staticCulled: [] };
  const ifCached = (chunks: number, after: TaskId[]) => ({
    chunks,
    chunksIn: (inputs: FrameInputs) => (viewOf(inputs).values.shadowCache ? chunks : 0),
    after,
  });
  const job = { name: 'update shadow cache', phase: 'cull', module: inCacheFolder('update-cache.js') };
  const sorted = [...placed, plan.addJob({ ...job, params: tables, values, ...ifCached(1, placed) })];
  const params = { list: 'staticCasters', pipelineKeys: 'depthKey' } as const;
  return {
    sorted,
    staticCulled: [addCulling(context, 'cull static casters', params, ifCached(frame.partitions, sorted))],
  };
}

export async function loadShadows(compile: Compile) {
  const [reset, restore] = await Promise.all([
    loadRasterReset(compile),
    compile({ name: 'restore shadows', compute: inCacheFolder('restore.comp.glsl') }),
  ]);

  /** `lightsChosen` is the task that chooses the lights that get a tile. */
  return (context: RenderContext, lightsChosen: TaskId): Shadows => {
    const { shape, scene, blank } = context;
    const [sun, spots] = [createMap(context, 'sun'), createMap(context, 'spots')];
    const shadows = {
      shadowMap: sun ? use.read(sun.depth) : blank,
      sunShadow: use.read(viewBlockOf(shape.index, 'sunShadow')),
      spotShadowAtlas: spots ? use.read(spots.depth) : blank,
    };
    // The spot lights' jobs are the longest, so they go first.
    const maps = [spots, sun].filter((map) => map !== undefined);
    if (maps.length === 0) return shadows;

    const placed = spots ? [scene.objectsReady, lightsChosen] : [scene.objectsReady];
    const cached = maps.filter(({ rasterizer }) => rasterizer.target.isCached).map(({ table }) => table);
    const { sorted, staticCulled } = addCacheJobs(context, cached, placed);
    const culled = maps.map(({ table }) => [...addCasterCulling(context, table, sorted), ...staticCulled]);
    for (const [index, { cache, rasterizer }] of maps.entries()) {
      const params = { reset, restore, materials: undefined };
      const uses: Uses = cache && rasterizer.target.isCached ? { cache: use.read(cache) } : {};
      rasterizer.addTable(culled[index], params, { module: inCacheFolder('record-restore.js'), uses });
      rasterizer.addDepth();
    }
    return shadows;
  };
}
