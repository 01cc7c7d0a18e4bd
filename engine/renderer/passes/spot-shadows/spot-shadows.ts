import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { atlasColumnsFor } from '../../jobs/view-blocks.js';
import { beside, DRAWN, type RenderContext } from '../../render-context.js';
import { addCulling } from '../draws/draw-pass.js';
import { defineMeshPass } from '../draws/mesh-pass.js';
import { splitOf } from '../draws/split.js';
import type { ViewLights } from '../lighting/lighting.js';
import type { AtlasParams } from './record-atlas.js';

/** Floats keep their precision however far a light reaches. */
const FORMAT = 'depth32float';
const RECORD_ATLAS = beside(import.meta.url, 'record-atlas.js');

const CONES_PER_CHUNK = 4;

const meshPass = defineMeshPass({
  name: 'spot shadows',
  projection: beside(import.meta.url, 'projection.glsl'),
  raster: { depthFormat: FORMAT, slopeBias: -2 },
});

export function addSpotShadows(context: RenderContext, { lights, task }: ViewLights): ResourceUse | undefined {
  const { plan, shape, values, scene } = context;
  const { spotShadows: count, spotShadowSize: size } = shape;
  if (count === 0) return undefined;
  const columns = atlasColumnsFor(count);
  const width = columns * size;
  const atlas = plan.createTexture({ name: 'spot shadow atlas', format: FORMAT, width, height: width, usage: DRAWN });
  const culled = addCulling(
    context,
    'cull spot shadows',
    { list: 'spots', pipelineKeys: 'depthKey' },
    { chunks: Math.min(Math.ceil(count / CONES_PER_CHUNK), plan.workers), after: [task, scene.objectsReady] },
  );
  const { split, params } = splitOf(context, 'spots', count);
  plan.addPass({
    name: meshPass.name,
    module: RECORD_ATLAS,
    params: { ...params, ...({ meshPass, columns, size } satisfies AtlasParams) },
    values,
    ...split,
    after: [culled],
    uses: { ...context.meshUses, lights, atlas: use.clearedDepth(atlas) },
    alsoUses: context.shownTargets,
    bindless: 'cutouts',
  });
  return use.read(atlas);
}
