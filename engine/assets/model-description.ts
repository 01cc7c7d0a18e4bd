// `engine.createModel`: a model that a program describes, with meshes and materials of its own.
import { mat4d } from 'wgpu-matrix';
import { matrixOf, unitRotation } from '../animation/placement.js';
import { boundsOfPrimitive } from '../animation/primitive-bounds.js';
import { type Channel, type Clip, durationOf, type NodeData, type SkinData } from '../animation/skeleton-data.js';
import type { Skeleton } from '../animation/skeleton-pose.js';
import { choose } from '../common/choose.js';
import { FrameplanError } from '../common/errors.js';
import { checkKeys, type Keys } from '../common/options.js';
import { checkChoice, checkNumbers, checkOwner, toVec3, type Vec3Like, type Vec4Like } from '../common/values.js';
import type { Library } from '../resources/library.js';
import type { Material } from '../resources/materials/materials.js';
import type { Mesh } from '../resources/meshes/mesh.js';
import type { Geometry } from '../resources/meshes/meshes.js';
import { vertexCountOf } from '../resources/meshes/prepare-mesh.js';
import { Model } from './model.js';
import { animationsOf } from './model-data.js';

/** A node's name or index. */
export type NodeName = string | number;

export interface NodeDescription {
  name?: string;
  /** An earlier node. */
  parent?: NodeName;
  position?: Vec3Like;
  rotation?: Vec4Like;
  scale?: Vec3Like;
  mesh?: Mesh;
  material?: Material;
  /** The nodes that the mesh's `joints` stand for. The mesh is in the model's frame, around those nodes at rest. */
  joints?: readonly NodeName[];
  /** One for each of the mesh's morph targets. The default is 0. */
  weights?: readonly number[];
}

/** As in glTF. */
export interface ChannelDescription {
  node: NodeName;
  property: Channel['property'];
  /** The default is `LINEAR`. */
  interpolation?: Channel['interpolation'];
  /** In seconds, rising. Channels that share one array are quicker to sample. */
  times: ArrayLike<number>;
  values: ArrayLike<number>;
}

export interface ModelDescription {
  name?: string;
  nodes: readonly NodeDescription[];
  animations?: readonly { name?: string; channels: readonly ChannelDescription[] }[];
}

const nodeKeys: Keys<NodeDescription> = {
  name: 0,
  parent: 0,
  position: 0,
  rotation: 0,
  scale: 0,
  mesh: 0,
  material: 0,
  joints: 0,
  weights: 0,
};
const channelKeys: Keys<ChannelDescription> = { node: 0, property: 0, interpolation: 0, times: 0, values: 0 };

const refusal = (detail: string) => new FrameplanError('BAD_ARGUMENT', `in a model, ${detail}`);

function listOf<Item>(name: string, given: readonly Item[] | undefined): readonly Item[] {
  if (!Array.isArray(given)) throw refusal(`${name} must be an array`);
  return given;
}

class SkeletonBuilder implements Skeleton {
  readonly nodes: NodeData[] = [];
  readonly skins: SkinData[] = [];
  readonly primitives: Skeleton['primitives'][number][] = [];
  readonly meshes: Mesh[] = [];
  readonly materials: (Material | undefined)[] = [];
  readonly names: string[] = [];

  constructor(
    private readonly library: Library,
    described: readonly NodeDescription[],
  ) {
    const matrices: Float64Array[] = [];
    for (const each of described) {
      const node = this.addNode(each);
      matrices.push(mat4d.multiply(matrices[node.parent] ?? mat4d.identity(), matrixOf(node)));
    }
    const skins = new Map<string, number>();
    for (const [index, { joints: given, mesh }] of described.entries()) {
      const joints = listOf('joints', given ?? []).map((name) => choose('node', this.names, name));
      if (mesh) this.checkLevels(this.nodes[index], mesh, joints.length);
      if (!mesh || joints.length === 0) continue;
      const inverseBindMatrices = Float32Array.from(joints.flatMap((joint) => [...mat4d.inverse(matrices[joint])]));
      if (!inverseBindMatrices.every(Number.isFinite))
        throw refusal(`a joint of "${this.names[index]}" has a scale of 0`);
      if (!skins.has(String(joints))) skins.set(String(joints), this.skins.push({ joints, inverseBindMatrices }) - 1);
      this.nodes[index].skin = skins.get(String(joints));
    }
  }

