// The rain is a source of the quads that particles.ts draws. Its drops wrap about the camera, so each view moves its own.
// They only add light, so they need no sort, and the tone map lays them over the picture.

import { computePass } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { RAIN_GROUP_DROPS } from '../../jobs/view-blocks.js';
import { addImagePass, beside, type Compile, type RenderContext, type Uses } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import { DRAW_BYTES, QUAD_BYTES, quadShaders, RECORD_QUADS } from './quads.js';

const FORMAT = 'rg11b10float';
const STEP = beside(import.meta.url, 'rain-step.js');
/** The size of a drop in rain-drops.glsl. */
const DROP_BYTES = 16;
const defines = { EMITTED: 0 };

type DrawRain = (gBuffer: GBuffer, cover: ResourceUse | undefined) => ResourceUse;

/** Returns a function that declares the simulation. That returns one that declares the draw into an additive layer. */
export async function loadRain(compile: Compile) {
  const [move, gather, clear, draw] = await Promise.all([
    compile({ name: 'rain move', compute: beside(import.meta.url, 'rain-move.comp.glsl') }),
    compile({ name: 'rain gather', compute: beside(import.meta.url, 'rain-quads.comp.glsl') }),
    compile({ name: 'rain clear', compute: beside(import.meta.url, 'clear.comp.glsl'), defines }),
    compile({
      name: 'rain draw',
      ...quadShaders,
      defines,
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
    const quads = buffer('rain quads', rainCapacity * QUAD_BYTES);
    const drawArguments = buffer('rain arguments', DRAW_BYTES);

    // Both passes have these as storage, so the graph puts UAV barriers between them.
    const state = { view, drops: use.modify(drops), groupCounts: use.modify(groupCounts) };
    const uses = { ...state, ...clusters, newQuads: use.write(quads), drawArguments: use.write(drawArguments) };
    const step = { queue, threads: [0], imports: STEP, values: context.values } as const;
    plan.addPass(computePass({ ...step, name: move.name, pipeline: move, uses: state }));
    plan.addPass(computePass({ ...step, name: gather.name, pipeline: gather, uses }));

    return ({ gBufferDepth }, cover) => {
      const layer = addImagePass(context, { pipeline: clear, uses: {}, format: FORMAT, isTarget: true });
      const uses = {
        view,
        quads: use.read(quads),
        drawArguments: use.indirect(drawArguments),
        cover: cover ?? context.blank,
        layer: use.color(layer),
        depth: use.depthTest(gBufferDepth.resource),
      };
      plan.addPass({
        name: draw.name,
        module: RECORD_QUADS,
        params: { pipeline: draw, constants: { hasCover: cover ? 1 : 0 } },
        uses,
      });
      return use.read(layer);
    };
  };
}
