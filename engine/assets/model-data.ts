// A model as plain data: what a decoding thread hands to the app thread. Parts refer to each other by index.
import { buildRig, type Rig } from '../animation/rig.js';
import type { Clip, NodeData, PrimitiveData, SkinData } from '../animation/skeleton-data.js';
import type { Skeleton } from '../animation/skeleton-pose.js';
import type { KernelRig } from '../gpu/kernels.js';
import { bytesOfEnvironment, type PreparedEnvironment } from '../resources/environment/prepare-environment.js';
import type { MaterialOptions, mapNames, TextureMap } from '../resources/materials/material-options.js';
import type { PreparedMesh } from '../resources/meshes/prepare-mesh.js';
import type { Image } from '../resources/textures/image.js';
import type { TextureOptions } from '../resources/textures/texture.js';

export interface TextureData extends Required<TextureOptions> {
  image: number;
}

export interface MaterialData {
  values: MaterialOptions;
  maps: Partial<Record<(typeof mapNames)[number], Omit<TextureMap, 'texture'> & { texture: number }>>;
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

export interface AnimatedValue {
  name: string;
  /** The map whose transform it is part of. */
  map?: keyof MaterialData['maps'];
  /** Its index among the properties that are sampled, and how many numbers it has. */
  property: number;
  width: number;
  range: readonly [least: number, most: number];
}

/** What KHR_animation_pointer drives of one object. A light's index is its node's. */
export interface AnimatedObject {
  kind: 'node' | 'light' | 'camera' | 'material';
  index: number;
  values: AnimatedValue[];
}

export interface PropertyAnimation {
  rig: KernelRig;
  objects: AnimatedObject[];
}

export interface ModelData {
  images: Image[];
  textures: TextureData[];
  materials: MaterialData[];
  primitives: PrimitiveData[];
  nodes: NodeData[];
  cameras: CameraData[];
  skins: SkinData[];
  animations: { name: string; duration: number }[];
  /** Absent if nothing in it moves or deforms. */
  rig: Rig | undefined;
  /** Absent if its clips drive only transforms and morph weights. */
  propertyAnimation?: PropertyAnimation;
  /** Absent if its scene has no image-based light. */
  environment?: PreparedEnvironment;
  scenes: string[];
  variants: string[];
  warnings: string[];
}

export const animationsOf = (
  skeleton: Skeleton,
  clips: readonly Clip[],
  maskable?: readonly number[],
): Pick<ModelData, 'animations' | 'rig'> => ({
  animations: clips.map(({ name, duration }) => ({ name, duration })),
  rig: buildRig(skeleton, clips, maskable),
});

export const bytesOfMesh = (mesh: PreparedMesh) =>
  mesh.vertices.byteLength +
  mesh.indices.byteLength +
  mesh.morphs.offsets.byteLength +
  (mesh.lods?.indices.byteLength ?? 0);

export const sharedBytesOf = ({ images, primitives, rig, environment }: ModelData) =>
  (environment ? bytesOfEnvironment(environment) : 0) +
  (rig?.keys.byteLength ?? 0) +
  images.reduce((total, { mipChain }) => total + mipChain.length, 0) +
  primitives.reduce((total, { mesh }) => total + bytesOfMesh(mesh), 0);
