import { mat4d, quatd } from 'wgpu-matrix';
import type { RowNumbers } from './group-columns.js';
import { GroupRows } from './group-rows.js';
import { FIRST_LAYER } from './layers.js';
import { type DirectionalLight, Light } from './light.js';
import type { SceneCore } from './scene-core.js';
import type { Hierarchy, SceneObject } from './scene-object.js';
import { LIGHT_WORDS } from './storage/world.js';

const NO_PARTS = new Float64Array(0);

export interface LayeredDirectional {
  light: DirectionalLight;
  layers: number;
}

/** Maps objects of the tree to their rows in a group, and back. */
class RowMap {
  private readonly rowOf = new Map<SceneObject, number>();
  readonly objectAt = new Map<number, SceneObject>();

  constructor(readonly rows: GroupRows) {}

  write(object: SceneObject, numbers: RowNumbers): void {
    const known = this.rowOf.get(object);
    const rows = [known ?? 0];
    if (known === undefined) this.rows.add(rows, numbers);
    else this.rows.set(rows, numbers);
    this.rowOf.set(object, rows[0]);
    this.objectAt.set(rows[0], object);
  }

  vacate(object: SceneObject): void {
    const row = this.rowOf.get(object);
    if (row === undefined) return;
    this.rows.remove(row);
    this.rowOf.delete(object);
    this.objectAt.delete(row);
  }
}

/** The object and its descendants, parents first. It does not recurse, so deep trees cannot overflow the stack. */
function* subtreeOf(root: SceneObject): Generator<SceneObject> {
  const queue = [root];
  for (const object of queue) {
    yield object;
    for (const child of object.below) queue.push(child);
  }
}

/** A scene's hierarchy. It computes changed world matrices in doubles, into rows that jobs treat like any group's. */
export class ObjectTree implements Hierarchy {
  readonly meshes: RowMap;
  readonly lights: RowMap;
  /** In the order that they were added. */
  private readonly directional = new Set<Light>();
  private shownDirectionals: LayeredDirectional[] | undefined;
  private readonly changed = new Set<SceneObject>();

  constructor(readonly scene: SceneCore) {
    const { world } = scene;
    const [unlit, lit] = [0, LIGHT_WORDS].map((words) => ({ lights: new Float32Array(words), parts: NO_PARTS }));
    this.meshes = new RowMap(new GroupRows(world, { $basis: [Float32Array, 9] }, unlit));
    this.lights = new RowMap(new GroupRows(world, { $light: [Float32Array, LIGHT_WORDS] }, lit, 0));
  }

  checkRoomFor(kind: 'meshes' | 'lights'): void {
    const { rows } = this[kind];
    // Objects get their rows in `update`, so near the limit it must run first.
    if (this.changed.size >= rows.room) this.update();
    rows.checkRoom(1);
  }

  touch(object: SceneObject): void {
    this.changed.add(object);
    if (object instanceof Light && object.type === 'directional') this.directional.add(object);
  }

  remove(root: SceneObject): void {
    for (const object of subtreeOf(root)) {
      object.isRemoved = true;
      this.changed.delete(object);
      if (this.directional.delete(object as Light)) this.shownDirectionals = undefined;
      this.meshes.vacate(object);
      this.lights.vacate(object);
    }
  }

  update(): void {
    if (this.changed.size === 0) return;
    // These objects have no changed ancestor left, so each ancestor is visited only once.
    const climbed = new Set<SceneObject>();
    for (const object of this.changed) {
      let top = object;
      for (let each = object.parent; each && !climbed.has(each); each = each.parent) {
        climbed.add(each);
        if (this.changed.has(each)) top = each;
      }
      for (const each of subtreeOf(top)) {
        this.changed.delete(each);
        this.place(each);
      }
    }
  }

  /** As of the last update. It is the same list while none of them changes. */
  get directionalLights(): readonly LayeredDirectional[] {
    this.shownDirectionals ??= [...this.directional]
      .filter(({ isShown }) => isShown)
      .map((each) => ({ light: each.asDirectional(), layers: each.worldLayers }));
    return this.shownDirectionals;
  }

  private place(object: SceneObject): void {
    const { matrix, parent, values } = object;
    const { mesh, material, tint, data } = values;
    mat4d.fromQuat(quatd.normalize([...values.rotation]), matrix);
    mat4d.setTranslation(mat4d.scale(matrix, [...values.scale], matrix), [...values.position], matrix);
    if (parent) mat4d.multiply(parent.matrix, matrix, matrix);
    object.isShown = values.visible && (parent?.isShown ?? true);
    object.worldLayers = values.layers ?? parent?.worldLayers ?? FIRST_LAYER;
    if (this.directional.has(object as Light)) this.shownDirectionals = undefined;

    const [position, visible, layers] = [matrix.subarray(12, 15), [Number(object.isShown)], [object.worldLayers]];
    if (object instanceof Light && object.type !== 'directional')
      this.lights.write(object, { position, visible, layers, $light: object.shape() });
    if (!mesh) {
      this.meshes.vacate(object);
      return;
    }
    const $basis = [0, 4, 8, 1, 5, 9, 2, 6, 10].map((at) => matrix[at]);
    const shading = { mesh: [mesh.index], material: [material?.index ?? 0], tint, data };
    this.meshes.write(object, { position, visible, layers, $basis, ...shading });
  }
}
