// Who runs what. The first third of a contestant's frames is warm-up.
import { checkDraws } from './work/draws.js';
import { checkField } from './work/field.js';
import { checkNight } from './work/night.js';

export const CONTESTANTS = ['frameplan', 'cpp', 'dawn', 'three', 'playcanvas'];
export const SHOTS = ['street', 'skyline', 'aerial'];

/** The warm-up must outlast the frames in flight, which start without waiting for the GPU. */
const FEWEST_FRAMES = 9;

/** `frames` takes a second or two on a GPU, at the benchmark's first count. */
const entry = (name, module, frames, way) => ({ name, way, module: `${name}/${module}.js`, frames });
const threaded = (...details) => ({ ...entry(...details), threaded: true });

export const benchmarks = {
  draws: {
    counts: { gpu: [100_000], software: [2_000] },
    check: checkDraws,
    contestants: [
      threaded('frameplan', 'draws', 300),
      threaded('cpp', 'draws', 300),
      entry('dawn', 'draws', 18, 'direct'),
      entry('dawn', 'draws', 90, 'bundle'),
    ],
  },
  meshes: {
    counts: { gpu: [10_000, 100_000], software: [500] },
    check: checkField,
    contestants: [
      threaded('frameplan', 'field', 450),
      entry('three', 'field', 360, 'instanced'),
      entry('three', 'field', 360, 'bundle'),
      entry('three', 'field', 120, 'batched'),
      entry('playcanvas', 'field', 360, 'instanced'),
    ],
  },
  swarm: {
    counts: { gpu: [1_000_000], software: [10_000] },
    check: checkField,
    contestants: [
      threaded('frameplan', 'field', 60),
      entry('three', 'field', 24, 'instanced'),
      entry('playcanvas', 'field', 24, 'instanced'),
    ],
  },
  objects: {
    counts: { gpu: [10_000], software: [500] },
    check: checkField,
    contestants: [
      threaded('frameplan', 'field', 180),
      entry('three', 'field', 360, 'instanced'),
      entry('three', 'field', 360, 'bundle'),
      entry('three', 'field', 120, 'batched'),
      entry('three', 'field', 240, 'graph'),
    ],
  },
  city: {
    counts: { gpu: [200_000, 2_000_000], software: [8_000] },
    check: checkNight,
    hasShots: true,
    contestants: [threaded('frameplan', 'city', 300)],
  },
};

/** A larger count gets fewer frames, so that it takes about as long. Most of a large city is out of sight. */
export function framesFor(bench, { frames }, count, software) {
  if (software) return FEWEST_FRAMES;
  const growth = bench === 'city' ? 1 : Math.max(count / benchmarks[bench].counts.gpu[0], 1);
  return Math.max(Math.round(frames / Math.sqrt(growth)), FEWEST_FRAMES);
}
