// A model as plain data: what a decoding thread hands to the app thread. Parts refer to each other by index.

import type { Vec3, Vec4 } from '../common/values.js';
import type { MaterialOptions, mapNames, TextureMap } from '../resources/materials/material-options.js';
import type { PreparedMesh } from '../resources/meshes/prepare-mesh.js';
import type { Image } from '../resources/textures/image.js';
import type { TextureOptions } from '../resources/textures/texture.js';
import type { LightOptions } from '../scene/light.js';

/** A box along the axes. */
export interface Bounds {
  readonly min: Vec3;
  readonly max: Vec3;
}

export interface PrimitiveData {
  mesh: PreparedMesh;
  vertexCount: number;
  material: number;
  /** Taken out of the positions, where they lie too far from their origin for single precision. */
  offset?: Vec3;
  bounds: Bounds;
  /** Around each morph target's displacements. */
  targetBounds: Bounds[];
  /** By joint, around the vertices that it moves. It is empty if the mesh has no joints. */
  jointBounds: Map<number, Bounds>;
}

export interface TextureData extends Required<TextureOptions> {
  image: number;
}

export interface MaterialData {
  values: MaterialOptions;
  maps: Partial<Record<(typeof mapNames)[number], Omit<TextureMap, 'texture'> & { texture: number }>>;
}

export interface Placement {
  position: Vec3;
  rotation: Vec4;
  scale: Vec3;
}

export interface NodeData extends Placement {
  name: string;
  /** An earlier node, or -1. */
  parent: number;
  primitives: readonly number[];
  /** Where GPU instancing puts the primitives, relative to the node. */
  copies?: Placement[];
  skin?: number;
  weights: readonly number[];
  light?: LightOptions;
}

/** It looks along its node's -z. `fov` is in degrees, and an orthographic camera has a `height` instead. */
export interface CameraData {
  name: string;
  node: number;
  fov?: number;
  height?: number;
  aspect?: number;
  near: number;
  /** It may be infinite. */
  far: number;
}

export interface SkinData {
  joints: number[];
  inverseBindMatrices: Float32Array;
}

export interface Channel {
  node: number;
  property: keyof Placement | 'weights';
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

export interface ModelData {
  images: Image[];
  textures: TextureData[];
  materials: MaterialData[];
  primitives: PrimitiveData[];
  nodes: NodeData[];
  cameras: CameraData[];
  skins: SkinData[];
  clips: Clip[];
  scenes: string[];
  warnings: string[];
}

export const bytesOfMesh = (mesh: PreparedMesh) =>
  mesh.vertices.byteLength + mesh.indices.byteLength + mesh.morphs.offsets.byteLength;

export const sharedBytesOf = ({ images, primitives }: ModelData) =>
  images.reduce((total, { mipChain }) => total + mipChain.length, 0) +
  primitives.reduce((total, { mesh }) => total + bytesOfMesh(mesh), 0);
