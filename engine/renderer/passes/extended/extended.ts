// Lights opaque materials whose lobes the G-buffer cannot hold, as extended.comp.glsl describes.

import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { beside, type RenderContext } from '../../render-context.js';
import { defineMeshPass } from '../draws/mesh-pass.js';
import type { GBuffer, VisibleTriangles } from '../g-buffer/g-buffer.js';
import type { LightUses } from '../lighting/lighting.js';
import type { ExtendedParams } from './record-extended.js';

const RECORD_EXTENDED = beside(import.meta.url, 'record-extended.js');

/** As a mesh pass, it is compiled only once such a material is in view. */
export const extendedLighting = defineMeshPass({
  name: 'extended lighting',
  shaders: { compute: beside(import.meta.url, 'extended.comp.glsl') },
  shades: 'all',
  switches: ['TINTS', 'SPRITES'],
});

/** Replaces their pixels in `lit`. */
export function addExtendedLighting(
  context: RenderContext,
  triangles: VisibleTriangles,
  shading: GBuffer & LightUses,
  occlusion: ResourceUse | undefined,
  lit: ResourceUse,
): void {
  const { plan, frame, values, meshUses } = context;
  if (!frame.hasExtended) return;
  plan.addPass({
    name: extendedLighting.name,
    module: RECORD_EXTENDED,
    params: { meshPass: extendedLighting, hasOcclusion: occlusion ? 1 : 0 } satisfies ExtendedParams,
    values,
    after: [triangles.tableReady],
    uses: {
      ...meshUses,
      ...triangles.uses,
      ...shading,
      pickMap: use.read(context.pickMap),
      occlusion: occlusion ?? context.blank,
      lit: use.modify(lit.resource),
    },
    alsoUses: context.shownTargets,
    bindless: 'all',
  });
}
