import { merge } from '../../../common/merge.js';
import { computePass } from '../../../frame/plan/compute-pass.js';
import { type PassContext, type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { BufferRange, GpuBuffer, TextureView } from '../../../gpu/resources.js';
import { beside, type Compile, DRAWN, type RenderContext, type Uses } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

const FORMAT = 'rg11b10float';
const MOST_DROPS = 2 ** 20;
/** The sizes of the records in drops.glsl. */
const [DROP_BYTES, STREAK_BYTES, DRAW_BYTES] = [16, 48, 16];

type DrawRain = (gBuffer: GBuffer) => ResourceUse;

/** Returns what declares the simulation. That returns what declares the drawing, which gives a layer of light to add. */
export async function loadRain(compile: Compile) {
  const [move, gather, draw] = await Promise.all([
    compile({ name: 'rain move', compute: beside(import.meta.url, 'move.comp.glsl') }),
    compile({ name: 'rain gather', compute: beside(import.meta.url, 'gather.comp.glsl') }),
    compile({
      name: 'rain draw',
      vertex: beside(import.meta.url, 'streak.vert.glsl'),
      fragment: beside(import.meta.url, 'streak.frag.glsl'),
      colorFormats: [FORMAT],
      depthFormat: 'depth32float',
      depthWrite: false,
      blend: 'additive',
      cull: 'none',
    }),
  ]);

  const simulated = new WeakMap<GpuBuffer, { age: number; count: number }>();

  return (context: RenderContext, clusters: Uses): DrawRain | undefined => {
    const { frame, scene, effects, environment, temporal, view, width, height, asyncQueue: queue } = context;
    const { density, velocity } = environment.rain;
    if (!effects.rain || density === 0) return undefined;
    const reach = effects.rain.distance;
    const groups = Math.ceil(Math.min(density * (2 * reach) ** 3, MOST_DROPS) / move.groupSize[0]);
    const count = groups * move.groupSize[0];
    const { kept } = temporal;
    const drops = kept.buffer({ name: 'rain drops', size: count * DROP_BYTES });
    const groupCounts = kept.buffer({ name: 'rain counts', size: groups * 4 });
    const streaks = kept.buffer({ name: 'rain streaks', size: count * STREAK_BYTES });
    const drawArguments = kept.buffer({ name: 'rain arguments', size: DRAW_BYTES });

    // The rain may have started or thickened since the frame before.
    const last = simulated.get(drops);
    const keptDrops = last?.age === temporal.age - 1 ? last.count : 0;
    simulated.set(drops, { age: temporal.age, count });

    // Both passes have these as storage, so the graph puts UAV barriers between them.
    const state = { view, drops: use.modify(drops), groupCounts: use.modify(groupCounts) };
    const constants = { velocity, reach, deltaTime: scene.deltaTime, keptDrops, groups };
    const uses = merge(state, clusters, { newStreaks: use.write(streaks), drawArguments: use.write(drawArguments) });
    const threads = [count] as const;
    frame.addPass(computePass({ name: move.name, pipeline: move, queue, threads, constants, uses: state }));
    frame.addPass(computePass({ name: gather.name, pipeline: gather, queue, threads, constants, uses }));

    return ({ gBufferDepth }) => {
      const layer = frame.createTexture({ name: 'rain', format: FORMAT, width, height, usage: DRAWN });
      const uses = {
        view,
        streaks: use.read(streaks),
        drawArguments: use.indirect(drawArguments),
        layer: use.clearedColor(layer),
        depth: use.depthTest(gBufferDepth.resource),
      };
      frame.addPass({ name: draw.name, module: import.meta.url, params: draw, uses });
      return use.read(layer);
    };
  };
}

export default function recordStreaks({ commands, resources, params: pipeline }: PassContext<Pipeline>): void {
  commands.beginRendering({
    colors: [{ view: resources.layer as TextureView, clear: [0, 0, 0, 0] }],
    depth: { view: resources.depth as TextureView, readOnly: true },
  });
  commands.setPipeline(pipeline);
  commands.bind(resources);
  commands.drawIndirect(resources.drawArguments as BufferRange);
  commands.endRendering();
}
