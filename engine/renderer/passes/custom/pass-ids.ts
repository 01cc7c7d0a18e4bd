// Gives users' passes the object ids in a texture of their own. The pick map is for the graphics queue alone.

import { type TransientTexture, use } from '../../../frame/plan/declarations.js';
import type { TextureDesc } from '../../../gpu/addon.js';
import { placeAfter } from '../../../scene/scene-pass.js';
import { beside, COMPUTED, type RenderContext } from '../../render-context.js';
import { definePixelPass } from '../draws/mesh-pass.js';
import type { LateDispatch } from '../draws/record-dispatch.js';

const RECORD_DISPATCH = beside(import.meta.url, '../draws/record-dispatch.js');

const meshPass = definePixelPass('object ids', beside(import.meta.url, 'ids.comp.glsl'));

export const idsNameAt = (place: number): string => (place < placeAfter('lighting') ? 'opaque ids' : 'object ids');

export const idsDesc = (place: number, width: number, height: number): TextureDesc => ({
  name: idsNameAt(place),
  format: 'r32uint',
  width,
  height,
  usage: COMPUTED,
});

export function addIds({ plan, values, pickMap, width, height }: RenderContext, place: number): TransientTexture {
  const ids = plan.createTexture(idsDesc(place, width, height));
  plan.addPass({
    name: meshPass.name,
    module: RECORD_DISPATCH,
    params: { meshPass, threads: [width, height] } satisfies LateDispatch,
    values,
    uses: { pickMap: use.read(pickMap), ids: use.write(ids) },
  });
  return ids;
}
