// Who runs what. The first third of a contestant's frames is warm-up.
import { checkCrowd } from './work/crowd.js';
import { checkDraws } from './work/draws.js';
import { checkField } from './work/field.js';
import { checkNight } from './work/night.js';
import { checkRays } from './work/rays.js';
import { checkThumbnail } from './work/thumbnails.js';

export const CONTESTANTS = ['frameplan', 'cpp', 'd3d11', 'dawn', 'three', 'playcanvas'];
export const SHOTS = ['street', 'skyline', 'aerial'];

/** The warm-up must outlast the frames in flight, which start without waiting for the GPU. */
const FEWEST_FRAMES = 9;

/** `frames` takes a few seconds on a GPU, at the benchmark's first count. */
const entry = (name, module, frames, way) => ({ name, way, module: `${name}/${module}.js`, frames });
const threaded = (...details) => ({ ...entry(...details), threaded: true });

export const benchmarks = {
  draws: {
    counts: { gpu: [100_000], software: [2_000] },
    check: checkDraws,
    contestants: [
      threaded('frameplan', 'draws', 900),
      threaded('cpp', 'draws', 900),
      ...(process.platform === 'win32' ? [{ ...threaded('d3d11', 'draws', 300), module: 'cpp/draws.js' }] : []),
      entry('dawn', 'draws', 18, 'direct'),
      entry('dawn', 'draws', 90, 'bundle'),
    ],
  },
  meshes: {
    counts: { gpu: [10_000, 100_000], software: [500] },
    check: checkField,
    contestants: [
      threaded('frameplan', 'field', 1200),
      entry('three', 'field', 450, 'instanced'),
      entry('three', 'field', 450, 'bundle'),
      entry('three', 'field', 300, 'batched'),
      entry('playcanvas', 'field', 450, 'instanced'),
    ],
  },
  swarm: {
    counts: { gpu: [1_000_000], software: [10_000] },
    check: checkField,
    contestants: [
      threaded('frameplan', 'field', 300),
      entry('three', 'field', 24, 'instanced'),
      entry('playcanvas', 'field', 24, 'instanced'),
    ],
  },
  objects: {
    counts: { gpu: [10_000], software: [500] },
    check: checkField,
    contestants: [
      threaded('frameplan', 'field', 900),
      entry('three', 'field', 450, 'instanced'),
      entry('three', 'field', 450, 'bundle'),
      entry('three', 'field', 300, 'batched'),
      entry('three', 'field', 240, 'graph'),
    ],
  },
  crowd: {
    counts: { gpu: [10_000], software: [200] },
    check: checkCrowd,
    contestants: [threaded('frameplan', 'crowd', 450), entry('three', 'crowd', 18, 'skinned')],
  },
  city: {
    counts: { gpu: [200_000, 2_000_000], software: [8_000] },
    check: checkNight,
    hasShots: true,
    contestants: [threaded('frameplan', 'city', 900)],
  },
  rays: {
    counts: { gpu: [200_000], software: [8_000] },
    check: checkRays,
    hasShots: true,
    contestants: [entry('frameplan', 'rays', 180)],
  },
  thumbnails: {
    counts: { gpu: [400], software: [12] },
    check: checkThumbnail,
    contestants: [threaded('frameplan', 'thumbnails')],
  },
};

/** A larger count gets fewer frames, so that it takes about as long. Most of a large city is out of sight. */
export function framesFor(bench, { frames }, count, software) {
  if (bench === 'thumbnails') return count;
  if (software) return FEWEST_FRAMES;
  const growth = bench === 'city' ? 1 : Math.max(count / benchmarks[bench].counts.gpu[0], 1);
  return Math.max(Math.round(frames / Math.sqrt(growth)), FEWEST_FRAMES);
}
