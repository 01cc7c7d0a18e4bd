// Draws emitters' particles. A tick uploads their records once. Each view turns those into quads, sorts them, and blends
// them over its picture after anti-aliasing, which could not follow them.

import type { PlanBuilder } from '../../../frame/app/plan-builder.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { FrameInputs, FrameShape } from '../../frame-shape.js';
import { beside, COMPUTED, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import type { LightUses } from '../lighting/lighting.js';
import { particlePassDefiner, QuadPasses } from './quads.js';
import { GROUP_PARTICLES, type ParticleValues } from './record-particles.js';

const FORMAT = 'rgba16float';
/** Also in sort.comp.glsl. */
const MERGE_WAYS = 16;

const define = particlePassDefiner();
export const particlePasses = {
  quads: define.compute('particle quads', 'quads'),
  sort: define.compute('sort particles', 'sort'),
  clear: define.compute('particles clear', 'clear'),
  draw: define.draw('particles', { colorFormats: [FORMAT], blend: 'premultiplied' }),
  merge: define.compute('particles merge', 'merge'),
};

interface Picture {
  color: ResourceUse;
  /** Of anti-aliasing/traits.glsl. */
  traits: ResourceUse | undefined;
}

export function addEmitterUpload(
  plan: PlanBuilder<FrameInputs>,
  { particles: capacity, views }: FrameShape,
): RenderContext['emitters'] {
  if (!capacity || views.every(({ shading }) => shading !== 'lit')) return undefined;
  const [styles, runs] = ['particle styles', 'particle runs'].map((name) =>
    plan.scratchBuffer(name, capacity.tableBytes),
  );
  plan.addPass({
    name: 'upload emitters',
    module: beside(import.meta.url, '../draws/copy-tables.js'),
    params: plan.addValue(({ scene: { tick } }) => ({ styles: tick.particles?.styles, runs: tick.particles?.runs })),
    uses: { styles: use.copyDest(styles), runs: use.copyDest(runs) },
  });
  return { styles: use.read(styles), runs: use.read(runs) };
}

/** `cover` is the blended objects'. */
export function addParticles(
  context: RenderContext,
  { gBufferDepth, gBufferNormal }: GBuffer,
  lights: LightUses,
  cover: ResourceUse | undefined,
  picture: Picture,
): Picture {
  const { plan, frame, viewOf, width, height, emitters } = context;
  if (!emitters || !frame.particles) return picture;
  const capacity = frame.particles.particles;
  const values = plan.addValue((inputs): ParticleValues => {
    const { particles, source } = inputs.scene.tick;
    const { layers } = viewOf(inputs).values;
    return { source, count: particles?.count ?? 0, runCount: particles?.runCount ?? 0, layers };
  });
  const quads = new QuadPasses(context, values, capacity, (name, size) => plan.scratchBuffer(`particle ${name}`, size));
  quads.make(particlePasses.quads, { ...emitters, ...lights });
  for (let runLength = GROUP_PARTICLES; runLength < capacity; runLength *= MERGE_WAYS)
    quads.reorder(particlePasses.sort, { runLength });

  const create = (name: string, usage = COMPUTED) => plan.createTexture({ name, format: FORMAT, width, height, usage });
  const layer = create('particles', [...COMPUTED, 'target']);
  const [result, traits] = [create('with particles'), create('particle traits')];
  quads.fill(particlePasses.clear, { result: use.write(layer) });
  quads.draw(particlePasses.draw, { styles: emitters.styles, gBufferDepth, layer: use.color(layer) }, cover);
  const under = { gBufferNormal, color: picture.color, traits: picture.traits ?? picture.color };
  quads.fill(
    particlePasses.merge,
    { ...under, layer: use.read(layer), result: use.write(result), newTraits: use.write(traits) },
    { hasTraits: picture.traits ? 1 : 0 },
  );
  return { color: use.read(result), traits: use.read(traits) };
}
