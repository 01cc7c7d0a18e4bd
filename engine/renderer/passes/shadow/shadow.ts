// Declares a view's shadow maps: the sun's cascades, an atlas for the lamps that have a shadow, and one each for the
// sky and a ground.

import { type ResourceUse, type TaskId, use } from '../../../frame/plan/declarations.js';
import { pin } from '../../../gpu/pin.js';
import type { FrameInputs } from '../../frame-shape.js';
import { beside, type Compile, DRAWN, type RenderContext, type Uses } from '../../render-context.js';
import { addCulling, addCullJobs } from '../draws/culling.js';
import { BLOCK_TEXELS, DEPTH_FORMAT, depthLayoutOf, MAX_TESTED_CASTERS } from '../raster/raster-target.js';
import {
  computeRaster,
  defineComputeRaster,
  defineHardwareRaster,
  loadRasterReset,
  Rasterizer,
} from '../raster/rasterizer.js';
import { SHADOW_TABLES, type ShadowTable } from '../shadow-cache/cache-state.js';
import type { StoreParams } from '../shadow-cache/record-store.js';
import type { TestParams } from '../shadow-cache/record-test.js';
import { MAX_CACHED_VIEWS } from '../shadow-cache/shadow-cache.js';
import { addShadowTints, type ShadowTints } from '../shadow-tints/shadow-tints.js';
import { SKY_VIEWS } from '../sky-occlusion/sky-atlas.js';
import type { CasterList } from './cull-casters.js';
import { SUN_SHADOW_BYTES } from './fit-cascades.js';
import { mapShapeOf } from './map-shape.js';

const inCacheFolder = (file: string) => beside(import.meta.url, `../shadow-cache/${file}`);
const [FIT_CASCADES, CULL_CASTERS] = ['fit-cascades.js', 'cull-casters.js'].map((file) =>
  beside(import.meta.url, file),
);
const [LISTS_PER_CHUNK, VIEWPORTS_PER_CHUNK] = [2, 32];

/** What glsl/sun-shadow.glsl and glsl/lamp-shadow.glsl need. Without a map, the block says that there are no cascades. */
export interface Shadows extends ShadowTints {
  shadowMap: ResourceUse;
  sunShadow: ResourceUse;
  lampShadowAtlas: ResourceUse;
  skyMaps: ResourceUse | undefined;
  groundMaps: ResourceUse | undefined;
}

const skyCasters = defineHardwareRaster('sky shadows', { depthClamp: true, slopeBias: 0 }, 'DEPTH_ONLY');
export const casterPasses = {
  // Depth is clamped, so that casters between the sun and the map still count.
  sun: defineHardwareRaster('shadow', { depthClamp: true, slopeBias: -1 }, 'DEPTH_ONLY'),
  lamps: defineHardwareRaster('lamp shadows', { slopeBias: -1 }, 'DEPTH_ONLY'),
  sky: skyCasters,
  // With the same id, it shares the sky's pipelines.
  ground: pin({ ...skyCasters, name: 'ground casters' }),
  tested: defineComputeRaster('caster raster', 'OCCLUSION', 'DEPTH_ONLY'),
};

function createMap(context: RenderContext, table: ShadowTable) {
  const { plan, shape } = context;
  const mapShape = mapShapeOf(shape, table);
  const { width, height, layers, slotSize } = mapShape;
  if (mapShape.viewports === 0) return undefined;
  const name = table === 'sun' ? 'shadow map' : `${table} shadow atlas`;
  const kind = { format: DEPTH_FORMAT, usage: DRAWN } as const;
  const depth = plan.createTexture({ name, width, height, layers, ...kind });
  const spare =
    shape.index < MAX_CACHED_VIEWS
      ? plan.createTexture({ name: `spare ${name}`, width: slotSize, height: slotSize, ...kind })
      : undefined;
  const hardware = casterPasses[table];
  const chunks = Math.ceil(mapShape.viewports / VIEWPORTS_PER_CHUNK);
  return {
    table,
    depth,
    spare,
    rasterizer: new Rasterizer(context, { name: hardware.name, table, depth, spare, hardware, chunks, ...mapShape }),
  };
}

type ShadowMap = NonNullable<ReturnType<typeof createMap>>;

function addCascadeFit(context: RenderContext) {
  const { plan, frame, shape, values } = context;
  const sunShadow = { buffer: plan.scratchBuffer('sun shadow', SUN_SHADOW_BYTES), offset: 0, size: SUN_SHADOW_BYTES };
  const lists = [
    { list: 'camera', pipelineKeys: 'opaqueKey' },
    { list: 'blended', pipelineKeys: 'blendedKey' },
  ] as const;
  const seen = lists.slice(0, shape.cascades === 0 ? 0 : frame.hasBlended ? 2 : 1);
  const after = seen.map((params) => addCulling(context, `cull ${params.list}`, params));
  const pass = { name: 'fit cascades', phase: 'cull', module: FIT_CASCADES, params: seen.map(({ list }) => list) };
  const fitted = plan.addPass({ ...pass, values, after, uses: { block: use.copyDest(sunShadow) } });
  return { fitted, sunShadow: use.read(sunShadow) };
}

