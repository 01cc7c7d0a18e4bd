// Draws blended objects in any order, as layers.glsl describes.

import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { TextureDesc } from '../../../gpu/addon.js';
import { Feature } from '../../../resources/draw-features.js';
import { beside, COMPUTED, type RenderContext, type Uses } from '../../render-context.js';
import { addCulling } from '../draws/culling.js';
import { defineMeshPass, definePixelPass, MESH_PASS_FEATURES, type MeshPass } from '../draws/mesh-pass.js';
import type { AddFog } from '../fog/fog.js';
import { type DrawnView, previousTransformsOf } from '../g-buffer/g-buffer.js';
import type { LightUses } from '../lighting/lighting.js';
import { DEPTH_FORMAT } from '../raster/raster-target.js';
import { addPeeled, refractionPasses } from '../refraction/refraction.js';
import type { SweepParams } from './record-blended.js';
import type { PixelParams } from './record-pixels.js';

const RECORD_BLENDED = beside(import.meta.url, 'record-blended.js');
const RECORD_PIXELS = beside(import.meta.url, 'record-pixels.js');
const FRONT_FOG = beside(import.meta.url, 'front-fog.js');

/** Also in layers.glsl. */
const [HEADER_PLANES, LAYER_PLANES, MAX_LAYERS] = [5, 3, 8];
/** It holds every layer at 3840 x 2160. A larger picture has fewer. */
const LAYER_BYTES = 2 ** 30;
const FORMAT = 'rgba16float';

const sweep = {
  vertex: beside(import.meta.url, 'forward.vert.glsl'),
  instanceWords: 2,
  blend: 'premultiplied',
  depthFormat: DEPTH_FORMAT,
  depthWrite: false,
  // Equal depths pass, so that a decal shows on the surface that it lies in. The bias covers a step of snapping.
  depthCompare: 'greaterOrEqual',
  slopeBias: 1 / 128,
} as const;

export const forwardPasses = {
  clear: definePixelPass('forward clear', beside(import.meta.url, 'clear.comp.glsl')),
  depths: defineMeshPass({
    name: 'forward depths',
    shaders: { ...sweep, fragment: beside(import.meta.url, 'depths.frag.glsl'), colorFormats: [FORMAT] },
    features: MESH_PASS_FEATURES | Feature.transmissive,
    shades: 'all',
    switches: ['MOTION'],
  }),
  shading: defineMeshPass({
    name: 'forward',
    shaders: { ...sweep, fragment: beside(import.meta.url, 'forward.frag.glsl'), colorFormats: [FORMAT, FORMAT] },
    features: MESH_PASS_FEATURES | Feature.transmissive | Feature.extended,
    shades: 'all',
    switches: ['TINTS'],
  }),
  nearest: definePixelPass('forward nearest', beside(import.meta.url, 'nearest.comp.glsl')),
  resolve: definePixelPass('forward resolve', beside(import.meta.url, 'resolve.comp.glsl')),
};

/** The picture with its blended objects, and what later passes need to know of them. */
export interface Blended {
  color: ResourceUse;
  /** Without the layers, but with the tail. */
  behind: ResourceUse;
  /** Of anti-aliasing/traits.glsl. */
  traits: ResourceUse;
  /** Of depths.frag.glsl. */
  drift: ResourceUse;
  /** Of particles/quad.frag.glsl. */
  cover: ResourceUse;
}

/** A layer's refraction takes as many planes again. */
function capacityFor(pixels: number, hasRefractions: boolean): number {
  const fitting = Math.floor((LAYER_BYTES / (4 * pixels) - HEADER_PLANES) / (LAYER_PLANES * (hasRefractions ? 2 : 1)));
  return Math.min(Math.max(fitting, 1), MAX_LAYERS);
}

