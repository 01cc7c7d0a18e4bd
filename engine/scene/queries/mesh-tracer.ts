// Traces rays through one mesh, in its own frame.

import { isSameList } from '../../common/cycle-cache.js';
import { Feature, VIEW_ONLY } from '../../resources/draw-features.js';
import { CharacterMesh } from '../../resources/meshes/character-mesh.js';
import type { Mesh } from '../../resources/meshes/mesh.js';
import type { Geometry } from '../../resources/meshes/meshes.js';
import { BOX_WORDS, Bvh, type RayVisitor } from './bvh.js';
import type { Placements } from './placements.js';
import type { Ray } from './ray.js';

const tracers = new WeakMap<Mesh, MeshTracer>();

const isSame = (a: Float32Array | undefined, b: Float32Array | undefined) => (a && b ? isSameList(a, b) : a === b);

export class MeshTracer implements RayVisitor {
  /** Of the last hit. It faces the ray, and is not a unit vector. */
  readonly normal = new Float64Array(3);
  private readonly indices: Uint32Array;
  private readonly triangleCount: number;
  private readonly triangles = new Bvh();
  private positions: Float32Array = new Float32Array(0);
  /** What `positions` were read at: the mesh's revision, and a character's palette. */
  private revision = -1;
  private palette: Float32Array | undefined;
  private hasBack = false;
  private isHit = false;

  private constructor(private readonly mesh: Mesh) {
    const { indices, features } = (mesh.geometry as Geometry).shape;
    this.indices = indices;
    this.triangleCount = features & VIEW_ONLY ? 0 : indices.length / 3;
  }

  /** It is kept for as long as the mesh, and serves every scene. */
  static of(mesh: Mesh): MeshTracer {
    return tracers.get(mesh) ?? (tracers.set(mesh, new MeshTracer(mesh)).get(mesh) as MeshTracer);
  }

  /** Shortens the ray to the nearest triangle, and returns whether it hit any. `features` are the material's. */
  trace(ray: Ray, features: number, from: Placements, item: number): boolean {
    const { mesh } = this;
    this.hasBack = (features & Feature.doubleSided) !== 0;
    this.isHit = false;
    if (mesh instanceof CharacterMesh) {
      // Characters share the mesh and differ in pose, so a tree of its triangles would seldom serve twice.
      this.pose(mesh, from.paletteOf(item));
      for (let triangle = 0; triangle < this.triangleCount; triangle++) this.visit(triangle, ray);
    } else {
      if (this.revision !== mesh.revision) this.fitTree();
      this.triangles.trace(ray, this);
    }
    return this.isHit;
  }

  visit(triangle: number, ray: Ray): void {
    const { indices, positions, hasBack, normal } = this;
    const at = triangle * 3;
    if (ray.hitTriangle(positions, indices[at] * 3, indices[at + 1] * 3, indices[at + 2] * 3, hasBack, normal))
      this.isHit = true;
  }

  private pose(mesh: CharacterMesh, palette: Float32Array | undefined): void {
    if (this.revision === mesh.revision && isSame(palette, this.palette)) return;
    this.revision = mesh.revision;
    this.palette = palette?.slice();
    this.positions = mesh.positionsPosedBy(palette);
  }

  private fitTree(): void {
    const { mesh, indices, triangles, triangleCount } = this;
    const positions = mesh.readPositions();
    const box = new Float64Array(BOX_WORDS);
    this.revision = mesh.revision;
    this.positions = positions;
    triangles.reserve(triangleCount);
    for (let triangle = 0, at = 0; triangle < triangleCount; triangle++, at += 3) {
      for (let axis = 0; axis < 3; axis++) {
        const a = positions[indices[at] * 3 + axis];
        const b = positions[indices[at + 1] * 3 + axis];
        const c = positions[indices[at + 2] * 3 + axis];
        box[axis] = Math.min(a, b, c);
        box[axis + 3] = Math.max(a, b, c);
      }
      triangles.place(triangle, box);
    }
    triangles.commit();
  }
}
