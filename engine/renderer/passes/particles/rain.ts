// Draws the emitters of scene/effects/rain.ts. Their drops only add light, so they are spared the sort and the merge: they
// have a layer of their own, which the tone map adds.

import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { RUN_WORDS, STYLE_WORDS } from '../../../scene/effects/particle-records.js';
import { DROPS_PER_EMITTER, rainEmittersFor } from '../../../scene/effects/rain.js';
import { beside, COMPUTED, type RenderContext, type Uses } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import { particlePassDefiner, QuadPasses } from './quads.js';
import type { ParticleValues } from './record-particles.js';

const FORMAT = 'rg11b10float';

const define = particlePassDefiner(['RAIN']);
export const rainPasses = {
  quads: define.compute('rain quads', 'rain-quads'),
  gather: define.compute('rain gather', 'gather'),
  clear: define.compute('rain clear', 'clear'),
  draw: define.draw('rain draw', {
    colorFormats: [FORMAT],
    depthFormat: 'depth32float',
    depthWrite: false,
    blend: 'additive',
  }),
};

/** In emitters. It is a power of two, so that heavier rain seldom needs a new plan, or 0 for no rain. */
export const rainCapacityFor = (density: number, distance: number): number =>
  2 ** Math.ceil(Math.log2(rainEmittersFor(density, distance)));

/** Declares the drops' quads. Returns a function that declares their draw, and gives its layer. */
export function addRain(context: RenderContext, clusters: Uses) {
  const { plan, shape, viewOf, width, height, asyncQueue: queue } = context;
  if (shape.rainCapacity === 0) return undefined;
  const bufferOf = (name: string, size: number) =>
    plan.importBuffer(`rain ${name}`, (inputs) => viewOf(inputs).scratch.buffer(`rain ${name}`, size));
  const [styles, runs] = [bufferOf('styles', STYLE_WORDS * 4), bufferOf('runs', shape.rainCapacity * RUN_WORDS * 4)];
  plan.addPass({
    name: 'upload rain',
    queue,
    module: beside(import.meta.url, 'upload-rain.js'),
    values: context.values,
    uses: { styles: use.copyDest(styles), runs: use.copyDest(runs) },
  });

  const values = plan.addValue((inputs): ParticleValues => {
    const { surroundings, effects } = viewOf(inputs).values;
    const runCount = rainEmittersFor(surroundings.rain.density, effects.rain?.distance ?? 0);
    return { source: inputs.scene.tick.source, count: runCount * DROPS_PER_EMITTER, runCount, layers: 1 };
  });
  const quads = new QuadPasses(context, values, shape.rainCapacity * DROPS_PER_EMITTER, bufferOf, queue);
  quads.make(rainPasses.quads, { styles: use.read(styles), runs: use.read(runs), ...clusters });
  quads.reorder(rainPasses.gather);

  return ({ gBufferDepth }: GBuffer, cover: ResourceUse | undefined): ResourceUse => {
    const layer = plan.createTexture({ name: 'rain', format: FORMAT, width, height, usage: [...COMPUTED, 'target'] });
    quads.fill(rainPasses.clear, { result: use.write(layer) });
    quads.draw(rainPasses.draw, { layer: use.color(layer), depth: use.depthTest(gBufferDepth.resource) }, cover);
    return use.read(layer);
  };
}
