import type { Bounds } from '../common/bounds.js';
import { FrameplanError } from '../common/errors.js';
import { checkObject } from '../common/options.js';
import {
  checkNumbers,
  type Vec2,
  type Vec2Like,
  type Vec3,
  type Vec3Like,
  type Vec4,
  type Vec4Like,
} from '../common/values.js';
import type { Material } from '../resources/materials/materials.js';
import type { Mesh } from '../resources/meshes/mesh.js';
import { indexIn } from './group-columns.js';
import type { MeshRows } from './hierarchy/mesh-rows.js';
import { Flag, LOCAL_WORDS, NO_NODE, POSITION, ROTATION, SCALE } from './hierarchy/node-layout.js';
import type { NodeTable } from './hierarchy/node-table.js';
import { checkTransform, writeTransform } from './hierarchy/transform-arguments.js';
import { TRANSLATION, WORLD_LAYERS, WORLD_WORDS } from './hierarchy/world-transforms.js';
import { checkLayers } from './layers.js';
import type { SceneCore } from './scene-core.js';

/** Where something stands, in its parent's frame. */
export interface Placement {
  name?: string;
  parent?: SceneObject | null;
  position?: Vec3Like;
  /** A quaternion. */
  rotation?: Vec4Like;
  scale?: Vec3Like;
  /** Hides its children too. */
  visible?: boolean;
  /** With `false`, neither it nor the meshes below it cast shadows. A light goes by its own value alone. */
  castShadow?: boolean;
  /**
   * A mask of 32 bits. A view shows the object if their masks share a bit. By default, or with `null`, the object has
   * its parent's mask, or 1.
   */
  layers?: number | null;
}

export interface ObjectOptions extends Placement {
  mesh?: Mesh | null;
  material?: Material | null;
  /** From 0 to 1. Multiplies the material's colours, and a fourth number its opacity. That is 1 if absent. */
  tint?: Vec3Like | Vec4Like;
  /** For the material's surface function. */
  data?: Vec2Like;
}

/** What an object needs of the tree that holds it. */
export interface Hierarchy {
  readonly scene: SceneCore;
  readonly nodes: NodeTable;
  readonly meshes: MeshRows;
  /** Returns the object's node. */
  add(object: SceneObject): number;
  objectOf(node: number): SceneObject | null;
  checkRoomFor(kind: 'meshes' | 'lights'): void;
  /** Notes that what the node's light emits has changed. */
  changeLight(node: number): void;
  remove(root: number): void;
  /** The instances that pose its objects, by their rows in the animator. */
  readonly characters: Map<number, { readonly palette: Float32Array }>;
  boundsOf(root: number): Bounds;
}

/** A removed object's last values. Its node may be another object's by now. */
interface Snapshot {
  /** A whole subtree shares them, outside the JavaScript heap, which millions of snapshots would fill. */
  numbers: Float64Array;
  first: number;
  visible: boolean;
  castShadow: boolean;
  parent: SceneObject | null;
  children: SceneObject[];
}

/** A snapshot's numbers start with its `local` row. */
const SNAPSHOT_WORLD = LOCAL_WORDS;
const SNAPSHOT_TINT = SNAPSHOT_WORLD + WORLD_WORDS;
const SNAPSHOT_DATA = SNAPSHOT_TINT + 4;
export const SNAPSHOT_WORDS = SNAPSHOT_DATA + 2;

const otherKeys = new Set(['name', 'parent', 'visible', 'castShadow', 'layers', 'mesh', 'material', 'tint', 'data']);

/** Whether anything but the position, rotation and scale is given. It throws for a key that objects do not have. */
function hasOtherKeys(changes: ObjectOptions): boolean {
  let hasOthers = false;
  for (const key in changes) {
    if (key === 'position' || key === 'rotation' || key === 'scale') continue;
    if (otherKeys.has(key)) hasOthers = true;
    else if (Object.hasOwn(changes, key) && changes[key as keyof ObjectOptions] !== undefined)
      throw new FrameplanError('BAD_ARGUMENT', `an object has no "${key}"`);
  }
  return hasOthers;
}

function numbersAt(numbers: ArrayLike<number>, first: number, count: number): number[] {
  const copy = new Array<number>(count);
  for (let at = 0; at < count; at++) copy[at] = numbers[first + at];
  return copy;
}

