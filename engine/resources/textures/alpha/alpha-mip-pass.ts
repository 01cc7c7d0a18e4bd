import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Format } from '../../../gpu/protocol.js';
import type { TextureView } from '../../../gpu/resources.js';
import { type PipelineTable, sharedPipeline } from '../../../gpu/shaders/shared-pipelines.js';

export const ALPHA_MIP_PASS = import.meta.url;
export const alphaFormats = { premultiplied: 'rgba8srgb', shares: 'rg8unorm' } as const;

export interface AlphaMipParams {
  pipelines: PipelineTable;
  /** The pass uses `source 0` and `target 0`, and so on. */
  count: number;
}

/** Compiled on first use, since most programs need neither. Materials' keys count up from 0, so these count down. */
function pipelineFor(pipelines: PipelineTable, format: Format) {
  const SHARES = Number(format === alphaFormats.shares);
  return sharedPipeline(pipelines, Number.MAX_SAFE_INTEGER - SHARES, () => ({
    name: `alpha mip ${format}`,
    vertex: new URL('alpha-mip.vert.glsl', import.meta.url).href,
    fragment: new URL('alpha-mip.frag.glsl', import.meta.url).href,
    defines: { SHARES },
    colorFormats: [format],
    cull: 'none',
  }));
}

/** Draws one mip of several images. A compute shader cannot store to an sRGB texture. */
export default function drawAlphaMips({ commands, resources, params }: PassContext<AlphaMipParams>): void {
  for (let index = 0; index < params.count; index++) {
    const view = resources[`target ${index}`] as TextureView;
    commands.beginRendering({ colors: [{ view, clear: [0, 0, 0, 0] }] });
    commands.setPipeline(pipelineFor(params.pipelines, view.texture.format));
    commands.bind({ source: resources[`source ${index}`] });
    commands.setConstants({ isFirst: Number(view.mip === 0) });
    commands.draw(3);
    commands.endRendering();
  }
}
