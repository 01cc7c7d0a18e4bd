// A model's nodes, skins and clips, as plain data. Parts refer to each other by index.

import type { Bounds } from '../common/bounds.js';
import type { Vec3, Vec4 } from '../common/values.js';
import type { PreparedMesh } from '../resources/meshes/prepare-mesh.js';
import type { LightOptions } from '../scene/light.js';

export interface PrimitiveData {
  mesh: PreparedMesh;
  vertexCount: number;
  material: number;
  /** The material for each variant that changes it. */
  variantMaterials?: Map<number, number>;
  /** Subtracted from the positions, if they are too far from their origin for single precision. */
  offset?: Vec3;
  bounds: Bounds;
  /** The bounds of each morph target's displacements. */
  targetBounds: Bounds[];
  /** For each joint, the bounds of the vertices that it influences. Empty if the mesh has no joints. */
  jointBounds: Map<number, Bounds>;
}

export interface NodeTransform {
  position: Vec3;
  rotation: Vec4;
  scale: Vec3;
}

export interface NodeData extends NodeTransform {
  name: string;
  /** An earlier node, or -1. */
  parent: number;
  primitives: readonly number[];
  /** The GPU instancing transforms of the primitives, relative to the node. */
  copies?: NodeTransform[];
  skin?: number;
  weights: readonly number[];
  light?: LightOptions;
  /** Absent unless the file says whether it shows. It hides the nodes below it too. */
  visible?: boolean;
}

export interface SkinData {
  joints: number[];
  inverseBindMatrices: Float32Array;
}

export interface Channel {
  node: number;
  property: keyof NodeTransform | 'weights';
  interpolation: 'STEP' | 'LINEAR' | 'CUBICSPLINE';
  times: Float32Array;
  /** For a spline, each key has an in-tangent, a value and an out-tangent. */
  values: Float32Array;
}

export interface Clip {
  name: string;
  duration: number;
  channels: Channel[];
}

export const durationOf = (channels: readonly Pick<Channel, 'times'>[]): number =>
  channels.reduce((longest, { times }) => Math.max(longest, times[times.length - 1]), 0);