const numbersOf = ({ numbers, first }: Snapshot, at: number, count: number) => numbersAt(numbers, first + at, count);

/**
 * One object of a scene's hierarchy. What it returns is frozen: change it with `set`.
 *
 * @example
 * const arm = scene.add({ parent: truck, mesh, material, position: [0, 1, 0] });
 * arm.set({ rotation: [0, Math.sin(scene.time), 0, Math.cos(scene.time)] });
 */
export class SceneObject {
  /** @internal Its row in the tree's tables, which hold all its numbers. */
  readonly node: number;
  private ownName = '';
  private ownMesh: Mesh | null = null;
  private ownMaterial: Material | null = null;
  private snapshot: Snapshot | undefined = undefined;

  /** @internal */
  constructor(
    /** @internal */
    readonly tree: Hierarchy,
  ) {
    this.node = tree.add(this);
  }

  get name(): string {
    return this.ownName;
  }

  get position(): Vec3 {
    return this.localNumbers(POSITION, 3) as Vec3;
  }

  get rotation(): Vec4 {
    return this.localNumbers(ROTATION, 4) as Vec4;
  }

  get scale(): Vec3 {
    return this.localNumbers(SCALE, 3) as Vec3;
  }

  get visible(): boolean {
    return this.snapshot?.visible ?? this.tree.nodes.isVisible(this.node);
  }

  /** Its own value. Its parent's may still keep it from casting. */
  get castShadow(): boolean {
    return this.snapshot?.castShadow ?? (this.tree.nodes.flagsOf(this.node) & Flag.castsShadow) !== 0;
  }

  /** The object's own layer mask, or the one that it inherits. */
  get layers(): number {
    return this.worldNumbers(WORLD_LAYERS, 1)[0];
  }

  get mesh(): Mesh | null {
    return this.ownMesh;
  }

  get material(): Material | null {
    return this.ownMaterial;
  }

  /** With its alpha, in single precision. */
  get tint(): Vec4 {
    const { tree, snapshot } = this;
    return Object.freeze(snapshot ? numbersOf(snapshot, SNAPSHOT_TINT, 4) : tree.meshes.tintOf(this.node)) as Vec4;
  }

  get data(): Vec2 {
    const { tree, snapshot } = this;
    return Object.freeze(snapshot ? numbersOf(snapshot, SNAPSHOT_DATA, 2) : tree.meshes.dataOf(this.node)) as Vec2;
  }

  get parent(): SceneObject | null {
    const { tree, snapshot } = this;
    return snapshot ? snapshot.parent : tree.objectOf(tree.nodes.parentOf(this.node));
  }

  get children(): SceneObject[] {
    const { tree, snapshot } = this;
    if (snapshot) return [...snapshot.children];
    return tree.nodes.childrenOf(this.node).map((child) => tree.objectOf(child) as SceneObject);
  }

  /** A copy: 16 doubles, column by column. */
  get worldMatrix(): Float64Array {
    const columns = this.worldNumbers(0, 12);
    const matrix = new Float64Array(16);
    for (let at = 0; at < 12; at++) matrix[at + Math.floor(at / 3)] = columns[at];
    matrix[15] = 1;
    return matrix;
  }

  get worldPosition(): Vec3 {
    return this.worldNumbers(TRANSLATION, 3) as [number, number, number];
  }

  /**
   * The world-space box around what it and its descendants show. With nothing to show, it is empty and at the origin.
   *
   * @example
   * overlay.box(truck.bounds.min, truck.bounds.max);
   */
  get bounds(): Bounds {
    this.checkUsable();
    return this.tree.boundsOf(this.node);
  }

  get isRemoved(): boolean {
    return this.snapshot !== undefined;
  }

  /**
   * Changes what is given, from the next frame on. A new parent keeps the object's own position, not its world one.
   *
   * @example
   * truck.set({ position: [0, 0, scene.time], tint: [1, 0, 0] });
   */
  set(changes: ObjectOptions): void {
    // A plain object passes that check, which builds a string.
    if (changes?.constructor !== Object) checkObject('an object of a scene', changes);
    this.checkUsable();
    const hasOthers = hasOtherKeys(changes);
    const { position, rotation, scale } = changes;
    if (hasOthers) this.setOthers(changes);
    else checkTransform(position, rotation, scale);
    const { nodes } = this.tree;
    if (position !== undefined || rotation !== undefined || scale !== undefined) {
      writeTransform(nodes.local, this.node * LOCAL_WORDS);
      nodes.touch(this.node);
    }
    nodes.driverOf(this.node)?.noteEdit(this.node, changes);
  }

