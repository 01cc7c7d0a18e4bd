// Draws emitters' particles. A tick simulates them once. Each view turns them into quads, sorts those, and blends them
// over its picture after anti-aliasing, which could not follow them.

import type { PlanBuilder } from '../../../frame/app/plan-builder.js';
import { type FrameValue, type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { FrameInputs, FrameShape } from '../../frame-shape.js';
import { beside, COMPUTED, type RenderContext, type Uses } from '../../render-context.js';
import { defineMeshPass, type MeshPass } from '../draws/mesh-pass.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import type { LightUses } from '../lighting/lighting.js';
import { DRAW_BYTES, QUAD_BYTES, quadShaders } from './quads.js';
import { GROUP_PARTICLES, type ParticleParams, type ParticleValues } from './record-particles.js';

const RECORD = beside(import.meta.url, 'record-particles.js');
const FORMAT = 'rgba16float';
/** The sizes of a `Particle` and of a sort key. */
const [PARTICLE_BYTES, KEY_BYTES] = [64, 8];
/** Also in sort.comp.glsl. */
const MERGE_WAYS = 16;

const shared = { features: 0, shades: 'all', switches: ['EMITTED'] } as const;
const inCompute = (name: string, file: string) =>
  defineMeshPass({ ...shared, name, shaders: { compute: beside(import.meta.url, file) } });

/** As mesh passes, they are compiled only if a scene has an emitter. */
export const particlePasses = {
  simulate: inCompute('simulate particles', 'simulate.comp.glsl'),
  quads: inCompute('particle quads', 'quads.comp.glsl'),
  sort: inCompute('sort particles', 'sort.comp.glsl'),
  clear: inCompute('particles clear', 'clear.comp.glsl'),
  draw: defineMeshPass({
    ...shared,
    name: 'particles',
    shaders: { ...quadShaders, colorFormats: [FORMAT], blend: 'premultiplied' },
  }),
  merge: inCompute('particles merge', 'merge.comp.glsl'),
};

interface Picture {
  color: ResourceUse;
  /** Of anti-aliasing/traits.glsl. */
  traits: ResourceUse | undefined;
}

const addValues = (plan: PlanBuilder<FrameInputs>, layersOf: (inputs: FrameInputs) => number): FrameValue =>
  plan.addValue((inputs): ParticleValues => {
    const { particles, source } = inputs.scene.tick;
    return { source, count: particles?.count ?? 0, runCount: particles?.runCount ?? 0, layers: layersOf(inputs) };
  });

export function addParticleSimulation(
  plan: PlanBuilder<FrameInputs>,
  { particles: capacity, views }: FrameShape,
): RenderContext['particles'] {
  if (!capacity || views.every(({ shading }) => shading !== 'lit')) return undefined;
  const [styles, runs] = ['particle styles', 'particle runs'].map((name) =>
    plan.scratchBuffer(name, capacity.tableBytes),
  );
  const particles = plan.scratchBuffer('particles', capacity.particles * PARTICLE_BYTES);
  plan.addPass({
    name: 'upload emitters',
    module: beside(import.meta.url, '../draws/copy-tables.js'),
    params: plan.addValue(({ scene: { tick } }) => ({ styles: tick.particles?.styles, runs: tick.particles?.runs })),
    uses: { styles: use.copyDest(styles), runs: use.copyDest(runs) },
  });
  plan.addPass({
    name: particlePasses.simulate.name,
    module: RECORD,
    params: { step: 'simulate', meshPass: particlePasses.simulate } satisfies ParticleParams,
    values: addValues(plan, () => 0),
    uses: { styles: use.read(styles), runs: use.read(runs), newParticles: use.write(particles) },
  });
  return { styles: use.read(styles), particles: use.read(particles) };
}

/** `cover` is the blended objects'. */
export function addParticles(
  context: RenderContext,
  { gBufferDepth, gBufferNormal }: GBuffer,
  lights: LightUses,
  cover: ResourceUse | undefined,
  picture: Picture,
): Picture {
  const { plan, frame, viewOf, view, width, height, blank, particles: simulated } = context;
  if (!simulated || !frame.particles) return picture;
  const capacity = frame.particles.particles;
  const values = addValues(plan, (inputs) => viewOf(inputs).setup.config.layers);
  const add = (step: ParticleParams['step'], meshPass: MeshPass, uses: Uses, constants = {}) =>
    plan.addPass({
      name: meshPass.name,
      module: RECORD,
      params: { step, meshPass, constants } satisfies ParticleParams,
      values,
      uses,
      bindless: step === 'draw' ? 'all' : undefined,
    });

  const quads = plan.scratchBuffer('particle quads', capacity * QUAD_BYTES);
  const groupCounts = plan.scratchBuffer('particle counts', (capacity / GROUP_PARTICLES) * 4);
  const drawArguments = plan.scratchBuffer('particle arguments', DRAW_BYTES);
  let [order, spare] = [0, 1].map((index) => plan.scratchBuffer(`particle order ${index}`, capacity * KEY_BYTES));
  const made = { newQuads: use.write(quads), newOrder: use.write(order), newGroupCounts: use.write(groupCounts) };
  add('quads', particlePasses.quads, { view, ...lights, ...simulated, ...made });
  for (let runLength = GROUP_PARTICLES; runLength < capacity; runLength *= MERGE_WAYS) {
    const sorted = { newOrder: use.write(spare), drawArguments: use.write(drawArguments) };
    const uses = { order: use.read(order), groupCounts: use.read(groupCounts), ...sorted };
    add('sort', particlePasses.sort, uses, { runLength });
    [order, spare] = [spare, order];
  }

  const create = (name: string, usage = COMPUTED) => plan.createTexture({ name, format: FORMAT, width, height, usage });
  const layer = create('particles', [...COMPUTED, 'target']);
  const [result, traits] = [create('with particles'), create('particle traits')];
  add('pixels', particlePasses.clear, { result: use.write(layer) });
  const drawn = { quads: use.read(quads), order: use.read(order), drawArguments: use.indirect(drawArguments) };
  add(
    'draw',
    particlePasses.draw,
    { view, ...drawn, styles: simulated.styles, gBufferDepth, cover: cover ?? blank, layer: use.color(layer) },
    { hasCover: cover ? 1 : 0 },
  );
  const under = { gBufferNormal, color: picture.color, traits: picture.traits ?? picture.color };
  add(
    'pixels',
    particlePasses.merge,
    { ...under, layer: use.read(layer), result: use.write(result), newTraits: use.write(traits) },
    { hasTraits: picture.traits ? 1 : 0 },
  );
  return { color: use.read(result), traits: use.read(traits) };
}