/** Each cascade has its own culling jobs. */
function addCasterCulling(context: RenderContext, table: ShadowTable, after: TaskId[]): TaskId[] {
  const { plan, frame, shape } = context;
  const add = (name: string, params: CasterList, chunks: number) =>
    addCullJobs(context, { name, module: CULL_CASTERS, params, chunks, after });
  if (table === 'sun')
    return Array.from({ length: shape.cascades }, (_, cascade) =>
      add(`cull shadow ${cascade}`, cascade, frame.partitions),
    );
  if (table !== 'lamps')
    return [add(`cull ${table} shadows`, table, Math.min(SKY_VIEWS / LISTS_PER_CHUNK, plan.workers))];
  const { spots, points } = shape.lampAtlas;
  return [add('cull lamp shadows', 'lamps', Math.min(Math.ceil((spots + points) / LISTS_PER_CHUNK), plan.workers))];
}

const ifCached = ({ viewOf }: RenderContext, chunks: number, after: TaskId[]) => ({
  chunks,
  chunksIn: (inputs: FrameInputs) => (viewOf(inputs).values.shadowCache ? chunks : 0),
  after,
});

function addCacheJob(context: RenderContext, name: string, params: ShadowTable | 'cells', after: TaskId[]): TaskId {
  const job = { name, phase: 'cull', module: inCacheFolder('update-cache.js'), params, values: context.values };
  return context.plan.addJob({ ...job, ...ifCached(context, 1, after) });
}

/** A cached map first finds its entries, and also culls the static casters of one. */
function addMapCulling(context: RenderContext, { table, rasterizer }: ShadowMap, placed: TaskId[]): TaskId[] {
  if (!rasterizer.target.isCached) return addCasterCulling(context, table, placed);
  const matched = [addCacheJob(context, `match ${table} cache`, table, placed)];
  const culling = {
    name: 'cull static casters',
    module: CULL_CASTERS,
    params: { staticOf: table } satisfies CasterList,
  };
  const culled = addCasterCulling(context, table, matched);
  return [...culled, addCullJobs(context, { ...culling, ...ifCached(context, context.frame.partitions, matched) })];
}

export async function loadShadows(compile: Compile) {
  const load = (name: string, file: string) => compile({ name, compute: inCacheFolder(`${file}.comp.glsl`) });
  const [reset, restore, test, store] = await Promise.all([
    loadRasterReset(compile),
    load('restore shadows', 'restore'),
    load('test casters', 'test-casters'),
    load('store shadows', 'store'),
  ]);

  function addMap(context: RenderContext, map: ShadowMap, culled: TaskId[]): void {
    const { plan, shape, values, viewOf, meshUses, asyncQueue } = context;
    const { table, spare, rasterizer } = map;
    const { target } = rasterizer;
    if (!spare || !target.isCached) {
      rasterizer.addTable(culled, { reset, materials: undefined });
      rasterizer.addDepth();
      return;
    }
    const { name } = casterPasses[table];
    const cache = plan.importBuffer(`${table} cache`, (inputs) => {
      const { shadowCache, values } = viewOf(inputs);
      return shadowCache.bufferOf(shape, table, values.shadowCache);
    });
    const occluders = plan.scratchBuffer('shadow occluders', (depthLayoutOf(target).words / BLOCK_TEXELS ** 2) * 4);
    const params = { reset, restore, materials: undefined };
    const uses = { cache: use.read(cache), occluders: use.write(occluders) };
    const { built, uploaded } = rasterizer.addTable(culled, params, {
      module: inCacheFolder('record-restore.js'),
      uses,
    });
    let tested: Uses | undefined;
    if (target.testsCasters) {
      const casters = plan.scratchBuffer('tested casters', MAX_TESTED_CASTERS * 4);
      tested = { occluders: use.read(occluders), casters: use.read(casters) };
      plan.addPass({
        name: `${name} occlusion`,
        queue: asyncQueue,
        module: inCacheFolder('record-test.js'),
        params: { target, test } satisfies TestParams,
        values,
        after: [uploaded],
        uses: { ...tested, objects: meshUses.objects, materials: meshUses.materials, casters: use.write(casters) },
      });
    }
    rasterizer.addDepth(undefined, tested ? casterPasses.tested : computeRaster, tested);
    plan.addPass({
      name: `${name} store`,
      module: inCacheFolder('record-store.js'),
      params: { target, store } satisfies StoreParams,
      values,
      after: [built],
      uses: { spare: use.read(spare), cache: use.modify(cache) },
    });
  }

  /** `lightsChosen` is the task that chooses the lights that get a tile. */
  return (context: RenderContext, lightsChosen: TaskId): Shadows => {
    const { scene, blank } = context;
    const { fitted, sunShadow } = addCascadeFit(context);
    const [sun, lamps, sky, ground] = SHADOW_TABLES.map((table) => createMap(context, table));
    // The lamps' jobs are the longest, so they go first.
    const maps = [lamps, sun, sky, ground].filter((map) => map !== undefined);
    const isCached = maps.some(({ rasterizer }) => rasterizer.target.isCached);
    const sorted = isCached ? addCacheJob(context, 'sort cells', 'cells', [scene.objectsReady]) : scene.objectsReady;
    const placed = { sun: [sorted, fitted], lamps: [sorted, lightsChosen], sky: [sorted], ground: [sorted] };
    const culled = maps.map((map) => addMapCulling(context, map, placed[map.table]));
    for (const [index, map] of maps.entries()) addMap(context, map, culled[index]);
    const [shadowMap, lampShadowAtlas] = [sun, lamps].map((map) => (map ? use.read(map.depth) : blank));
    return {
      shadowMap,
      sunShadow,
      lampShadowAtlas,
      ...addShadowTints(context, { sun: shadowMap, lamps: lampShadowAtlas }, [fitted, lightsChosen]),
      skyMaps: sky && use.read(sky.depth),
      groundMaps: ground && use.read(ground.depth),
    };
  };
}