  /**
   * Takes it out of the scene for good, with its children.
   *
   * @example
   * truck.remove();
   */
  remove(): void {
    if (this.snapshot) return;
    this.tree.remove(this.node);
  }

  [Symbol.dispose](): void {
    this.remove();
  }

  /** @internal Throws unless `set` may be called. */
  checkUsable(): void {
    this.tree.scene.checkUsable();
    if (this.snapshot) throw new FrameplanError('STALE_HANDLE', `the object "${this.name}" has been removed`);
  }

  /** @internal Copies its values out of the tree, which is about to free its node. */
  leaveTree(keepsParent: boolean, numbers: Float64Array, first: number): void {
    numbers.set(this.localNumbers(0, LOCAL_WORDS), first);
    numbers.set(this.worldNumbers(0, WORLD_WORDS), first + SNAPSHOT_WORLD);
    numbers.set(this.tint, first + SNAPSHOT_TINT);
    numbers.set(this.data, first + SNAPSHOT_DATA);
    this.snapshot = {
      numbers,
      first,
      visible: this.visible,
      castShadow: this.castShadow,
      parent: keepsParent ? this.parent : null,
      children: this.children,
    };
  }

  /** Checks every change, the transform too, and then makes all but that one. */
  private setOthers(changes: ObjectOptions): void {
    const { tree, node } = this;
    const { nodes, meshes } = tree;
    const { library } = tree.scene;
    const { parent, position, rotation, scale, visible, castShadow, mesh, material, tint, data } = changes;
    if (parent) this.checkParent(parent);
    const name = changes.name === undefined ? this.ownName : String(changes.name);
    const layers =
      changes.layers === undefined || changes.layers === null ? changes.layers : checkLayers(changes.layers);
    const meshIndex = mesh === undefined ? undefined : indexIn(library, 'mesh', mesh);
    const materialIndex = material === undefined ? undefined : indexIn(library, 'material', material);
    if (tint !== undefined) checkNumbers('tint', tint, tint?.length === 4 ? 4 : 3);
    if (data !== undefined) checkNumbers('data', data, 2);
    checkTransform(position, rotation, scale);
    if (mesh && !this.ownMesh) tree.checkRoomFor('meshes');

    this.ownName = name;
    if (mesh !== undefined) this.ownMesh = mesh;
    if (material !== undefined) this.ownMaterial = material;
    meshes.set(node, meshIndex, materialIndex, tint, data);
    if (visible !== undefined) nodes.setVisible(node, Boolean(visible));
    if (castShadow !== undefined) nodes.setFlag(node, Flag.castsShadow, Boolean(castShadow));
    if (layers !== undefined) nodes.setLayers(node, layers);
    const parentNode = parent ? parent.node : NO_NODE;
    if (parent === undefined || parentNode === nodes.parentOf(node)) return;
    nodes.setParent(node, parentNode);
    meshes.regroup(node);
    nodes.driverOf(parentNode)?.noteChild();
  }

  private checkParent(parent: SceneObject): void {
    if (parent.tree !== this.tree)
      throw new FrameplanError('STALE_HANDLE', 'the parent is not an object of this scene');
    parent.checkUsable();
    if (this.tree.nodes.cache.isInSubtree(parent.node, this.node))
      throw new FrameplanError('BAD_ARGUMENT', `the object "${this.name}" cannot be its own ancestor`);
  }

  private localNumbers(first: number, count: number): readonly number[] {
    if (this.snapshot) return Object.freeze(numbersOf(this.snapshot, first, count));
    this.tree.nodes.driverOf(this.node)?.refresh();
    return Object.freeze(numbersAt(this.tree.nodes.local, this.node * LOCAL_WORDS + first, count));
  }

  private worldNumbers(first: number, count: number): number[] {
    if (this.snapshot) return numbersOf(this.snapshot, SNAPSHOT_WORLD + first, count);
    const { cache } = this.tree.nodes;
    const at = cache.read(this.node);
    return numbersAt(cache.world, at + first, count);
  }
}
