import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { beside, type RenderContext, type Uses } from '../../render-context.js';
import { addCulling } from '../draws/draw-pass.js';
import { defineMeshPass, type MeshPass } from '../draws/mesh-pass.js';
import { DEPTH_FORMAT, type GBuffer } from '../g-buffer/g-buffer.js';
import type { LightUses } from '../lighting/lighting.js';
import { PICK_FORMAT } from '../pick/pick-map.js';

const RECORD_BLENDED = beside(import.meta.url, 'record-blended.js');

const projection = beside(import.meta.url, 'projection.glsl');
// Equal depths pass, so that a decal shows on the surface that it lies in.
const depthTest = { depthFormat: DEPTH_FORMAT, depthWrite: false, depthCompare: 'greaterOrEqual' } as const;

const shading = defineMeshPass({
  name: 'forward',
  projection,
  fragment: beside(import.meta.url, 'forward.frag.glsl'),
  raster: { ...depthTest, colorFormats: ['rgba16float'], blend: 'premultiplied' },
});

const picking = defineMeshPass({
  name: 'forward picks',
  projection,
  fragment: beside(import.meta.url, '../pick/blended.frag.glsl'),
  raster: { ...depthTest, colorFormats: [PICK_FORMAT] },
});

/** Blends objects over `color`. */
export function addForward(context: RenderContext, gBuffer: GBuffer, lights: LightUses, color: ResourceUse): void {
  const { plan, frame, values } = context;
  if (!frame.hasBlended) return;
  const culled = addCulling(context, 'cull blended', { list: 'blended', pipelineKeys: 'blendedKey' });
  const draw = (meshPass: MeshPass, uses: Uses) =>
    plan.addPass({
      name: meshPass.name,
      module: RECORD_BLENDED,
      params: meshPass,
      values,
      after: [culled],
      uses: { ...context.meshUses, ...uses, depth: use.depthTest(gBuffer.gBufferDepth.resource) },
      alsoUses: context.shownTargets,
      bindless: 'all',
    });
  draw(shading, { ...lights, color: use.color(color.resource) });
  draw(picking, { color: use.color(context.pickMap) });
}
