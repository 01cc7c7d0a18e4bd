// Coloured shadows of glass and blended surfaces: the translucent shadows of Filion and McNaughton, "StarCraft II:
// Effects and Techniques", 2008. One atlas has every shadow map at half its size. It holds the optical depth of what lies
// in front of the opaque casters, and the depth of the nearest such layer.

import { type ResourceUse, type TaskId, use } from '../../../frame/plan/declarations.js';
import type { Format } from '../../../gpu/protocol.js';
import { Feature } from '../../../resources/draw-features.js';
import { beside, DRAWN, type RenderContext, type Uses } from '../../render-context.js';
import { addCulling } from '../draws/culling.js';
import { defineMeshPass, MESH_PASS_FEATURES } from '../draws/mesh-pass.js';
import { DEPTH_FORMAT } from '../raster/raster-target.js';
import { mapShapeOf } from '../shadow/map-shape.js';
import type { TintParams } from './record-tints.js';

const RECORD_TINTS = beside(import.meta.url, 'record-tints.js');
const FORMAT = 'rg11b10float';

function defineTintPasses(name: string, depthClamp: boolean) {
  const vertex = beside(import.meta.url, 'tint.vert.glsl');
  const shaders = { vertex, fragment: beside(import.meta.url, 'tint.frag.glsl'), instanceWords: 1, depthClamp };
  return {
    depths: defineMeshPass({
      name: `${name} depths`,
      shaders: { ...shaders, depthFormat: DEPTH_FORMAT, slopeBias: -1 },
      features: Feature.posed | Feature.displaced | Feature.doubleSided | Feature.mirrored,
      shades: 'none',
      switches: ['DEPTH_ONLY'],
    }),
    colors: defineMeshPass({
      name,
      shaders: { ...shaders, colorFormats: [FORMAT], blend: 'additive' },
      features: MESH_PASS_FEATURES | Feature.transmissive,
      shades: 'all',
    }),
  };
}

export const tintPasses = { sun: defineTintPasses('sun tints', true), lamps: defineTintPasses('lamp tints', false) };

/** What tints.glsl needs. */
export interface ShadowTints {
  shadowTints: ResourceUse;
  tintDepths: ResourceUse;
}

/** `maps` have the opaque casters, and `placed` the tasks that decide their viewports. */
function addAtlas(
  context: RenderContext,
  kind: 'shadow' | 'ground',
  maps: Uses,
  { cascadeSize, lampsSize }: Pick<TintParams, 'cascadeSize' | 'lampsSize'>,
  placed: TaskId[],
): ShadowTints {
  const { plan, frame, shape, values, view, meshUses } = context;
  const size = { width: Math.max(cascadeSize * shape.cascades, lampsSize), height: cascadeSize + lampsSize };
  const create = (name: string, format: Format) => plan.createTexture({ name, format, ...size, usage: DRAWN });
  const names = kind === 'ground' ? ['ground tint depths', 'ground tints'] : ['tint depths', 'shadow tints'];
  const [depths, colors] = [create(names[0], DEPTH_FORMAT), create(names[1], FORMAT)];
  const after = [...placed, addCulling(context, 'cull tints', { list: 'tints', pipelineKeys: 'tintKey' })];

  const meshPassesOf = (step: TintParams['step']): TintParams['meshPasses'] =>
    kind === 'ground'
      ? { ground: tintPasses.sun[step] }
      : {
          ...(cascadeSize > 0 && { sun: tintPasses.sun[step] }),
          ...(lampsSize > 0 && { lamps: tintPasses.lamps[step] }),
        };
  const add = (name: string, step: TintParams['step'], uses: Uses) =>
    plan.addPass({
      name,
      module: RECORD_TINTS,
      params: { step, meshPasses: meshPassesOf(step), cascadeSize, lampsSize } satisfies TintParams,
      values,
      after,
      uses: { ...meshUses, view, indices: use.geometry(meshUses.indices.resource), ...uses },
      ...((step === 'colors' || frame.displacement === 'textured') && {
        alsoUses: context.shownTargets,
        bindless: 'all',
      }),
    });
  add(names[0], 'depths', { atlas: use.clearedDepth(depths) });
  add(names[1], 'colors', { atlas: use.clearedColor(colors), ...maps });
  return { shadowTints: use.read(colors), tintDepths: use.read(depths) };
}

export function addShadowTints(
  context: RenderContext,
  maps: { sun: ResourceUse; lamps: ResourceUse },
  placed: TaskId[],
): ShadowTints {
  const { shape, blank } = context;
  if (!shape.hasShadowTints) return { shadowTints: blank, tintDepths: blank };
  const sizes = { cascadeSize: shape.shadowSize >> 1, lampsSize: mapShapeOf(shape, 'lamps').width / 2 };
  return addAtlas(context, 'shadow', maps, sizes, placed);
}

export function addGroundTints(context: RenderContext, ground: ResourceUse): ShadowTints {
  const { shape, blank } = context;
  if (!shape.hasGroundTints) return { shadowTints: blank, tintDepths: blank };
  const sizes = { cascadeSize: 0, lampsSize: mapShapeOf(shape, 'ground').width / 2 };
  return addAtlas(context, 'ground', { ground }, sizes, []);
}
