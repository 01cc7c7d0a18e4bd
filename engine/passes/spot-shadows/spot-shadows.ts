import { type ResourceUse, use } from '../../frame/declarations.js';
import { merge } from '../../merge.js';
import { defineFamily } from '../draws/draw-family.js';
import { beside, type RenderContext } from '../render-context.js';
import type { AtlasParams } from './record-atlas.js';

/** Floats keep their precision however far a light reaches. */
const FORMAT = 'depth32float';
const RECORD_ATLAS = beside(import.meta.url, 'record-atlas.js');
const LIGHTS_A_CHUNK = 4;

export const atlasColumnsFor = (lights: number): number => Math.ceil(Math.sqrt(lights));

const family = defineFamily({
  name: 'spot shadows',
  projection: beside(import.meta.url, 'projection.glsl'),
  raster: { depthFormat: FORMAT, slopeBias: -2 },
});

/** Which lights are nearest is known only on the workers, so the pass has a tile for each that there may be. */
export function addSpotShadows(context: RenderContext): ResourceUse | undefined {
  const { frame, scene, camera, effects } = context;
  if (!effects.spotShadows || scene.lightCount === 0) return undefined;
  const { count, size } = effects.spotShadows;
  const columns = atlasColumnsFor(count);
  const shape = { format: FORMAT, width: columns * size, height: columns * size } as const;
  const atlas = frame.createTexture({ name: 'spot shadow atlas', ...shape, usage: ['target', 'sampled'] });
  const { shadowed, task } = scene.shadowedLights;
  const params: AtlasParams = { family, shadowed, source: scene.cullSource, eye: camera.position, columns, size };
  frame.addPass({
    name: family.name,
    module: RECORD_ATLAS,
    params,
    chunks: Math.min(Math.ceil(count / LIGHTS_A_CHUNK), frame.workers),
    after: [task],
    uses: merge(context.meshUses, { lights: use.read(scene.lights), atlas: use.clearedDepth(atlas) }),
    alsoUses: scene.textures.cuttingUses,
    settledUses: scene.textures.settled,
  });
  return use.read(atlas);
}
