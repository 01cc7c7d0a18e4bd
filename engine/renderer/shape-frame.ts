// Works out the shape of a frame, when no frame before it had the same settings.

import type { Environment } from '../scene/environment.js';
import { partitionsFor } from '../scene/jobs/draw-list.js';
import type { SceneTick } from '../scene/scene-ticker.js';
import type { CustomShape, FrameShape, ViewShape } from './frame-shape.js';
import { lightBlocksFor, rainCapacityFor } from './jobs/view-blocks.js';
import { castsSunShadow } from './jobs/view-values.js';
import { lampAtlasOf } from './passes/lamp-shadows/lamp-atlas.js';
import { skyDistanceOf } from './passes/sky-occlusion/sky-atlas.js';
import { type FrameSetup, isMetered, type ViewSetup } from './views/view-setup.js';

export interface ShapedView {
  setup: ViewSetup;
  /** The index of the view's origin among the frame's origins. */
  origin: number;
  custom: { shape: CustomShape } | undefined;
}

type Outputs = Pick<FrameShape, 'workers' | 'environmentMips' | 'shownTargets'> & {
  isPresented: boolean;
  isReadBack: boolean;
};

function shapeOfView(
  { setup, origin, custom }: ShapedView,
  { daylight, fog, rain }: Environment,
  hasLights: boolean,
  isWhole: boolean,
): ViewShape {
  const { index, width, height, shading, target, effects } = setup.config;
  const sun = castsSunShadow({ effects, directionals: setup.directionals }) ? effects.shadows : undefined;
  return {
    index,
    width,
    height,
    shading,
    output: target ? 'target' : isWhole ? 'picture' : 'viewport',
    origin,
    cascades: sun?.cascades ?? 0,
    shadowSize: sun?.size ?? 0,
    lampAtlas: lampAtlasOf(hasLights ? effects : {}),
    skyMapSize: skyDistanceOf(effects, daylight !== undefined) > 0 ? (effects.skyOcclusion?.size ?? 0) : 0,
    reflectionSpacing: effects.reflections?.spacing ?? 0,
    rainCapacity: rainCapacityFor(rain.density, effects.rain?.distance ?? 0),
    hasAmbientOcclusion: effects.ambientOcclusion !== undefined,
    isAutoExposed: isMetered(setup),
    hasDaylight: daylight !== undefined,
    hasBouncedLight: Boolean(effects.bouncedLight?.steps),
    hasFog:
      effects.volumetricFog !== undefined && fog.density > 0 && (hasLights || setup.directionals[0].illuminance > 0),
    hasAntiAliasing: effects.antiAliasing !== undefined,
    hasBloom: effects.bloom !== undefined,
    hasOverlay: setup.overlay !== undefined,
    custom: custom?.shape,
  };
}

/** `views` are in drawing order. */
export function shapeOfFrame(
  setup: FrameSetup,
  views: readonly ShapedView[],
  tick: SceneTick,
  { isPresented, isReadBack, ...counts }: Outputs,
): FrameShape {
  const { size } = setup.config;
  const viewports = views.map((view) => view.setup.config).filter(({ target }) => !target);
  const isWhole = viewports.length === 1 && viewports[0].width === size?.[0] && viewports[0].height === size[1];
  const hasLights = tick.lightCount > 0;
  const hasOverlay = setup.overlay !== undefined;
  return {
    ...counts,
    systems: tick.systemShapes,
    partitions: partitionsFor(tick.source.world.cellCount),
    hasLights,
    lightBlocks: lightBlocksFor(tick.lightCount),
    hasBlended: tick.library.hasBlendedMaterials,
    hasTransmissive: tick.library.hasTransmissiveMaterials,
    hasExtended: tick.library.hasExtendedMaterials,
    hasCharacters: tick.characters !== undefined,
    particles: tick.particles?.capacity,
    picture: size && { width: size[0], height: size[1], isPresented, isReadBack, hasOverlay },
    views: views.map((view) => shapeOfView(view, setup.environment, hasLights, isWhole)),
  };
}
