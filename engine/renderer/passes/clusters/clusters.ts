// Also in glsl/clusters.glsl.

import { computePass } from '../../../frame/plan/compute-pass.js';
import type { FrameBufferRange, ResourceUse } from '../../../frame/plan/declarations.js';
import { use } from '../../../frame/plan/declarations.js';
import { BLOCK_LIGHTS, tilesAlong } from '../../jobs/view-blocks.js';
import type { Compile, RenderContext, Uses } from '../../render-context.js';
import { beside } from '../../render-context.js';

const SLICES = 128;
const BLOCK_WORDS = 1 + BLOCK_LIGHTS / 32;

/**
 * Returns a function that declares light culling. Its result has the uses that glsl/clusters.glsl needs, and a cleared
 * visibility bit for each light.
 */
export async function loadClusters(compile: Compile) {
  const pipeline = await compile({ name: 'light clusters', compute: beside(import.meta.url, 'clusters.comp.glsl') });

  return (context: RenderContext, lights: ResourceUse): { clusters: Uses; lightsSeen: FrameBufferRange } => {
    const { plan, frame, viewOf, view, width, height, asyncQueue } = context;
    const scratch = (name: string, size: number) =>
      plan.importBuffer(name, (inputs) => viewOf(inputs).scratch.buffer(name, size));
    const maskCount = tilesAlong(width) * tilesAlong(height) + SLICES;
    const masks = scratch('light masks', maskCount * frame.lightBlocks * BLOCK_WORDS * 4);
    const size = (frame.lightBlocks * BLOCK_LIGHTS) / 8;
    const lightsSeen = { buffer: scratch('lights seen', size), offset: 0, size };
    plan.addPass(
      computePass({
        name: pipeline.name,
        queue: asyncQueue,
        pipeline,
        threads: [frame.lightBlocks * pipeline.groupSize[0], maskCount],
        uses: { view, lights, newMasks: use.write(masks), lightsSeen: use.write(lightsSeen) },
      }),
    );
    return { clusters: { lights, lightMasks: use.read(masks) }, lightsSeen };
  };
}
