// Moves a view's finished picture to its viewport or its render target, and a render target's back out.

import type { GraphRecorder } from '../../../frame/app/graph-recorder.js';
import type { Picture } from '../../../frame/app/readback.js';
import type { DispatchChanges } from '../../../frame/plan/compute-pass.js';
import { computePass } from '../../../frame/plan/compute-pass.js';
import type { FrameTexture, LastingTexture, ResourceUse } from '../../../frame/plan/declarations.js';
import { use } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { GpuTexture } from '../../../gpu/resources.js';
import type { Compile, RenderContext } from '../../render-context.js';
import { beside, COMPUTED, pictureDesc } from '../../render-context.js';

const WHOLE = { corner: [0, 0] };

export async function loadBlits(compile: Compile) {
  const compute = beside(import.meta.url, 'blit.comp.glsl');
  const [toViewport, toTarget, fromTarget] = await Promise.all([
    compile({ name: 'to viewport', compute, defines: { FORMAT: 'rgba8', CONVERT: 'vec3' } }),
    compile({ name: 'to target', compute, defines: { FORMAT: 'rgba16f', CONVERT: 'decodeSrgb' } }),
    compile({ name: 'from target', compute, defines: { FORMAT: 'rgba8', CONVERT: 'encodeSrgb' } }),
  ]);
  const blit = (pipeline: Pipeline, source: FrameTexture | LastingTexture, result: ResourceUse) =>
    computePass({
      name: pipeline.name,
      pipeline,
      threads: [source.width, source.height],
      constants: WHOLE,
      uses: { source: use.read(source), result },
    });

  return {
    addToViewport({ plan, viewOf }: RenderContext, source: FrameTexture, picture: FrameTexture): void {
      const values = plan.addValue((inputs): DispatchChanges => {
        const { x, y } = viewOf(inputs).setup.config;
        return { constants: { corner: [x, y] } };
      });
      plan.addPass({ ...blit(toViewport, source, use.modify(picture)), values, keep: true });
    },

    addToTarget({ plan, viewOf, width, height }: RenderContext, source: FrameTexture): void {
      const desc = { name: 'render target', format: 'rgba16float', width, height, usage: COMPUTED } as const;
      const target = plan.importTexture(desc, (inputs) => viewOf(inputs).setup.config.target?.resource as GpuTexture);
      plan.addPass(blit(toTarget, source, use.write(target)));
    },

    readTarget(recorder: GraphRecorder, target: LastingTexture): Promise<Picture> {
      const picture = recorder.createTexture(pictureDesc(target.width, target.height));
      recorder.addPass(blit(fromTarget, target, use.write(picture)));
      return recorder.readTexture(picture);
    },
  };
}
