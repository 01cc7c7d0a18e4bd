// Casts rays on the app thread, through two levels of bounding-volume hierarchies: objects, and then triangles.

import { FrameplanError, shown } from '../../common/errors.js';
import { checkKeys, type Keys } from '../../common/options.js';
import { checkNumbers, type Vec3, type Vec3Like } from '../../common/values.js';
import type { Library } from '../../resources/library.js';
import type { Group } from '../group.js';
import { ALL_LAYERS, checkLayers } from '../layers.js';
import type { ObjectTree } from '../object-tree.js';
import type { RayVisitor } from './bvh.js';
import { createMatrix, invert } from './matrix.js';
import { MeshTracer } from './mesh-tracer.js';
import { ObjectIndex } from './object-index.js';
import {
  forEachPiece,
  GroupPlacements,
  type Identity,
  type PieceVisitor,
  type Placements,
  TreePlacements,
} from './placements.js';
import { Ray } from './ray.js';

export interface RaycastOptions {
  origin: Vec3Like;
  /** Of any length but 0. */
  direction: Vec3Like;
  /** In metres. By default the ray has no end. */
  maxDistance?: number;
  /** A mask of 32 bits: only what shares a bit with it is hit. By default all is. */
  layers?: number;
}

/** The nearest surface along a ray, on an `object` of the scene or a `row` of a `group`. */
export type RayHit = Identity & {
  position: Vec3;
  /** The triangle's own, as a unit vector that faces the ray. */
  normal: Vec3;
  /** In metres from the origin. */
  distance: number;
};

const optionKeys: Keys<RaycastOptions> = { origin: 0, direction: 0, maxDistance: 0, layers: 0 };

const refusal = (detail: string) => new FrameplanError('BAD_ARGUMENT', detail);

function aim(ray: Ray, { origin, direction, maxDistance = Number.MAX_VALUE }: RaycastOptions): void {
  checkNumbers("a ray's origin", origin, 3);
  checkNumbers("a ray's direction", direction, 3);
  const length = Math.hypot(direction[0], direction[1], direction[2]);
  if (length === 0) throw refusal("a ray's direction must not be zero");
  if (typeof maxDistance !== 'number' || !(maxDistance >= 0))
    throw refusal(`a ray's maxDistance must be a number from 0 up, not ${shown(maxDistance)}`);
  const reach = Math.min(maxDistance, Number.MAX_VALUE);
  ray.set(origin[0], origin[1], origin[2], direction[0] / length, direction[1] / length, direction[2] / length, reach);
}

/** A scene makes it for its first ray. From then on it hears of every edit, and the next ray refits what has changed. */
export class Raycaster implements RayVisitor {
  private readonly library: Library;
  private readonly objects: ObjectIndex;
  private readonly rows = new WeakMap<Group, ObjectIndex>();
  private readonly ray = new Ray();
  private readonly localRay = new Ray();
  private readonly inverse = createMatrix();
  /** Of the cast in progress. */
  private layers = ALL_LAYERS;
  private placements: Placements;
  private hitPlacements: Placements | undefined;
  private hitItem = 0;
  private readonly normal = new Float64Array(3);

  constructor(
    tree: ObjectTree,
    private readonly groups: ReadonlySet<Group>,
  ) {
    this.library = tree.scene.library;
    this.placements = new TreePlacements(tree);
    this.objects = new ObjectIndex(this.placements, this.library.meshes);
    tree.meshes.watcher = this.objects;
  }

  cast(options: RaycastOptions): RayHit | undefined {
    const { ray, normal } = this;
    checkKeys('raycast', options, optionKeys);
    aim(ray, options);
    this.layers = checkLayers(options.layers ?? ALL_LAYERS);
    this.library.materials.writeChanged();
    this.hitPlacements = undefined;
    this.trace(this.objects);
    for (const group of this.groups) this.trace(this.rows.get(group) ?? this.addIndex(group));

    const identity = (this.hitPlacements as Placements | undefined)?.identify(this.hitItem);
    const length = Math.hypot(normal[0], normal[1], normal[2]);
    // Adding 0 turns -0 into 0.
    const unit: Vec3 = [normal[0] / length + 0, normal[1] / length + 0, normal[2] / length + 0];
    return identity && Object.assign(identity, { position: ray.end, normal: unit, distance: ray.length + 0 });
  }

  visit(item: number): void {
    forEachPiece(this.placements, item, this.layers, this.library.meshes, this.tracePiece);
  }

  private addIndex(group: Group): ObjectIndex {
    const index = new ObjectIndex(new GroupPlacements(group), this.library.meshes);
    this.rows.set(group, index);
    group.rows.watcher = index;
    return index;
  }

  private trace(index: ObjectIndex): void {
    index.update();
    this.placements = index.placements;
    index.tree.trace(this.ray, this);
  }

  private readonly tracePiece: PieceVisitor = (mesh, material, matrix, item) => {
    const { ray, localRay, inverse, placements } = this;
    const features = this.library.materials.featuresOf(material);
    if (features === undefined || !invert(matrix, inverse)) return;
    const tracer = MeshTracer.of(mesh);
    localRay.setInside(ray, matrix, inverse);
    if (!tracer.trace(localRay, features, placements, item)) return;
    ray.length = localRay.length;
    this.hitPlacements = placements;
    this.hitItem = item;
    // A normal transforms by the inverse's transpose.
    const { normal } = tracer;
    for (let axis = 0; axis < 3; axis++)
      this.normal[axis] = inverse[axis] * normal[0] + inverse[4 + axis] * normal[1] + inverse[8 + axis] * normal[2];
  };
}
