// A mesh's vertices on the CPU, for colliders, bounds and ray casts. App thread.

import { Feature } from '../draw-features.js';
import { influencesOf } from './influences.js';
import type { VertexData } from './mesh-data.js';
import { POSE_ROW_WORDS, type PoseRows, ROWS_PER_JOINT } from './poses.js';
import { type PreparedMesh, vertexCountOf } from './prepare-mesh.js';
import { strideOf } from './vertex-layouts.js';

/** Copies, as physics libraries take them. */
export interface MeshGeometry {
  /** 3 numbers a vertex. */
  positions: Float32Array;
  indices: Uint32Array;
  topology: NonNullable<VertexData['topology']>;
}

export function topologyOf(shape: PreparedMesh): MeshGeometry['topology'] {
  const { features } = shape;
  if (features & Feature.lines) return 'lines';
  return features & Feature.points ? 'points' : 'triangles';
}

/** The first three words of each of `count` records. */
export function gatherPositions(records: Float32Array, stride: number, count: number): Float32Array {
  const positions = new Float32Array(count * 3);
  for (let from = 0, to = 0; to < positions.length; from += stride, to += 3) {
    positions[to] = records[from];
    positions[to + 1] = records[from + 1];
    positions[to + 2] = records[from + 2];
  }
  return positions;
}

export const restPositionsOf = (shape: PreparedMesh): Float32Array =>
  gatherPositions(shape.vertices, strideOf(shape.features), vertexCountOf(shape));

function morph(positions: Float32Array, { morphs }: PreparedMesh, weights: Float32Array): void {
  const { offsets, floatsEach, reaches } = morphs;
  for (let target = 0; target < reaches.length; target++) {
    const weight = weights[target];
    if (weight === 0) continue;
    for (let from = target * floatsEach, to = 0; to < positions.length; from += reaches.length * floatsEach, to += 3)
      for (let axis = 0; axis < 3; axis++) positions[to + axis] += weight * offsets[from + axis];
  }
}

/** Morph targets and linear blend skinning, as in draws/deform.glsl. `rows` count from the start of `palette`. */
export function posedPositionsOf(shape: PreparedMesh, rows: PoseRows, palette: Float32Array): Float32Array {
  const { jointCount, jointsRow, weightsRow } = rows;
  const morphed = restPositionsOf(shape);
  morph(morphed, shape, palette.subarray(weightsRow * POSE_ROW_WORDS));
  if (jointCount === 0) return morphed;

  const skinned = new Float32Array(morphed.length);
  const addInfluence = (joint: number, vertex: number, weight: number) => {
    const x = morphed[vertex * 3];
    const y = morphed[vertex * 3 + 1];
    const z = morphed[vertex * 3 + 2];
    let at = (jointsRow + Math.min(joint, jointCount - 1) * ROWS_PER_JOINT) * POSE_ROW_WORDS;
    for (let to = vertex * 3; to < vertex * 3 + 3; to++, at += POSE_ROW_WORDS)
      skinned[to] += weight * (palette[at] * x + palette[at + 1] * y + palette[at + 2] * z + palette[at + 3]);
  };
  if (shape.features & Feature.skinned) influencesOf(shape)(addInfluence);
  else for (let vertex = 0; vertex < morphed.length / 3; vertex++) addInfluence(0, vertex, 1);
  return skinned;
}
