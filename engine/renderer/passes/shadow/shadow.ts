import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { MAX_CASCADES } from '../../effects.js';
import { beside, DRAWN, type RenderContext } from '../../render-context.js';
import { drawPass } from '../draws/draw-pass.js';
import { defineMeshPass } from '../draws/mesh-pass.js';
import { type Cascade, fitCascades, shadowDistanceFor } from './cascades.js';

const FORMAT = 'depth16';
const cullNames = Array.from({ length: MAX_CASCADES }, (_, layer) => `cull shadow ${layer}`);
/** The filter would blur away the shadow of anything whose radius is under this many texels. */
const SMALLEST_CASTER = 2;

/** What glsl/sun-shadow.glsl needs. Without a map, the block says that there are no cascades. */
export interface SunShadow {
  shadowMap: ResourceUse;
  sunShadow: ResourceUse;
}

/** The last cascade fills the places that are left. */
function packCascades(cascades: readonly Cascade[]): Float32Array {
  const block = new Float32Array(MAX_CASCADES * 18 + 1);
  cascades.forEach(({ matrix, end, texel }, index) => {
    block.set(matrix, index * 16);
    block.fill(end, MAX_CASCADES * 16 + index, MAX_CASCADES * 17);
    block[MAX_CASCADES * 17 + index] = texel;
  });
  block[MAX_CASCADES * 18] = cascades.length;
  return block;
}

// Depth is clamped, so that casters between the sun and the map still count.
const meshPass = defineMeshPass({
  name: 'shadow',
  projection: beside(import.meta.url, 'projection.glsl'),
  raster: { depthFormat: FORMAT, depthClamp: true, slopeBias: -2 },
});

/** Declares the sun's cascades. Each has its own culling jobs and its own pass. */
export function addSunShadow(context: RenderContext): SunShadow {
  const { frame, scene, camera, effects } = context;
  const { direction, illuminance } = context.directionals[0];
  const { shadowDistance = shadowDistanceFor(camera) } = context.environment.sun;
  if (!effects.shadows || illuminance === 0)
    return { shadowMap: context.blank, sunShadow: use.read(frame.addConstants(packCascades([]))) };

  const { cascades: layers, size } = effects.shadows;
  const cascades = fitCascades(camera, direction, Math.min(shadowDistance, camera.far), layers, size);
  const map = frame.createTexture({
    name: 'shadow map',
    format: FORMAT,
    width: size,
    height: size,
    layers,
    usage: DRAWN,
  });
  cascades.forEach(({ matrix, planes, texel }, layer) => {
    const view = {
      planes,
      eye: camera.position,
      smallestRadius: SMALLEST_CASTER * texel,
      pipelineKeys: 'depthKey',
    } as const;
    frame.addPass(
      drawPass(context, scene.culling.view(cullNames[layer], view), {
        meshPass,
        colors: [],
        depth: 'map',
        constants: { lightViewProjection: matrix },
        uses: { map: use.clearedDepth(map, { layer }) },
        alsoUses: scene.library.textures.cuttingUses,
      }),
    );
  });
  return { shadowMap: use.read(map), sunShadow: use.read(frame.addConstants(packCascades(cascades))) };
}
