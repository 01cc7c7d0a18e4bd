// node fuzz-kernels.js SEED ROUNDS: runs the scene's kernels on tables with damaged sizes, indices and values.
import assert from 'node:assert/strict';
import { buildRig } from '../../dist/engine/animation/rig.js';
import { kernels } from '../../dist/engine/gpu/addon.js';
import { randomSkeleton } from '../animation/reference.js';
import { createTables, shared } from '../gpu/kernel-scene.js';
import { refusalOf } from './fixture.js';
import { Random } from './random.js';
import { validKernelCalls } from './valid-calls.js';

const ROUNDS_PER_SCENE = 50;

const [seed, rounds] = process.argv.slice(2).map(Number);
const random = new Random(seed);

/** Each [holder, key] of a number or a typed array. */
function placesIn(holder) {
  return Object.entries(holder).flatMap(([key, value]) =>
    typeof value === 'number' || ArrayBuffer.isView(value) ? [[holder, key]] : placesIn(value),
  );
}

function damaged(value) {
  // A count can ask for a table of that size.
  if (typeof value === 'number') return random.oneIn(2) ? value + random.pick([-1, 1]) : random.edge(20);
  const length = random.oneIn(3) ? Math.max(0, value.length - 1 - random.edge(10)) : value.length;
  const copy = shared(value.constructor, length, (index) => value[index]);
  for (let left = random.edge(6); left > 0 && length > 0; left--) {
    copy[random.below(length)] = random.pick([random.edge(), random.edge(), -1e38, Infinity, Number.NaN]);
  }
  return copy;
}

/** Three characters, of two layers and an additive clip. */
function animationTables(seed) {
  const { nodes, animations } = randomSkeleton(seed);
  const typed = ({ times, values, ...rest }) => ({
    ...rest,
    times: Float32Array.from(times),
    values: Float32Array.from(values),
  });
  const clips = animations.map(({ channels }) => ({ duration: 2, channels: channels.map(typed) }));
  const skins = [{ joints: [...nodes.keys()], inverseBindMatrices: new Float32Array(nodes.length * 16).fill(1) }];
  const complete = nodes.map((node) => ({ ...node, parent: node.parent ?? -1, primitives: [], weights: [0] }));
  const { parents, rest, clipStarts, channels, times, keys, bindingNodes, bindings } = buildRig(
    { nodes: complete, skins, primitives: [] },
    clips,
  );
  const entries = [0, 0.3, 0.5, 0, 99, 1, 1, 0.6, 0.5, 1, 5, 1, 2, 1.2, 1, 0, 99, 2];
  return {
    rig: { parents, rest, clipStarts, channels, times, keys, bindingNodes, bindings },
    batch: {
      requests: Uint32Array.of(0, 3, 0, 0, 1, 2, 1, 44, 0, 1, 0, 88),
      entries: shared(Float32Array, entries.length, (at) => entries[at]),
      bases: shared(Float32Array, 45 * 4, () => 1),
      held: shared(Uint32Array, 45, (at) => at % 2),
    },
    bindingCount: nodes.length,
    palettes: shared(Float32Array, 132 * 4),
  };
}

const calls = validKernelCalls(random);
const accepted = Object.fromEntries(Object.keys(calls).map((name) => [name, 0]));
for (let done = 0; done < rounds; done += ROUNDS_PER_SCENE) {
  kernels.chooseSimdTarget(random.pick(kernels.listSimdTargets()));
  const count = 1 + random.edge(9);
  // Uniform cells, poses and cameras' views each take paths of their own.
  const alike = random.oneIn(3) ? 1 + random.below(2) : undefined;
  const tables = createTables({ seed: seed + done, count, parts: random.below(3), basis: random.oneIn(2), alike });
  tables.scene.source.meshes.pose[2] = random.below(2);
  Object.assign(tables.view, { isShadowMap: random.oneIn(2), lodScale: 1, lodOffset: 100 });
  tables.lightRecords = shared(Float32Array, tables.scene.world.lights.record.length);
  Object.assign(tables, animationTables(seed + done));
  const places = placesIn(tables);
  for (let round = 0; round < ROUNDS_PER_SCENE; round++) {
    const chosen = Array.from({ length: 1 + random.below(3) }, () => random.pick(places));
    const saved = chosen.map(([holder, key]) => [holder, key, holder[key]]);
    for (const [holder, key] of chosen) holder[key] = damaged(holder[key]);
    for (const [name, argumentsOf] of Object.entries(calls)) {
      if (!refusalOf(() => kernels[name](...argumentsOf(tables)))) accepted[name]++;
    }
    for (const [holder, key, value] of saved) holder[key] = value;
  }
}
const isMixed = (count) => count > 0 && count < rounds;
assert.ok(Object.values(accepted).every(isMixed), 'every kernel runs some tables, and refuses some');
console.log(`${rounds} damaged scenes, of which the kernels ran`, accepted);
