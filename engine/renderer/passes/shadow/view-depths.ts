// Finds where along a camera's axis its objects are, from its culled lists. Workers only.

import type { CameraView } from '../../../scene/camera-view.js';
import { DRAW_WORDS, type DrawList } from '../../../scene/jobs/draw-list.js';
import type { WorldView } from '../../../scene/storage/world.js';
import { BOUNDS_WORDS } from '../shadow-cache/cache-state.js';

/** About this many of a list's objects are looked at, and one of every mesh. */
const MAX_SAMPLES = 256;

/** Distances along the camera's axis that no object lies outside. */
export interface DepthRange {
  nearest: number;
  farthest: number;
}

function includeCells(range: DepthRange, { cells, cellCount }: WorldView, { position, forward }: CameraView): void {
  const { bounds } = cells;
  for (let at = 0; at < cellCount * BOUNDS_WORDS; at += BOUNDS_WORDS) {
    if (bounds[at + 6] === 0) continue;
    let least = 0;
    let most = 0;
    for (let axis = 0; axis < 3; axis++) {
      const low = (bounds[at + axis] - position[axis]) * forward[axis];
      const high = (bounds[at + 3 + axis] - position[axis]) * forward[axis];
      least += Math.min(low, high);
      most += Math.max(low, high);
    }
    if (most > 0) range.nearest = Math.min(range.nearest, least);
    range.farthest = Math.max(range.farthest, most);
  }
}

/** Visits a sample of the objects' spheres. The range holds them all. */
export function surveyDepths(
  world: WorldView,
  lists: readonly DrawList[],
  camera: CameraView,
  visit: (depth: number, radius: number) => void,
): DepthRange {
  const { sphere } = world.objects;
  const [x, y, z] = camera.forward;
  const eyeDepth = camera.position[0] * x + camera.position[1] * y + camera.position[2] * z;
  const range = { nearest: Number.POSITIVE_INFINITY, farthest: 0 };
  const meshesSeen = new Set<number>();
  let skipsSome = false;
  for (const { partitions, counts, draws, drawsEach, instances, instancesEach } of lists) {
    let total = 0;
    for (let partition = 0; partition < partitions; partition++) total += counts[partition * 2 + 1];
    const stride = Math.ceil(total / MAX_SAMPLES);
    skipsSome ||= stride > 1;
    let skipped = 0;
    for (let partition = 0; partition < partitions; partition++) {
      let first = partition * instancesEach;
      for (let draw = 0; draw < counts[partition * 2]; draw++) {
        const words = (partition * drawsEach + draw) * DRAW_WORDS;
        const end = first + draws[words + 2];
        let instance = first;
        if (meshesSeen.has(draws[words + 1])) instance += skipped;
        else meshesSeen.add(draws[words + 1]);
        for (; instance < end; instance += stride) {
          const at = instances[instance] * 4;
          const depth = sphere[at] * x + sphere[at + 1] * y + sphere[at + 2] * z - eyeDepth;
          const radius = sphere[at + 3];
          range.nearest = Math.min(range.nearest, depth - radius);
          range.farthest = Math.max(range.farthest, depth + radius);
          if (radius > 0) visit(depth, radius);
        }
        skipped = instance - end;
        first = end;
      }
    }
  }
  if (skipsSome) includeCells(range, world, camera);
  return range;
}
