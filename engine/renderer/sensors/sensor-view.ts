// A view's depth, normals, ids and motion come from a second view of the same camera, which has no jitter and no
// lighting, and draws blended surfaces as opaque. So one visibility buffer decides all four, and the picture is unchanged.

import type { DispatchUpdate } from '../../frame/plan/compute-pass.js';
import { use } from '../../frame/plan/declarations.js';
import { Feature } from '../../resources/draw-features.js';
import type { ViewValues } from '../jobs/view-values.js';
import { defineMeshPass } from '../passes/draws/mesh-pass.js';
import type { LateDispatch } from '../passes/draws/record-dispatch.js';
import type { AddGBuffer } from '../passes/g-buffer/g-buffer.js';
import { beside, COMPUTED, type RenderContext, type Uses } from '../render-context.js';
import { sensorOutputs } from './outputs.js';
import { readbackFormats } from './readback-kinds.js';
import { addViewReadback } from './view-readbacks.js';

const RECORD_DISPATCH = beside(import.meta.url, '../passes/draws/record-dispatch.js');
const RECORD_DISPLACED = beside(import.meta.url, '../passes/surfaces/record-displaced.js');
const INFINITY_BITS = 0x7f800000;

/** One pipeline serves every draw. */
export const SENSOR_FEATURES = Feature.posed;
export const sensorPass = defineMeshPass({
  name: 'sensors',
  shaders: { compute: beside(import.meta.url, 'sensors.comp.glsl') },
  features: SENSOR_FEATURES,
  shades: 'none',
  switches: ['SPRITES'],
});

export const displacedDepth = defineMeshPass({
  name: 'displaced depth',
  shaders: { compute: beside(import.meta.url, 'displaced-depth.comp.glsl') },
  features: Feature.posed | Feature.sprite | Feature.displaced,
  shades: 'none',
});

export function addSensorView(context: RenderContext, addGBuffer: AddGBuffer): void {
  const { plan, shape, values, meshUses, width, height } = context;
  const { surfaces, motion: objectMotion, triangles } = addGBuffer(context, 'anyKey');
  const pickMap = use.read(context.pickMap);
  // Unless the normals are read, the graph leaves out the materials' pass.
  const gBufferNormal = shape.readbacks.includes('normal') ? surfaces.gBufferNormal : pickMap;
  const uses: Uses = { ...meshUses, ...triangles.uses, pickMap, objectMotion, gBufferNormal };
  const results = sensorOutputs.map((name) => {
    const isWanted = shape.readbacks.includes(name);
    const extent = isWanted ? { width, height } : { width: 1, height: 1 };
    const texture = plan.createTexture({
      name: `${name} output`,
      format: readbackFormats[name],
      ...extent,
      usage: COMPUTED,
    });
    uses[name] = use.write(texture);
    return { name, isWanted, texture };
  });
  plan.addPass({
    name: sensorPass.name,
    module: RECORD_DISPATCH,
    params: {
      meshPass: sensorPass,
      features: SENSOR_FEATURES,
      threads: [width, height],
      constants: { infinity: INFINITY_BITS },
    } satisfies LateDispatch,
    imports: import.meta.url,
    values,
    uses,
  });
  const depth = results.find(({ name, isWanted }) => name === 'depth' && isWanted);
  if (depth && context.frame.displacement !== 'none')
    plan.addPass({
      name: displacedDepth.name,
      module: RECORD_DISPLACED,
      params: displacedDepth,
      values,
      after: [triangles.tableReady],
      uses: { ...meshUses, ...triangles.uses, ...triangles.tileUses, depth: use.modify(depth.texture) },
      alsoUses: context.shownTargets,
      bindless: 'all',
    });
  for (const { name, isWanted, texture } of results) if (isWanted) addViewReadback(context, name, texture);
}

export default (({ age }) => ({ constants: { hasPrevious: age > 0 ? 1 : 0 } })) satisfies DispatchUpdate<ViewValues>;
