import { mat4d } from 'wgpu-matrix';
import type { Bounds } from '../common/bounds.js';
import { BoundsBuilder, vec3Of } from '../common/bounds.js';
import type { Vec3 } from '../common/values.js';
import type { Mesh } from '../resources/meshes/mesh.js';
import type { PoseValues } from '../resources/meshes/poses.js';
import { matrixOf } from './placement.js';
import type { NodeData, NodeTransform, PrimitiveData, SkinData } from './skeleton-data.js';

/** The data that a model keeps after its meshes and images are handed to the engine. */
export interface Skeleton {
  readonly nodes: readonly NodeData[];
  readonly skins: readonly SkinData[];
  readonly primitives: readonly Omit<PrimitiveData, 'mesh'>[];
}

/** One time that a node draws a primitive. */
export interface Piece {
  node: number;
  primitive: number;
  /** A node's skin moves only those of its primitives that have joints. */
  skin: number | undefined;
  /** Which of the node's GPU instancing transforms, if it has any. */
  copy: number | undefined;
  /** From the mesh to the node. */
  matrix: Float64Array;
}

export function* piecesOf({ nodes, primitives }: Skeleton): Generator<Piece> {
  for (const [node, data] of nodes.entries()) {
    for (const primitive of data.primitives) {
      const { jointBounds, offset = [0, 0, 0] } = primitives[primitive];
      const skin = jointBounds.size > 0 ? data.skin : undefined;
      const copies = skin === undefined ? data.copies : undefined;
      for (const copy of copies?.keys() ?? [undefined]) {
        const matrix = copies && copy !== undefined ? matrixOf(copies[copy]) : mat4d.identity();
        yield { node, primitive, skin, copy, matrix: mat4d.translate(matrix, [...offset], matrix) };
      }
    }
  }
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
  private readonly hidden: boolean[] = [];
  private readonly knownJoints = new Map<number, Float64Array>();

  constructor(
    private readonly skeleton: Skeleton,
    placements: readonly (NodeTransform & Pick<NodeData, 'visible'>)[] = skeleton.nodes,
    private readonly weights: readonly (readonly number[])[] = skeleton.nodes.map((node) => node.weights),
  ) {
    for (const [index, { parent, visible }] of skeleton.nodes.entries()) {
      const matrix = matrixOf(placements[index]);
      this.matrices.push(parent < 0 ? matrix : mat4d.multiply(this.matrices[parent], matrix, matrix));
      this.hidden.push((parent >= 0 && this.hidden[parent]) || (visible !== undefined && !placements[index].visible));
    }
  }

  /** False under a hidden node whose visibility the file sets. */
  shows({ node }: Piece): boolean {
    return !this.hidden[node];
  }

  /** A skin's origin is its first joint: glTF ignores a skinned mesh's node, and floats are precise near a joint. */
  private anchorOf(skin: number): Vec3 {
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

  /** Where a piece is drawn, in the model. */
  matrixOf({ node, skin, matrix }: Piece): Float64Array {
    return skin === undefined
      ? mat4d.multiply(this.matrices[node], matrix)
      : mat4d.translation([...this.anchorOf(skin)]);
  }

  /** Undefined if the piece is rigid. */
  poseOf({ node, primitive, skin }: Piece): PoseValues | undefined {
    const morphWeights = this.weights[node].slice(0, this.skeleton.primitives[primitive].targetBounds.length);
    if (skin !== undefined) return { jointMatrices: this.jointMatricesOf(skin), morphWeights };
    return morphWeights.length > 0 ? { morphWeights } : undefined;
  }

  /** The bounds of everything drawn, transformed by `outer`. `meshes` are the primitives', and may have been updated. */
  bounds(outer: Float64Array = mat4d.identity(), meshes: readonly Mesh[] = []): Bounds {
    const builder = new BoundsBuilder();
    for (const piece of piecesOf(this.skeleton)) {
      if (!this.shows(piece)) continue;
      const { bounds, targetBounds, jointBounds } = this.skeleton.primitives[piece.primitive];
      const add = (box: Bounds, matrix: Float64Array) =>
        builder.addBox(morphed(box, targetBounds, this.weights[piece.node]), matrix);
      const matrix = mat4d.multiply(outer, this.matrixOf(piece));
      const joints = piece.skin === undefined ? undefined : this.jointMatricesOf(piece.skin);
      if (!joints) add(meshes[piece.primitive]?.updatedBounds ?? bounds, matrix);
      else for (const [joint, box] of jointBounds) add(box, mat4d.multiply(matrix, joints.subarray(joint * 16)));
    }
    return builder.bounds;
  }
}
