// What characters draw in place of a model's meshes: as instances, and as the rows of an animated group.
import { mat4d } from 'wgpu-matrix';
import type { Vec3, Vec4 } from '../common/values.js';
import type { Material } from '../resources/materials/materials.js';
import { CharacterMesh } from '../resources/meshes/character-mesh.js';
import type { Mesh } from '../resources/meshes/mesh.js';
import { stretchOf } from '../resources/meshes/mesh-bounds.js';
import { type PreparedMesh, vertexCountOf } from '../resources/meshes/prepare-mesh.js';
import { VERTICES_PER_SKIN_GROUP } from '../scene/characters.js';
import type { CharacterCost, Part } from '../scene/group-parts.js';
import { matrixOf } from './placement.js';
import { FLIPPED, Moved, paletteRowsOf, type Rig, skinBindingsOf } from './rig.js';
import { type Attachment, boundInAllPoses, type PoseRange } from './rig-bounds.js';
import type { NodeTransform } from './skeleton-data.js';
import { type Piece, piecesOf, type Skeleton, SkeletonPose } from './skeleton-pose.js';

/** A mesh that is tiny at rest may grow, so its levels of detail assume at least this share of its bounds. */
const MIN_REST_SHARE = 1 / 16;

/** Where the rig's trunk ends, in the model. Palettes are relative to it. */
export function anchorOf({ trunk, modelNodes }: Rig, placements: readonly NodeTransform[]): Vec3 {
  const matrix = mat4d.identity();
  for (const node of trunk) mat4d.multiply(matrix, matrixOf(placements[modelNodes[node]]), matrix);
  return [matrix[12], matrix[13], matrix[14]];
}

/** One of a model's meshes, on the bindings and morph weights that move it. */
export class AttachedMesh {
  /** For every character whose poses stay within `sphere`. */
  readonly shared: CharacterMesh;
  readonly sphere: Vec4;
  /** Of the largest of its levels of detail. */
  readonly vertexCount: number;
  private readonly shapes: PreparedMesh[] = [];

  /** `stretch` is how much the rest pose scales the mesh. */
  constructor(
    private readonly rig: Rig,
    private readonly source: Mesh,
    private readonly on: Attachment,
    private readonly stretch: number,
  ) {
    for (let mesh: Mesh | null | undefined = source; mesh; mesh = mesh.lod?.mesh)
      this.shapes.push(mesh.geometryToPose().shape);
    this.vertexCount = Math.max(...this.shapes.map(vertexCountOf));
    this.sphere = this.sphereFor({ base: rig.rest, additive: 0 });
    this.shared = this.createMesh(this.sphere);
  }

  sphereFor(range: PoseRange): Vec4 {
    return boundInAllPoses(this.rig, range, this.shapes, this.on);
  }

  createMesh(sphere: Vec4): CharacterMesh {
    const { firstBinding, bindingCount: jointCount, weightsRow } = this.on;
    const rows = { jointCount, jointsRow: paletteRowsOf(this.rig, firstBinding), weightsRow };
    return new CharacterMesh(this.source, rows, this.boundsOf(sphere));
  }

  boundsOf(sphere: Vec4) {
    return { sphere, restRadius: Math.max(this.shapes[0].sphere[3] * this.stretch, sphere[3] * MIN_REST_SHARE) };
  }
}

/** The most that a character with these meshes needs on the GPU, besides its palette. */
export function costOf(meshes: readonly AttachedMesh[]): CharacterCost {
  const sum = (each: (vertices: number) => number) =>
    meshes.reduce((total, { vertexCount }) => total + each(vertexCount), 0);
  return { rows: sum((vertices) => Math.ceil(vertices / VERTICES_PER_SKIN_GROUP)), vertices: sum(Number) };
}

/** Makes a model's attached meshes when they are first needed. */
export class CharacterMeshes {
  private readonly known = new Map<string, AttachedMesh>();
  private restPose: SkeletonPose | undefined;

  constructor(
    readonly rig: Rig,
    private readonly skeleton: Skeleton,
    private readonly meshes: readonly Mesh[],
  ) {}

  /** Undefined for a mesh that only its node moves, unless it is given that node's `binding`. */
  attach(piece: Piece, binding?: number): AttachedMesh | undefined {
    const { rig, skeleton } = this;
    const { node, primitive, skin } = piece;
    const { targetBounds, jointBounds } = skeleton.primitives[primitive];
    if (skin === undefined && binding === undefined && targetBounds.length === 0) return undefined;
    const key = `${node} ${primitive} ${binding}`;
    const known = this.known.get(key);
    if (known) return known;

    this.restPose ??= new SkeletonPose(skeleton);
    const on = { firstBinding: binding ?? 0, bindingCount: 0, weightsRow: rig.weightsRows[rig.nodeOf[node]] ?? 0 };
    let stretch = 1;
    if (skin !== undefined) {
      const joints = this.restPose.jointMatricesOf(skin);
      Object.assign(on, { firstBinding: rig.skinStarts[skin], bindingCount: joints.length / 16 });
      stretch = [...jointBounds.keys()].reduce((most, joint) => Math.max(most, stretchOf(joints, joint * 16)), 0);
    } else if (binding !== undefined) {
      on.bindingCount = 1;
      stretch = stretchOf(this.restPose.matrixOf(piece), 0);
    }
    const attached = new AttachedMesh(rig, this.meshes[primitive], on, stretch);
    this.known.set(key, attached);
    return attached;
  }

  /** What each row of an animated group draws. It has no nodes, so clips move its rigid meshes by its palette too. */
  groupParts(materialOf: (primitive: number) => Material | undefined): { parts: Part[]; cost: CharacterCost } {
    const { rig, skeleton } = this;
    const rest = new SkeletonPose(skeleton);
    const anchor = mat4d.translation([...anchorOf(rig, skeleton.nodes)]);
    const attached: AttachedMesh[] = [];
    let nextBinding = skinBindingsOf(rig);
    const partOf = (piece: Piece, binding?: number): Part | [] => {
      if (!rest.shows(piece)) return [];
      const mesh = this.attach(piece, binding);
      if (mesh) attached.push(mesh);
      let matrix = piece.skin === undefined && binding === undefined ? rest.matrixOf(piece) : anchor;
      if (binding !== undefined && rig.bindingNodes[binding] >= FLIPPED) matrix = mat4d.scale(anchor, [-1, 1, 1]);
      return { mesh: mesh?.shared ?? this.meshes[piece.primitive], material: materialOf(piece.primitive), matrix };
    };
    const parts = [...piecesOf(skeleton)].flatMap((piece) => {
      if (piece.skin !== undefined || !rig.isMoved[piece.node]) return partOf(piece);
      return Array.from({ length: rig.isMoved[piece.node] === Moved.mayMirror ? 2 : 1 }, () =>
        partOf(piece, nextBinding++),
      ).flat();
    });
    const { rows, vertices } = costOf(attached);
    return { parts, cost: { rows: rows + paletteRowsOf(rig, nextBinding), vertices } };
  }

  dispose(): void {
    for (const { shared } of this.known.values()) shared.disposeAll();
    this.known.clear();
  }
}
