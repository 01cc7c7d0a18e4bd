// Prefilters an environment map for split-sum image-based lighting: Karis, "Real Shading in Unreal Engine 4", 2013.
// On the workers, one job downsamples the mips, and then one chunk per mip filters and uploads it.
import type { JobContext, PassContext } from '../../frame/plan/declarations.js';
import type { TextureView } from '../../gpu/resources.js';
import { storeHalves } from './halves.js';
import { convolve, type Panorama, rowsOf } from './panorama.js';
import { resampleInto } from './resample.js';

/** The last mips are GGX-filtered, and alpha grows by this ratio per mip. It must match glsl/environment.glsl. */
const [LOBE_MIPS, LOBE_GROWTH] = [4, 3.2];

export interface EnvironmentParams {
  step: 'shrink' | 'send';
  levels: Panorama[];
  /** The radiance to store as 1. */
  unit: number;
}

function send({ commands, resources, upload, params, chunk }: PassContext<EnvironmentParams>): void {
  const { levels, unit } = params;
  const fromLast = levels.length - 1 - chunk;
  const { width, texels } = fromLast < LOBE_MIPS ? convolve(levels[chunk], LOBE_GROWTH ** -fromLast) : levels[chunk];
  const halves = new Uint16Array(texels.length);
  storeHalves(texels, unit, halves);
  const map = resources.map as TextureView;
  commands.copyToTexture(upload(halves), width * 8, { ...map, mip: map.mip + chunk, mipCount: 1 });
}

export default function fillEnvironment(context: JobContext<EnvironmentParams>): void {
  const { step, levels } = context.params;
  if (step === 'send') send(context as PassContext<EnvironmentParams>);
  else for (let level = 1; level < levels.length; level++) resampleInto(rowsOf(levels[level - 1]), levels[level]);
}
