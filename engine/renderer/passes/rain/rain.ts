import type { DispatchChanges } from '../../../frame/plan/compute-pass.js';
import { computePass } from '../../../frame/plan/compute-pass.js';
import { type PassContext, type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { BufferRange, GpuBuffer, TextureView } from '../../../gpu/resources.js';
import type { ViewInputs } from '../../frame-shape.js';
import type { ViewValues } from '../../jobs/view-values.js';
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

  const [threads] = move.groupSize;
  const countOf = ({ effects, surroundings }: ViewValues) => {
    const wanted = surroundings.rain.density * (2 * (effects.rain?.distance ?? 0)) ** 3;
    return Math.ceil(Math.min(wanted, MOST_DROPS) / threads) * threads;
  };
  const simulated = new WeakMap<GpuBuffer, { age: number; count: number; reach: number }>();

  /** Notes the step as taken. */
  function stepOf({ values, history, elapsed }: ViewInputs): DispatchChanges {
    const { age, effects, surroundings } = values;
    const [count, reach] = [countOf(values), effects.rain?.distance ?? 0];
    const drops = history.kept.buffer('rain drops', count * DROP_BYTES);
    // The rain may have started or thickened since the frame before.
    const last = simulated.get(drops);
    const keptDrops = last?.age === age - 1 && last.reach === reach ? last.count : 0;
    simulated.set(drops, { age, count, reach });
    const { velocity } = surroundings.rain;
    return { threads: [count], constants: { velocity, reach, deltaTime: elapsed, keptDrops, groups: count / threads } };
  }

  return (context: RenderContext, clusters: Uses): DrawRain | undefined => {
    const { plan, shape, viewOf, view, width, height, asyncQueue: queue } = context;
    if (!shape.hasRain) return undefined;
    const buffer = (name: string, bytesOf: (count: number) => number) =>
      plan.importBuffer(name, (inputs) => {
        const { history, values } = viewOf(inputs);
        return history.kept.buffer(name, bytesOf(countOf(values)));
      });
    const drops = buffer('rain drops', (count) => count * DROP_BYTES);
    const groupCounts = buffer('rain counts', (count) => (count / threads) * 4);
    const streaks = buffer('rain streaks', (count) => count * STREAK_BYTES);
    const drawArguments = buffer('rain arguments', () => DRAW_BYTES);

    // Both passes have these as storage, so the graph puts UAV barriers between them.
    const state = { view, drops: use.modify(drops), groupCounts: use.modify(groupCounts) };
    const uses = { ...state, ...clusters, newStreaks: use.write(streaks), drawArguments: use.write(drawArguments) };
    const values = plan.addValue((inputs) => stepOf(viewOf(inputs)));
    const step = { queue, threads: [0], values } as const;
    plan.addPass(computePass({ ...step, name: move.name, pipeline: move, uses: state }));
    plan.addPass(computePass({ ...step, name: gather.name, pipeline: gather, uses }));

    return ({ gBufferDepth }) => {
      const layer = plan.createTexture({ name: 'rain', format: FORMAT, width, height, usage: DRAWN });
      const uses = {
        view,
        streaks: use.read(streaks),
        drawArguments: use.indirect(drawArguments),
        layer: use.clearedColor(layer),
        depth: use.depthTest(gBufferDepth.resource),
      };
      plan.addPass({ name: draw.name, module: import.meta.url, params: draw, uses });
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
