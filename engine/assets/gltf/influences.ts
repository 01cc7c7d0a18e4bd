import type { Bounds } from '../../common/bounds.js';
import { BoundsBuilder } from '../../common/bounds.js';
import type { MeshData } from '../../resources/meshes/meshes.js';

/** Keeps each vertex's four largest weights from all the sets. A vertex with no weights is bound to joint 0. */
export function strongestInfluences(sets: { joints: Float32Array; weights: Float32Array }[]) {
  const joints = new Uint16Array(sets[0].joints.length);
  const weights = new Float32Array(joints.length);
  for (let first = 0; first < joints.length; first += 4) {
    const end = first + 4;
    for (const set of sets) {
      for (let from = first; from < end; from++) {
        let weakest = first;
        for (let at = first + 1; at < end; at++) if (weights[at] < weights[weakest]) weakest = at;
        if (set.weights[from] <= weights[weakest]) continue;
        joints[weakest] = set.joints[from];
        weights[weakest] = set.weights[from];
      }
    }
    if (weights[first] === 0) weights[first] = 1;
  }
  return { joints, weights };
}

export function boundsByJoint({ positions, joints, weights }: MeshData): Map<number, Bounds> {
  const builders: BoundsBuilder[] = [];
  for (let at = 0; joints && weights && at < joints.length; at++) {
    if (weights[at] === 0) continue;
    builders[joints[at]] ??= new BoundsBuilder();
    builders[joints[at]].addPoint(positions, (at >> 2) * 3);
  }
  return new Map(builders.flatMap(({ bounds }, joint) => [[joint, bounds] as const]));
}
