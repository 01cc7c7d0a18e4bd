import { mat4d } from 'wgpu-matrix';
import type { Bounds } from '../common/bounds.js';
import { BoundsBuilder, vec3Of } from '../common/bounds.js';
import type { Vec3 } from '../common/values.js';
import type { PoseValues } from '../resources/meshes/poses.js';
import { matrixOf } from './placement.js';
import type { NodeData, NodeTransform, PrimitiveData, SkinData } from './skeleton-data.js';

/** The data that a model keeps after its meshes and images are handed to the engine. */
export interface Skeleton {
  readonly nodes: readonly NodeData[];
  readonly skins: readonly SkinData[];
  readonly primitives: readonly Omit<PrimitiveData, 'mesh'>[];
}

/** Expands `bounds` to hold its vertices after the weighted morph targets are applied. */
function morphed(bounds: Bounds, targets: readonly Bounds[], weights: readonly number[]): Bounds {
  const side = (start: Vec3, pick: (a: number, b: number) => number) =>
    vec3Of((axis) =>
      targets.reduce(
        (sum, { min, max }, at) => sum + pick(min[axis] * weights[at], max[axis] * weights[at]),
        start[axis],
      ),
    );
  return { min: side(bounds.min, Math.min), max: side(bounds.max, Math.max) };
}

/** The model-space matrices of a model's nodes in one pose, in double precision. */
export class SkeletonPose {
  private readonly matrices: Float64Array[] = [];
  private readonly knownJoints = new Map<number, Float64Array>();

  constructor(
    private readonly skeleton: Skeleton,
    placements: readonly NodeTransform[] = skeleton.nodes,
    private readonly weights: readonly (readonly number[])[] = skeleton.nodes.map((node) => node.weights),
  ) {
    for (const [index, { parent }] of skeleton.nodes.entries()) {
      const matrix = matrixOf(placements[index]);
      this.matrices.push(parent < 0 ? matrix : mat4d.multiply(this.matrices[parent], matrix, matrix));
    }
  }

  /** A skin's origin is its first joint: glTF ignores a skinned mesh's node, and floats are precise near a joint. */
  anchorOf(skin: number): Vec3 {
    const matrix = this.matrices[this.skeleton.skins[skin].joints[0]];
    return vec3Of((axis) => matrix[12 + axis]);
  }

  /** The skinning matrices, from the bind pose to model space relative to the skin's anchor. */
  jointMatricesOf(skin: number): Float64Array {
    const known = this.knownJoints.get(skin);
    if (known) return known;
    const { joints, inverseBindMatrices } = this.skeleton.skins[skin];
    const anchor = this.anchorOf(skin);
    const result = new Float64Array(joints.length * 16);
    for (const [joint, node] of joints.entries()) {
      const [start, end] = [joint * 16, joint * 16 + 16];
      mat4d.multiply(this.matrices[node], inverseBindMatrices.subarray(start, end), result.subarray(start, end));
      for (let axis = 0; axis < 3; axis++) result[start + 12 + axis] -= anchor[axis];
    }
    this.knownJoints.set(skin, result);
    return result;
  }

  /** Each primitive of each node, with a matrix for each time that it is drawn, and its pose if it needs one. */
  *pieces(): Generator<{ node: number; primitive: number; matrices: Float64Array[]; pose: PoseValues | undefined }> {
    for (const [node, data] of this.skeleton.nodes.entries()) {
      for (const primitive of data.primitives) {
        const shape = this.skeleton.primitives[primitive];
        const skin = skinOf(data, shape);
        const pose = poseOf(shape, this.weights[node], skin === undefined ? undefined : this.jointMatricesOf(skin));
        if (skin !== undefined) {
          yield { node, primitive, pose, matrices: [mat4d.translation([...this.anchorOf(skin)])] };
          continue;
        }
        const own = this.matrices[node];
        const copies = data.copies?.map((copy) => mat4d.multiply(own, matrixOf(copy))) ?? [own];
        const { offset } = shape;
        yield {
          node,
          primitive,
          pose,
          matrices: offset ? copies.map((each) => mat4d.translate(each, [...offset])) : copies,
        };
      }
    }
  }

  /** The bounds of everything drawn, transformed by `outer`. */
  bounds(outer: Float64Array = mat4d.identity()): Bounds {
    const builder = new BoundsBuilder();
    for (const { node, primitive, matrices, pose } of this.pieces()) {
      const { bounds, targetBounds, jointBounds } = this.skeleton.primitives[primitive];
      const add = (box: Bounds, matrix: Float64Array) =>
        builder.addBox(morphed(box, targetBounds, this.weights[node]), matrix);
      for (const matrix of matrices.map((each) => mat4d.multiply(outer, each))) {
        const joints = pose?.jointMatrices as Float64Array | undefined;
        if (!joints) add(bounds, matrix);
        else for (const [joint, box] of jointBounds) add(box, mat4d.multiply(matrix, joints.subarray(joint * 16)));
      }
    }
    return builder.bounds;
  }
}

type Shape = Skeleton['primitives'][number];

/** A node's skin moves only those of its primitives that have joints. */
export const skinOf = (node: NodeData, shape: Shape) => (shape.jointBounds.size > 0 ? node.skin : undefined);

/** Undefined if the primitive is rigid. */
export function poseOf(shape: Shape, weights: readonly number[], jointMatrices?: Float64Array): PoseValues | undefined {
  const targets = shape.targetBounds.length;
  if (targets === 0 && !jointMatrices) return undefined;
  return { jointMatrices, morphWeights: weights.slice(0, targets) };
}
