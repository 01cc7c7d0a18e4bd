// Fills an environment map on the workers: a job makes the plain mips, then a chunk for each mip filters and sends it.
import type { JobContext, PassContext } from '../../frame/plan/declarations.js';
import type { TextureView } from '../../gpu/resources.js';
import { convolve, type Panorama, resample } from './panorama.js';

/** The last mips hold GGX lobes, each this many times as wide as the one before. Also in glsl/environment.glsl. */
const [LOBE_MIPS, LOBE_GROWTH] = [4, 3.2];
const LARGEST_HALF = 65504;

export interface EnvironmentParams {
  step: 'shrink' | 'send';
  levels: Panorama[];
}

function toHalves(values: Float32Array): Uint16Array {
  const scaled = new Float32Array(1);
  const bits = new Uint32Array(scaled.buffer);
  const halves = new Uint16Array(values.length);
  for (let at = 0; at < values.length; at++) {
    // This gives a float the exponent bias of a half, so that only its low bits are left to round away.
    scaled[0] = Math.min(values[at], LARGEST_HALF) * 2 ** -112;
    halves[at] = (bits[0] + 0x1000) >>> 13;
  }
  return halves;
}

function send({ commands, resources, upload, params: { levels }, chunk: mip }: PassContext<EnvironmentParams>): void {
  const fromLast = levels.length - 1 - mip;
  const { width, texels } = fromLast < LOBE_MIPS ? convolve(levels[mip], LOBE_GROWTH ** -fromLast) : levels[mip];
  commands.copyToTexture(upload(toHalves(texels)), width * 8, { ...(resources.map as TextureView), mip, mipCount: 1 });
}

export default function fillEnvironment(context: JobContext<EnvironmentParams>): void {
  const { step, levels } = context.params;
  if (step === 'send') send(context as PassContext<EnvironmentParams>);
  else for (let level = 1; level < levels.length; level++) resample(levels[level - 1], levels[level]);
}
