// Declares the pictures that glass shows, as refraction.glsl and peel.comp.glsl describe.

import { type ResourceUse, type TaskId, use } from '../../../frame/plan/declarations.js';
import { fullMipCount, sizeAtMip } from '../../../gpu/resources.js';
import { beside, COMPUTED, type RenderContext, type Uses } from '../../render-context.js';
import { definePixelPass } from '../draws/mesh-pass.js';
import type { GlassParams } from './record-glass.js';

const RECORD_GLASS = beside(import.meta.url, 'record-glass.js');
/** The smallest mips are wider than any blur. */
const MIPS_LEFT_OUT = 1;
const FORMAT = 'rgba16float';

/** For a view with a transmissive object in it. */
export const refractionPasses = {
  blur: definePixelPass('refraction chain', beside(import.meta.url, '../bloom/downsample.comp.glsl')),
  peel: definePixelPass('forward peel', beside(import.meta.url, 'peel.comp.glsl')),
  resolve: definePixelPass('forward resolve refraction', beside(import.meta.url, '../forward/resolve.comp.glsl'), [
    'REFRACTION',
  ]),
};

/** The mip chain of `color`, from half its size, that rough glass shows. */
function addBlurred({ plan, values, ...size }: RenderContext, color: ResourceUse, after: TaskId[]): ResourceUse {
  const meshPass = refractionPasses.blur;
  const [width, height] = [sizeAtMip(size.width, 1), sizeAtMip(size.height, 1)];
  const mips = Math.max(fullMipCount(width, height) - MIPS_LEFT_OUT, 1);
  const chain = plan.createTexture({ name: meshPass.name, format: FORMAT, width, height, mips, usage: COMPUTED });
  for (let mip = 0; mip < mips; mip++) {
    const uses = { source: mip === 0 ? color : use.read(chain, { mip: mip - 1 }), result: use.write(chain, { mip }) };
    const params: GlassParams = {
      meshPass,
      step: 'blur',
      width: sizeAtMip(width, mip),
      height: sizeAtMip(height, mip),
    };
    plan.addPass({ name: meshPass.name, module: RECORD_GLASS, params, values, after, uses });
  }
  return use.read(chain);
}

/** What see-through.glsl needs for each pixel's nearest glass. */
export function addPeeled(context: RenderContext, color: ResourceUse, stored: Uses, after: TaskId[]): Uses {
  const { plan, values, view, width, height } = context;
  const meshPass = refractionPasses.peel;
  const peeled = plan.createTexture({ name: meshPass.name, format: FORMAT, width, height, usage: COMPUTED });
  const seeing = (behind: ResourceUse) => ({ ...stored, behind, blurred: addBlurred(context, behind, after) });
  const uses = { ...seeing(color), view, result: use.write(peeled) };
  const params: GlassParams = { meshPass, step: 'peel', width, height };
  plan.addPass({ name: meshPass.name, module: RECORD_GLASS, params, values, after, uses });
  return seeing(use.read(peeled));
}
