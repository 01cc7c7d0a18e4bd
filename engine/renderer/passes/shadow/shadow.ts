import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import { viewBlockOf } from '../../jobs/view-blocks.js';
import { DRAWN, type RenderContext } from '../../render-context.js';
import { addCulling } from '../draws/culling.js';
import { DEPTH_FORMAT } from '../raster/raster-target.js';
import { defineHardwareRaster, Rasterizer } from '../raster/rasterizer.js';

/** What glsl/sun-shadow.glsl needs. Without a map, the block says that there are no cascades. */
export interface SunShadow {
  shadowMap: ResourceUse;
  sunShadow: ResourceUse;
}

// Depth is clamped, so that casters between the sun and the map still count.
export const sunCasters = defineHardwareRaster('shadow', { depthClamp: true, slopeBias: -2 }, 'DEPTH_ONLY');

/** Declares the sun's cascades. Each has its own culling jobs. */
export function addSunShadow(context: RenderContext, reset: Pipeline): SunShadow {
  const { plan, shape } = context;
  const { cascades: layers, shadowSize: size } = shape;
  const sunShadow = use.read(viewBlockOf(shape.index, 'sunShadow'));
  if (layers === 0) return { shadowMap: context.blank, sunShadow };

  const extent = { width: size, height: size, layers };
  const depth = plan.createTexture({ name: 'shadow map', format: DEPTH_FORMAT, ...extent, usage: DRAWN });
  const culled = Array.from({ length: layers }, (_, layer) =>
    addCulling(context, `cull shadow ${layer}`, { list: layer, pipelineKeys: 'depthKey' }),
  );
  const options = { name: sunCasters.name, table: 'sun', depth, hardware: sunCasters, columns: 1, ...extent } as const;
  const rasterizer = new Rasterizer(context, options);
  rasterizer.addTable(culled, { reset, materials: undefined });
  rasterizer.addDepth();
  return { shadowMap: use.read(depth), sunShadow };
}
