import { computePass } from '../../../frame/plan/compute-pass.js';
import { type PassContext, type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { BufferRange, TextureView } from '../../../gpu/resources.js';
import { RAIN_GROUP_DROPS } from '../../jobs/view-blocks.js';
import { addImagePass, beside, type Compile, type RenderContext, type Uses } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

const FORMAT = 'rg11b10float';
const STEP = beside(import.meta.url, 'step.js');
/** The sizes of the records in drops.glsl. */
const [DROP_BYTES, STREAK_BYTES, DRAW_BYTES] = [16, 48, 16];

type DrawRain = (gBuffer: GBuffer, cover: ResourceUse | undefined) => ResourceUse;

/** Returns a function that declares the simulation. That returns one that declares the draw into an additive layer. */
export async function loadRain(compile: Compile) {
  const [move, gather, clear, draw] = await Promise.all([
    compile({ name: 'rain move', compute: beside(import.meta.url, 'move.comp.glsl') }),
    compile({ name: 'rain gather', compute: beside(import.meta.url, 'gather.comp.glsl') }),
    compile({ name: 'rain clear', compute: beside(import.meta.url, 'clear.comp.glsl') }),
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

  return (context: RenderContext, clusters: Uses): DrawRain | undefined => {
    const { plan, shape, viewOf, view, asyncQueue: queue } = context;
    const { rainCapacity } = shape;
    if (rainCapacity === 0) return undefined;
    const buffer = (name: string, size: number) =>
      plan.importBuffer(name, (inputs) => viewOf(inputs).history.kept.buffer(name, size));
    const drops = buffer('rain drops', rainCapacity * DROP_BYTES);
    const groupCounts = buffer('rain counts', (rainCapacity / RAIN_GROUP_DROPS) * 4);
    const streaks = buffer('rain streaks', rainCapacity * STREAK_BYTES);
    const drawArguments = buffer('rain arguments', DRAW_BYTES);

    // Both passes have these as storage, so the graph puts UAV barriers between them.
    const state = { view, drops: use.modify(drops), groupCounts: use.modify(groupCounts) };
    const uses = { ...state, ...clusters, newStreaks: use.write(streaks), drawArguments: use.write(drawArguments) };
    const step = { queue, threads: [0], imports: STEP, values: context.values } as const;
    plan.addPass(computePass({ ...step, name: move.name, pipeline: move, uses: state }));
    plan.addPass(computePass({ ...step, name: gather.name, pipeline: gather, uses }));

    return ({ gBufferDepth }, cover) => {
      const layer = addImagePass(context, { pipeline: clear, uses: {}, format: FORMAT, isTarget: true });
      const uses = {
        view,
        streaks: use.read(streaks),
        drawArguments: use.indirect(drawArguments),
        cover: cover ?? context.blank,
        layer: use.color(layer),
        depth: use.depthTest(gBufferDepth.resource),
      };
      plan.addPass({
        name: draw.name,
        module: import.meta.url,
        params: { pipeline: draw, hasCover: cover ? 1 : 0 },
        uses,
      });
      return use.read(layer);
    };
  };
}

export default function recordStreaks({
  commands,
  resources,
  params,
}: PassContext<{ pipeline: Pipeline; hasCover: number }>): void {
  commands.beginRendering({
    colors: [{ view: resources.layer as TextureView }],
    depth: { view: resources.depth as TextureView, readOnly: true },
  });
  commands.setPipeline(params.pipeline);
  commands.bind(resources);
  commands.setConstants({ hasCover: params.hasCover });
  commands.drawIndirect(resources.drawArguments as BufferRange);
  commands.endRendering();
}
