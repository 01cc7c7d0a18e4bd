import { computePass } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { fullMipCount, sizeAtMip } from '../../../gpu/resources.js';
import { addImagePass, beside, COMPUTED, type Compile, type RenderContext } from '../../render-context.js';

/** The chain omits this many of the smallest mips, so the glow covers the same fraction of any picture. */
const LEVELS_LEFT_OUT = 4;

/** Returns a function that declares bloom: a mip chain, and one pass that sums the mips at half resolution. */
export async function loadBloom(compile: Compile) {
  const [downsample, gather] = await Promise.all([
    compile({ name: 'bloom chain', compute: beside(import.meta.url, 'downsample.comp.glsl') }),
    compile({ name: 'bloom', compute: beside(import.meta.url, 'gather.comp.glsl') }),
  ]);

  return (context: RenderContext, color: ResourceUse): ResourceUse | undefined => {
    if (!context.shape.hasBloom) return undefined;
    const { plan } = context;
    const { name } = downsample;
    const width = sizeAtMip(context.width, 1);
    const height = sizeAtMip(context.height, 1);
    const mips = Math.max(fullMipCount(width, height) - LEVELS_LEFT_OUT, 1);
    const chain = plan.createTexture({ name, format: 'rgba16float', width, height, mips, usage: COMPUTED });
    for (let mip = 0; mip < mips; mip++) {
      const uses = { source: mip === 0 ? color : use.read(chain, { mip: mip - 1 }), result: use.write(chain, { mip }) };
      const threads = [sizeAtMip(width, mip), sizeAtMip(height, mip)] as const;
      const constants = { highlightDamping: mip === 0 ? 0.02 : 0 };
      plan.addPass(computePass({ name, pipeline: downsample, threads, constants, uses }));
    }
    return use.read(
      addImagePass(context, { pipeline: gather, uses: { chain: use.read(chain) }, constants: { mips }, spacing: 2 }),
    );
  };
}
