// Blends a scene's decals into the G-buffer, before anything is lit.

import type { PlanBuilder } from '../../../frame/app/plan-builder.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { DECAL_WORDS, MAX_DECALS } from '../../../scene/effects/decals.js';
import type { FrameInputs, FrameShape } from '../../frame-shape.js';
import { beside, COMPUTED, type RenderContext } from '../../render-context.js';
import { definePixelPass } from '../draws/mesh-pass.js';
import { type AddGBuffer, gBufferFormats } from '../g-buffer/g-buffer.js';
import type { DecalDispatch } from './record-decals.js';

export const decalPass = definePixelPass('decals', beside(import.meta.url, 'decals.comp.glsl'));

/** Once a tick, for all views. */
export function addDecalUpload(plan: PlanBuilder<FrameInputs>, { hasDecals }: FrameShape): ResourceUse | undefined {
  if (!hasDecals) return undefined;
  const decals = plan.scratchBuffer('decals', MAX_DECALS * DECAL_WORDS * 4);
  plan.addPass({
    name: 'upload decals',
    module: beside(import.meta.url, '../draws/copy-tables.js'),
    params: plan.addValue(({ scene }) => ({ decals: scene.tick.decals })),
    uses: { decals: use.copyDest(decals) },
  });
  return use.read(decals);
}

export const withDecals =
  (addGBuffer: AddGBuffer): AddGBuffer =>
  (context: RenderContext, pipelineKeys) => {
    const drawn = addGBuffer(context, pipelineKeys);
    const { plan, viewOf, view, decals, width, height } = context;
    if (!decals) return drawn;
    const [albedo, shading, emissive] = (['gBufferAlbedo', 'gBufferNormal', 'gBufferEmissive'] as const).map((name) =>
      plan.createTexture({ name: `${name} with decals`, format: gBufferFormats[name], width, height, usage: COMPUTED }),
    );
    plan.addPass({
      name: decalPass.name,
      module: beside(import.meta.url, 'record-decals.js'),
      params: decalPass,
      values: plan.addValue((inputs): DecalDispatch => {
        const { source, decals } = inputs.scene.tick;
        return { source, decalCount: (decals?.length ?? 0) / DECAL_WORDS, layers: viewOf(inputs).setup.config.layers };
      }),
      after: [context.scene.objectsReady],
      uses: {
        ...drawn.surfaces,
        view,
        decals,
        draws: drawn.triangles.uses.draws,
        drawIndices: drawn.triangles.uses.drawIndices,
        pickMap: use.read(context.pickMap),
        albedo: use.write(albedo),
        shading: use.write(shading),
        emissive: use.write(emissive),
      },
      bindless: 'all',
    });
    const marked = {
      gBufferAlbedo: use.read(albedo),
      gBufferNormal: use.read(shading),
      gBufferEmissive: use.read(emissive),
    };
    return { ...drawn, surfaces: { ...drawn.surfaces, ...marked } };
  };
