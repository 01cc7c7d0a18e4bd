import { merge } from '../../../common/merge.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { beside, type RenderContext, type Uses } from '../../render-context.js';
import { defineMeshPass, type MeshPass } from '../draws/mesh-pass.js';
import { DEPTH_FORMAT, type GBuffer } from '../g-buffer/g-buffer.js';
import type { LightUses } from '../lighting/lighting.js';
import { PICK_FORMAT } from '../pick/picker.js';
import type { BlendedParams } from './record-blended.js';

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

/** Blends objects over `color`. It comes after the G-buffer, which has already waited for their textures. */
export function addForward(context: RenderContext, gBuffer: GBuffer, lights: LightUses, color: ResourceUse): void {
  const { frame, scene, camera } = context;
  if (!scene.library.hasBlendedMaterials) return;
  const { task, list } = scene.culling.view('cull blended', {
    planes: camera.planes,
    eye: camera.position,
    pipelineKeys: 'blendedKey',
  });
  const draw = (meshPass: MeshPass, uses: Uses) =>
    frame.addPass({
      name: meshPass.name,
      module: RECORD_BLENDED,
      params: { meshPass, source: scene.culling.source, list, forward: camera.forward } satisfies BlendedParams,
      after: [task],
      uses: merge(context.meshUses, uses, { depth: use.depthTest(gBuffer.gBufferDepth.resource) }),
      settledUses: scene.library.textures.all,
    });
  draw(shading, merge(lights, { color: use.color(color.resource) }));
  draw(picking, { color: use.color(context.pickMap) });
}