/** Blends objects over `color`. */
export function addForward(
  context: RenderContext,
  { surfaces, motion }: DrawnView,
  lights: LightUses,
  color: ResourceUse,
  addFog: AddFog,
): Blended | undefined {
  const { plan, frame, shape, values, view, meshUses, pickMap, width, height } = context;
  if (!frame.hasBlended) return undefined;
  const after = [addCulling(context, 'cull blended', { list: 'blended', pipelineKeys: 'blendedKey' })];
  const create = (name: string, desc?: Partial<TextureDesc>) =>
    plan.createTexture({ name, format: FORMAT, width, height, usage: [...COMPUTED, 'target'], ...desc });
  const planes = LAYER_PLANES * capacityFor(width * height, frame.hasTransmissive);
  const createPlanes = (name: string, layers: number) => create(name, { format: 'r32uint', layers, usage: COMPUTED });
  const layers = createPlanes('layers', HEADER_PLANES + planes);
  const refractions = frame.hasTransmissive ? createPlanes('refractions', planes) : undefined;
  const [drift, tailTally, result, traits] = ['drift', 'tail tally', 'blended', 'traits'].map((name) => create(name));
  const cover = create('cover', shape.rainCapacity > 0 || frame.particles ? {} : { width: 1, height: 1 });

  const dispatch = (params: PixelParams, uses: Uses) =>
    plan.addPass({ name: params.meshPass.name, module: RECORD_PIXELS, params, values, after, uses });
  const draw = (meshPass: MeshPass, targets: Uses, uses: Uses) =>
    plan.addPass({
      name: meshPass.name,
      module: RECORD_BLENDED,
      params: { meshPass, targets: Object.keys(targets) } satisfies SweepParams,
      values,
      after,
      uses: {
        ...meshUses,
        ...uses,
        ...targets,
        indices: use.geometry(meshUses.indices.resource),
        layers: use.modify(layers),
        depth: use.depthTest(surfaces.gBufferDepth.resource),
      },
      alsoUses: context.shownTargets,
      bindless: 'all',
    });

  dispatch(
    { meshPass: forwardPasses.clear },
    { layers: use.write(layers), drift: use.write(drift), tailTally: use.write(tailTally) },
  );
  const opaque = { motion, pickMap: use.read(pickMap) };
  draw(forwardPasses.depths, { drift: use.color(drift) }, { ...previousTransformsOf(context), ...opaque });
  draw(
    forwardPasses.shading,
    { color: use.color(color.resource), tailTally: use.color(tailTally) },
    { ...lights, ...(refractions && { refractions: use.write(refractions) }) },
  );
  const addFrontFog = () => {
    const nearest = create('nearest layer', { format: 'r32float' });
    dispatch({ meshPass: forwardPasses.nearest }, { layers: use.read(layers), nearest: use.write(nearest) });
    const gBufferDepth = use.read(nearest);
    return {
      gBufferDepth,
      airlight: addFog(context, { ...surfaces, gBufferDepth }, lights, { imports: FRONT_FOG, after }),
    };
  };
  const fog = shape.hasFog ? addFrontFog() : undefined;
  dispatch(
    {
      meshPass: forwardPasses.resolve,
      refracting: refractions && refractionPasses.resolve,
      constants: { hasAirlight: fog ? 1 : 0 },
    },
    {
      view,
      gBufferDepth: fog?.gBufferDepth ?? context.blank,
      airlight: fog?.airlight ?? context.blank,
      gBufferNormal: surfaces.gBufferNormal,
      color,
      layers: use.read(layers),
      ...(refractions &&
        addPeeled(context, color, { layers: use.read(layers), refractions: use.read(refractions) }, after)),
      tailTally: use.read(tailTally),
      drift: use.read(drift),
      result: use.write(result),
      newTraits: use.write(traits),
      cover: use.write(cover),
      pickMap: use.modify(pickMap),
    },
  );
  return {
    color: use.read(result),
    behind: color,
    traits: use.read(traits),
    drift: use.read(drift),
    cover: use.read(cover),
  };
}
