import { mat4d } from 'wgpu-matrix';
import { FrameplanError } from '../common/errors.js';
import { checkObject } from '../common/options.js';
import { checkNumbers, type Vec2, type Vec3, type Vec4 } from '../common/values.js';
import type { Material } from '../resources/materials/materials.js';
import type { Mesh } from '../resources/meshes/meshes.js';
import { indexIn } from './group-columns.js';
import { checkLayers, FIRST_LAYER } from './layers.js';
import type { SceneCore } from './scene-core.js';

/** Where something stands, in its parent's frame. */
export interface Placement {
  name?: string;
  parent?: SceneObject | null;
  position?: Vec3;
  /** A quaternion. */
  rotation?: Vec4;
  scale?: Vec3;
  /** Hides its children too. */
  visible?: boolean;
  /**
   * A mask of 32 bits. A view shows the object if their masks share a bit. By default, or with `null`, the object has
   * its parent's mask, or 1.
   */
  layers?: number | null;
}

export interface ObjectOptions extends Placement {
  mesh?: Mesh | null;
  material?: Material | null;
  /** From 0 to 1. Multiplies the material's colours. */
  tint?: Vec3;
  /** For the material's surface function. */
  data?: Vec2;
}

/** What an object needs of the tree that holds it. */
export interface Hierarchy {
  readonly scene: SceneCore;
  checkRoomFor(kind: 'meshes' | 'lights'): void;
  /** Notes that the object has changed. */
  touch(object: SceneObject): void;
  remove(root: SceneObject): void;
  /** Recomputes the world matrices of changed objects. */
  update(): void;
}

type Values = Required<Omit<ObjectOptions, 'parent'>>;

const widths: Readonly<Record<string, number>> = { position: 3, rotation: 4, scale: 3, tint: 3, data: 2 };
const defaults: Values = {
  name: '',
  position: Object.freeze([0, 0, 0] as const),
  rotation: Object.freeze([0, 0, 0, 1] as const),
  scale: Object.freeze([1, 1, 1] as const),
  visible: true,
  layers: null,
  mesh: null,
  material: null,
  tint: [1, 1, 1],
  data: [0, 0],
};

/**
 * One object of a scene's hierarchy. What it returns is frozen: change it with `set`.
 *
 * @example
 * const arm = scene.add({ parent: body, mesh, material, position: [0, 1, 0] });
 * arm.set({ rotation: [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)] });
 */
export class SceneObject {
  /** @internal */
  readonly values = { ...defaults };
  /** @internal As of the tree's last update, like the next two. */
  readonly matrix = mat4d.identity();
  /** @internal */
  isShown = true;
  /** @internal */
  worldLayers = FIRST_LAYER;
  /** @internal */
  isRemoved = false;
  /** @internal */
  readonly below = new Set<SceneObject>();
  private above: SceneObject | null = null;

  /** @internal */
  constructor(
    /** @internal */
    readonly tree: Hierarchy,
  ) {}

  get name(): string {
    return this.values.name;
  }

  get position(): Vec3 {
    return this.values.position;
  }

  get rotation(): Vec4 {
    return this.values.rotation;
  }

  get scale(): Vec3 {
    return this.values.scale;
  }

  get visible(): boolean {
    return this.values.visible;
  }

  /** The object's own layer mask, or the one that it inherits. */
  get layers(): number {
    this.tree.update();
    return this.worldLayers;
  }

  get mesh(): Mesh | null {
    return this.values.mesh;
  }

  get material(): Material | null {
    return this.values.material;
  }

  get parent(): SceneObject | null {
    return this.above;
  }

  get children(): SceneObject[] {
    return [...this.below];
  }

  /** A copy: 16 doubles, column by column. */
  get worldMatrix(): Float64Array {
    this.tree.update();
    return this.matrix.slice();
  }

  get worldPosition(): Vec3 {
    this.tree.update();
    return [this.matrix[12], this.matrix[13], this.matrix[14]];
  }

  /** Changes what is given, from the next frame on. A new parent keeps the object's own position, not its world one. */
  set(changes: ObjectOptions): void {
    checkObject('an object of a scene', changes);
    const { parent, ...options } = changes;
    this.checkUsable();
    if (parent) this.checkParent(parent);
    const values: Record<string, unknown> = {};
    for (const [name, value] of Object.entries(options)) if (value !== undefined) values[name] = this.own(name, value);
    if (options.mesh && !this.values.mesh) this.tree.checkRoomFor('meshes');

    Object.assign(this.values, values);
    if (parent !== undefined && parent !== this.above) {
      this.above?.below.delete(this);
      parent?.below.add(this);
      this.above = parent;
    }
    this.tree.touch(this);
  }

  /** Takes it out of the scene for good, with its children. */
  remove(): void {
    if (this.isRemoved) return;
    this.above?.below.delete(this);
    this.above = null;
    this.tree.remove(this);
  }

  /** @internal Throws unless `set` may be called. */
  checkUsable(): void {
    this.tree.scene.checkUsable();
    if (this.isRemoved) throw new FrameplanError('STALE_HANDLE', `the object "${this.name}" has been removed`);
  }

  /** Checks a value, and returns one that the caller cannot change. */
  private own(name: string, value: unknown): unknown {
    if (!Object.hasOwn(defaults, name)) throw new FrameplanError('BAD_ARGUMENT', `an object has no "${name}"`);
    if (name === 'visible') return Boolean(value);
    if (name === 'layers') return value === null ? null : checkLayers(value as number);
    if (name === 'name') return String(value);
    if (name === 'mesh' || name === 'material') {
      indexIn(this.tree.scene.library, name, value as Mesh | Material | null);
      return value;
    }
    checkNumbers(name, value, widths[name]);
    const numbers = Array.from(value as ArrayLike<number>);
    if (name === 'rotation' && Math.hypot(...numbers) === 0)
      throw new FrameplanError('BAD_ARGUMENT', 'rotation must be a quaternion, and not all zeros');
    return Object.freeze(numbers);
  }

  private checkParent(parent: SceneObject): void {
    if (parent.tree !== this.tree)
      throw new FrameplanError('STALE_HANDLE', 'the parent is not an object of this scene');
    parent.checkUsable();
    // Only an object with children can be an ancestor, so a leaf skips the walk.
    for (let each: SceneObject | null = parent; each; each = this.below.size > 0 ? each.above : null) {
      if (each === this)
        throw new FrameplanError('BAD_ARGUMENT', `the object "${this.name}" cannot be its own ancestor`);
    }
  }
}
