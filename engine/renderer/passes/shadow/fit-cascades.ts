// The pass that fits a view's cascades to what it sees, and sends them. It follows the camera's culling.

import type { Vec2 } from '../../../common/values.js';
import type { PassContext } from '../../../frame/plan/declarations.js';
import { type BufferRange, rangeOf } from '../../../gpu/resources.js';
import { MAX_CASCADES } from '../../effects.js';
import { cameraOf, cascadesOf, castsSunShadow, type ViewValues } from '../../jobs/view-values.js';
import { type ListName, listOf } from '../../views/view-lists.js';
import { areNested, readSlices, writeSlices } from './cascades.js';
import { NestedSlicer, SuccessiveSlicer } from './slices.js';
import { surveyDepths } from './view-depths.js';

export const SUN_SHADOW_BYTES = 512;

/** This worker's scratch. */
const block = new Float32Array(SUN_SHADOW_BYTES / 4);

function slicesFor(values: ViewValues, listNames: readonly ListName[]): Vec2[] {
  const { lists, effects, surroundings } = values;
  if (!effects.shadows || !castsSunShadow(values)) return [];
  const camera = cameraOf(values);
  const reach = Math.min(surroundings.sun.shadowDistance ?? camera.far, camera.far);
  const [nested, successive] = [new NestedSlicer(camera, reach), new SuccessiveSlicer(camera, reach)];
  const seen = listNames.map((name) => listOf(lists, name));
  const range = surveyDepths(lists.source.world, seen, camera, (depth, radius) => {
    nested.add(depth, radius);
    successive.add(depth, radius);
  });
  // Fog takes shadows too, all the way from the eye.
  if (surroundings.fog.density > 0 && effects.volumetricFog) range.nearest = 0;
  if (!(range.nearest < reach && range.farthest > camera.near)) return [];
  const kept = values.age > 0 ? readSlices(values.slices) : [];
  return (nested.suits(areNested(kept)) ? nested : successive).slices(range, effects.shadows.cascades, kept);
}

/** `SunShadow` of glsl/sun-shadow.glsl. The last cascade's span is repeated in the unused entries. */
function packCascades(values: ViewValues): Float32Array {
  const cascades = cascadesOf(values);
  const reach = values.surroundings.sun.shadowDistance ?? 1e30;
  block.fill(0);
  cascades.forEach(({ matrix, span: [start, end], texel, texelDepth }, index) => {
    block.set(matrix, index * 16);
    block.fill((start + end) / 2, MAX_CASCADES * 16 + index, MAX_CASCADES * 17);
    block.fill((end - start) / 2, MAX_CASCADES * 17 + index, MAX_CASCADES * 18);
    block[MAX_CASCADES * 18 + index] = texel;
    block.set([cascades.length, texelDepth, values.effects.contactShadows?.steps ?? 0, reach], MAX_CASCADES * 19);
  });
  return block;
}

/** `params` names the lists of what the camera sees. */
export default function fitCascades({
  commands,
  resources,
  upload,
  params,
  values,
}: PassContext<ListName[], ViewValues>): void {
  writeSlices(values.slices, slicesFor(values, params));
  commands.copyBuffer(
    upload(packCascades(values)),
    rangeOf((resources.block as BufferRange).buffer, 0, SUN_SHADOW_BYTES),
  );
}
