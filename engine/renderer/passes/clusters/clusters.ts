import { computePass } from '../../../frame/plan/compute-pass.js';
import { use } from '../../../frame/plan/declarations.js';
import { type BufferRange, rangeOf } from '../../../gpu/resources.js';
import type { KeptResources } from '../../kept-resources.js';
import { beside, type Compile, type RenderContext, type Uses } from '../../render-context.js';

const TILE_PIXELS = 32;
/** Along each axis. A larger picture has larger tiles. */
const MOST_TILES = 96;
// The next three are also in glsl/clusters.glsl.
const SLICES = 128;
const BLOCK_LIGHTS = 1024;
const BLOCK_WORDS = 1 + BLOCK_LIGHTS / 32;

const tilesAlong = (pixels: number) => Math.min(Math.ceil(pixels / TILE_PIXELS), MOST_TILES);

export function clusterGrid({ width, height, scene }: Pick<RenderContext, 'width' | 'height' | 'scene'>) {
  return {
    columns: tilesAlong(width),
    rows: tilesAlong(height),
    blocks: Math.max(Math.ceil(scene.lightCount / BLOCK_LIGHTS), 1),
  };
}

/** Returns what declares the light culling. That gives the uses that glsl/clusters.glsl needs, and a cleared bit a light. */
export async function loadClusters(compile: Compile, scratch: KeptResources) {
  const pipeline = await compile({ name: 'light clusters', compute: beside(import.meta.url, 'clusters.comp.glsl') });

  return (context: RenderContext): { clusters: Uses; lightsSeen: BufferRange } => {
    const { frame, scene, view, asyncQueue } = context;
    const { columns, rows, blocks } = clusterGrid(context);
    const maskCount = columns * rows + SLICES;
    const masks = scratch.buffer({ name: 'light masks', size: maskCount * blocks * BLOCK_WORDS * 4 });
    const size = (blocks * BLOCK_LIGHTS) / 8;
    const lightsSeen = rangeOf(scratch.buffer({ name: 'lights seen', size }), 0, size);
    const lights = use.read(scene.lights);
    frame.addPass(
      computePass({
        name: pipeline.name,
        queue: asyncQueue,
        pipeline,
        threads: [blocks * pipeline.groupSize[0], maskCount],
        uses: { view, lights, newMasks: use.write(masks), lightsSeen: use.write(lightsSeen) },
      }),
    );
    return { clusters: { lights, lightMasks: use.read(masks) }, lightsSeen };
  };
}
