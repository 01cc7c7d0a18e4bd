// Works out the shape of a frame, when no frame before it had the same settings.

import type { Environment } from '../scene/environment.js';
import { partitionsFor } from '../scene/jobs/draw-list.js';
import type { SceneTick } from '../scene/scene-ticker.js';
import type { CustomShape, FrameShape, ViewShape } from './frame-shape.js';
import { tracesOf } from './jobs/jitter.js';
import { lightBlocksFor } from './jobs/view-blocks.js';
import { castsSunShadow } from './jobs/view-values.js';
import { lampAtlasOf } from './passes/lamp-shadows/lamp-atlas.js';
import { rainCapacityFor } from './passes/particles/rain.js';
import { skyDistanceOf } from './passes/sky-occlusion/sky-atlas.js';
import type { ReadbackKind, ViewReadbacks } from './sensors/readback-kinds.js';
import { type FrameSetup, isMetered, type ViewSetup } from './views/view-setup.js';

export interface ShapedView {
  setup: ViewSetup;
  /** The index of the view's origin among the frame's origins. */
  origin: number;
  custom: { shape: CustomShape } | undefined;
  readbacks: ViewReadbacks | undefined;
}

type Outputs = Pick<FrameShape, 'workers' | 'environmentMips' | 'shownTargets' | 'samples'> & {
  isStill: boolean;
  isDraft: boolean;
  isPresented: boolean;
  isReadBack: boolean;
};

function shapeOfView(
  { setup, origin, custom, readbacks }: ShapedView,
  environment: Environment,
  { lightCount, materialKinds }: SceneTick,
  output: ViewShape['output'],
  isStill: boolean,
): ViewShape {
  const hasLights = lightCount > 0;
  const { index, width, height, shading, target, quality, effects } = setup.config;
  const { daylight, fog, rain, ground } = environment;
  const hasGround = ground !== undefined && shading === 'lit';
  const hasSkyOcclusion = skyDistanceOf(effects, environment) > 0;
  const sun = castsSunShadow({ effects, directionals: setup.directionals }) ? effects.shadows : undefined;
  const samples = effects.antiAliasing?.frames ?? 1;
  const lampAtlas = lampAtlasOf(hasLights ? effects : {});
  return {
    index,
    width,
    height,
    shading,
    output: target ? 'target' : shading === 'sensors' ? 'none' : output,
    origin,
    cascades: sun?.cascades ?? 0,
    shadowSize: sun?.size ?? 0,
    lampAtlas,
    skyMapSize: hasSkyOcclusion ? (effects.skyOcclusion?.size ?? 0) : 0,
    reflectionSpacing: effects.reflections?.spacing ?? 0,
    rainCapacity: rainCapacityFor(rain.density, effects.rain?.distance ?? 0),
    hasShadowTints: materialKinds.tinting && (sun !== undefined || lampAtlas.columns > 0),
    hasAmbientOcclusion: effects.ambientOcclusion !== undefined,
    isAutoExposed: isMetered(setup),
    hasDaylight: daylight !== undefined,
    hasSkyOcclusion,
    hasGround,
    hasGroundTints: hasGround && materialKinds.tinting,
    hasBouncedLight: Boolean(effects.bouncedLight?.steps),
    hasFog:
      effects.volumetricFog !== undefined && fog.density > 0 && (hasLights || setup.directionals[0].illuminance > 0),
    quality,
    hasAntiAliasing: effects.antiAliasing !== undefined,
    isStill,
    sharesTraces: isStill && tracesOf(samples) < samples,
    hasBloom: effects.bloom !== undefined,
    readbacks: Object.keys(readbacks ?? {}) as ReadbackKind[],
    hasOverlay: setup.overlay !== undefined,
    custom: custom?.shape,
  };
}

/** `views` are in drawing order. */
export function shapeOfFrame(
  setup: FrameSetup,
  views: readonly ShapedView[],
  tick: SceneTick,
  { isPresented, isReadBack, isDraft, isStill, ...counts }: Outputs,
): FrameShape {
  const { size } = setup.config;
  const viewports = views
    .map((view) => view.setup.config)
    .filter(({ target, shading }) => !target && shading !== 'sensors');
  const isWhole = viewports.length === 1 && viewports[0].width === size?.[0] && viewports[0].height === size[1];
  const output = isDraft ? 'none' : isWhole ? 'picture' : 'viewport';
  const hasLights = tick.lightCount > 0;
  const hasOverlay = setup.overlay !== undefined;
  return {
    ...counts,
    systems: tick.systemShapes,
    partitions: partitionsFor(tick.source.world.cellCount),
    hasLights,
    lightBlocks: lightBlocksFor(tick.lightCount),
    hasBlended: tick.materialKinds.blended,
    hasTransmissive: tick.materialKinds.transmissive,
    displacement: tick.library.displacement,
    hasExtended: tick.materialKinds.extended,
    hasCharacters: tick.characters !== undefined,
    hasDecals: tick.decals !== undefined,
    particles: tick.particles?.capacity,
    picture: size && !isDraft ? { width: size[0], height: size[1], isPresented, isReadBack, hasOverlay } : undefined,
    views: views.map((view) => shapeOfView(view, setup.environment, tick, output, isStill)),
  };
}
