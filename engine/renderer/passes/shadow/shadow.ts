import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { viewBlockOf } from '../../jobs/view-blocks.js';
import { beside, DRAWN, type RenderContext } from '../../render-context.js';
import { addCulling, addDrawPass } from '../draws/draw-pass.js';
import { defineMeshPass } from '../draws/mesh-pass.js';

const FORMAT = 'depth16';

/** What glsl/sun-shadow.glsl needs. Without a map, the block says that there are no cascades. */
export interface SunShadow {
  shadowMap: ResourceUse;
  sunShadow: ResourceUse;
}

// Depth is clamped, so that casters between the sun and the map still count.
const meshPass = defineMeshPass({
  name: 'shadow',
  projection: beside(import.meta.url, 'projection.glsl'),
  raster: { depthFormat: FORMAT, depthClamp: true, slopeBias: -2 },
});

/** Declares the sun's cascades. Each has its own culling jobs and its own pass. */
export function addSunShadow(context: RenderContext): SunShadow {
  const { plan, shape } = context;
  const { cascades: layers, shadowSize: size } = shape;
  const sunShadow = use.read(viewBlockOf(shape.index, 'sunShadow'));
  if (layers === 0) return { shadowMap: context.blank, sunShadow };

  const map = plan.createTexture({
    name: 'shadow map',
    format: FORMAT,
    width: size,
    height: size,
    layers,
    usage: DRAWN,
  });
  for (let layer = 0; layer < layers; layer++) {
    const culled = addCulling(context, `cull shadow ${layer}`, { list: layer, pipelineKeys: 'depthKey' });
    const uses = { map: use.clearedDepth(map, { layer }) };
    addDrawPass(context, { meshPass, list: layer, culled, colors: [], depth: 'map', uses });
  }
  return { shadowMap: use.read(map), sunShadow };
}
