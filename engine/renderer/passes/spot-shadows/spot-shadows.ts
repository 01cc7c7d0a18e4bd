import { merge } from '../../../common/merge.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { beside, DRAWN, type RenderContext } from '../../render-context.js';
import { listsFor } from '../draws/draw-pass.js';
import { defineMeshPass } from '../draws/mesh-pass.js';
import type { AtlasParams } from './record-atlas.js';

/** Floats keep their precision however far a light reaches. */
const FORMAT = 'depth32float';
const RECORD_ATLAS = beside(import.meta.url, 'record-atlas.js');

export const atlasColumnsFor = (lights: number): number => Math.ceil(Math.sqrt(lights));

const meshPass = defineMeshPass({
  name: 'spot shadows',
  projection: beside(import.meta.url, 'projection.glsl'),
  raster: { depthFormat: FORMAT, slopeBias: -2 },
});

export function addSpotShadows(context: RenderContext): ResourceUse | undefined {
  const { frame, scene, camera, effects } = context;
  if (!effects.spotShadows || scene.lightCount === 0) return undefined;
  const { count, size } = effects.spotShadows;
  const columns = atlasColumnsFor(count);
  const width = columns * size;
  const atlas = frame.createTexture({ name: 'spot shadow atlas', format: FORMAT, width, height: width, usage: DRAWN });
  const { list, task } = scene.culling.shadowedLights('cull spot shadows', count, camera.position);
  const params: AtlasParams = { meshPass, list, source: scene.library.drawSource, columns, size };
  frame.addPass({
    name: meshPass.name,
    module: RECORD_ATLAS,
    params,
    chunks: listsFor(list, frame.workers),
    after: [task],
    uses: merge(context.meshUses, { lights: use.read(scene.lights), atlas: use.clearedDepth(atlas) }),
    alsoUses: scene.library.textures.cuttingUses,
    settledUses: scene.library.textures.settled,
  });
  return use.read(atlas);
}
