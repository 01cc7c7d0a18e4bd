// A shadow catcher: an invisible floor that shows only the shadows which fall on it.

import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { TextureDesc } from '../../../gpu/addon.js';
import { beside, COMPUTED, type RenderContext, type Uses } from '../../render-context.js';
import type { SkyUses } from '../daylight/daylight.js';
import { defineMeshPass, type MeshPass } from '../draws/mesh-pass.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import { addGroundTints } from '../shadow-tints/shadow-tints.js';
import { GROUND_MAP_SIZE } from '../sky-occlusion/sky-atlas.js';

const RECORD_GROUND = beside(import.meta.url, 'record-ground.js');

/** As mesh passes, they are compiled only for a scene that has a ground. */
const [shade, blur, lay] = Object.entries({ 'ground shadow': 'shadow', 'ground blur': 'blur', ground: 'ground' }).map(
  ([name, file]) =>
    defineMeshPass({
      name,
      shaders: { compute: beside(import.meta.url, `${file}.comp.glsl`) },
      features: 0,
      shades: 'none',
    }),
);
export const groundPasses = [shade, blur, lay];

function addStep({ plan, view, values }: RenderContext, meshPass: MeshPass, uses: Uses, desc?: Partial<TextureDesc>) {
  const { name } = meshPass;
  const extent = { width: GROUND_MAP_SIZE, height: GROUND_MAP_SIZE };
  const result = plan.createTexture({ name, format: 'rgba16float', usage: COMPUTED, ...extent, ...desc });
  plan.addPass({
    name,
    module: RECORD_GROUND,
    params: meshPass,
    values,
    uses: { ...uses, view, result: use.write(result) },
  });
  return use.read(result);
}

/** In the floor's own space, so all of a view's samples share it. */
export const addGroundShadow = (context: RenderContext, skyMaps: ResourceUse, sky: SkyUses): ResourceUse =>
  addStep(context, blur, { source: addStep(context, shade, { ...sky, skyMaps, ...addGroundTints(context, skyMaps) }) });

/** Returns `color` with the shadow on its background. Blended objects are drawn into that. */
export function addGround(context: RenderContext, { gBufferDepth }: GBuffer, shadow: ResourceUse, color: ResourceUse) {
  const { width, height } = context;
  return addStep(context, lay, { gBufferDepth, shadow, color }, { width, height, usage: [...COMPUTED, 'target'] });
}