  private addNode(given: NodeDescription): NodeData {
    checkKeys("a model's node", given, nodeKeys);
    const {
      name = '',
      parent,
      position = [0, 0, 0],
      rotation = [0, 0, 0, 1],
      scale = [1, 1, 1],
      mesh,
      material,
    } = given;
    checkNumbers('position', position, 3);
    checkNumbers('rotation', rotation, 4);
    checkNumbers('scale', scale, 3);
    const primitives = mesh ? [this.addPrimitive(mesh, material)] : [];
    const targets = this.primitives[primitives[0]]?.targetBounds.length ?? 0;
    const weights = Array.from(given.weights ?? Array(targets).fill(0));
    if (weights.length !== targets || !weights.every(Number.isFinite))
      throw refusal(`the weights of "${name}" must be ${targets} finite numbers, one for each morph target`);
    const node = {
      name: String(name),
      parent: parent === undefined ? -1 : choose('earlier node', this.names, parent),
      position: toVec3(position),
      rotation: unitRotation(rotation),
      scale: toVec3(scale),
      primitives,
      weights,
    };
    this.nodes.push(node);
    this.names.push(node.name);
    return node;
  }

  private addPrimitive(mesh: Mesh, material: Material | undefined): number {
    checkOwner('mesh', mesh, this.library.meshes);
    if (material) checkOwner('material', material, this.library.materials);
    const { shape } = mesh.geometry as Geometry;
    this.meshes.push(mesh);
    const index = this.materials.push(material) - 1;
    return (
      this.primitives.push({ ...boundsOfPrimitive(shape), vertexCount: vertexCountOf(shape), material: index }) - 1
    );
  }

  private checkLevels({ name, weights }: NodeData, finest: Mesh, jointCount: number): void {
    for (let mesh: Mesh | null | undefined = finest; mesh; mesh = mesh.lod?.mesh) {
      const { jointSpheres, morphs } = (mesh.geometry as Geometry).shape;
      if (jointSpheres.length / 4 > jointCount)
        throw refusal(`the mesh of "${name}" uses ${jointSpheres.length / 4} joints, and the node names ${jointCount}`);
      if (morphs.reaches.length > weights.length)
        throw refusal(`a coarser mesh of "${name}" has more morph targets than its finest`);
    }
  }
}

function clipsOf({ nodes, names }: SkeletonBuilder, animations: NonNullable<ModelDescription['animations']>): Clip[] {
  const known = new Map<ArrayLike<number>, Float32Array>();
  const floatsOf = (subject: string, given: ArrayLike<number>) => {
    const floats = known.get(given) ?? Float32Array.from(given ?? []);
    if (floats.length === 0 || !floats.every(Number.isFinite)) throw refusal(`${subject} must be finite numbers`);
    known.set(given, floats);
    return floats;
  };
  return animations.map((animation, index) => {
    checkKeys("a model's animation", animation, { name: 0, channels: 0 });
    const channels = listOf('channels', animation.channels).map((given, at): Channel => {
      checkKeys('a channel', given, channelKeys);
      const { property, interpolation = 'LINEAR' } = given;
      checkChoice('property', property, ['position', 'rotation', 'scale', 'weights']);
      checkChoice('interpolation', interpolation, ['STEP', 'LINEAR', 'CUBICSPLINE']);
      const [node, path] = [choose('node', names, given.node), `animations[${index}].channels[${at}]`];
      const [times, values] = [floatsOf(`${path}.times`, given.times), floatsOf(`${path}.values`, given.values)];
      if (times.some((time, key) => time < times[key - 1])) throw refusal(`${path}.times go backwards`);
      const expected = times.length * nodes[node][property].length * (interpolation === 'CUBICSPLINE' ? 3 : 1);
      if (values.length !== expected)
        throw refusal(`${path} has ${values.length} values, but its ${times.length} keys need ${expected}`);
      return { node, property, interpolation, times, values };
    });
    return { name: String(animation.name ?? ''), duration: durationOf(channels), channels };
  });
}

export function createModel(library: Library, description: ModelDescription): Model {
  checkKeys('createModel', description, { name: 0, nodes: 0, animations: 0 });
  const skeleton = new SkeletonBuilder(library, listOf('nodes', description.nodes));
  const clips = clipsOf(skeleton, listOf('animations', description.animations ?? []));
  const { nodes, skins, primitives, meshes, materials } = skeleton;
  const data = {
    nodes,
    skins,
    primitives,
    cameras: [],
    scenes: [],
    variants: [],
    warnings: [],
    ...animationsOf(skeleton, clips),
  };
  // The meshes and materials stay the program's.
  return new Model(library.meshes.loop, String(description.name ?? 'the model'), data, {
    meshes,
    materials,
    dispose() {},
  });
}
