import { sharedArray } from '../common/shared-array.js';
import type { Vec4 } from '../common/values.js';
import { kernels } from '../gpu/addon.js';
import { ENTRY_WORDS } from '../gpu/kernels.js';
import type { CharacterMesh } from '../resources/meshes/character-mesh.js';
import { POSE_ROW_WORDS } from '../resources/meshes/poses.js';
import type { CharacterCost } from '../scene/group-parts.js';
import type { NodeDriver } from '../scene/hierarchy/node-table.js';
import type { Hierarchy, ObjectOptions, Placement, SceneObject } from '../scene/scene-object.js';
import { type AttachedMesh, anchorOf, costOf } from './character-meshes.js';
import { Mixer } from './mixer.js';
import { writeNodes } from './node-values.js';
import { unitRotation } from './placement.js';
import type { Track } from './playback.js';
import {
  POSITION,
  paletteRowsOf,
  properties,
  type Rig,
  ROTATION,
  skinBindingsOf,
  VALUES_PER_NODE,
  valueCountOf,
  valuesDrivenBy,
} from './rig.js';
import { holds } from './rig-bounds.js';
import type { Animated, SceneAnimator } from './scene-animator.js';
import type { NodeData } from './skeleton-data.js';

/** In the `held` column: until a clip that drives the value starts, or until the override ends. */
export const Hold = { none: 0, set: 1, overridden: 2 } as const;
/** So that bounds which grow a little each frame are seldom replaced. */
const BOUNDS_HEADROOM = 1.25;
/** Nothing reports that a hung object has left, so a character that has some looks again this often. */
const FRAMES_BETWEEN_LOOKS = 64;

/** An object that draws a mesh by the character's palette. */
export interface PosedObject {
  readonly object: SceneObject;
  readonly mesh: AttachedMesh;
  /** For a skinned mesh, the model's node that has it. The object itself stands at the anchor. */
  readonly skinnedBy: number | undefined;
  /** Once its poses have left the bounds that the model's instances share. */
  own?: { mesh: CharacterMesh; sphere: Vec4 };
}

/** What a character's clips drive besides its pose. */
export interface PropertyDriver {
  apply(mixer: Mixer): void;
  dispose(): void;
}

/** This thread's scratch, since kernels take shared memory. */
let scratch = sharedArray(Float32Array, 0);

/**
 * The pose of a model's instance. The workers sample it, for the palette and for objects that hang from its nodes. The
 * app thread samples it too, but only when one of those nodes is read.
 */
export class Character implements Animated, NodeDriver {
  readonly mixer = new Mixer(() => this.change());
  private readonly tree: Hierarchy;
  private readonly row: number;
  private readonly rigIndex: number;
  private readonly cost: CharacterCost;
  /** The model's node for each of the hierarchy's. */
  private readonly modelNodes = new Map<number, number>();
  /** Nodes that the app has moved from under the root. */
  private readonly strays = new Set<number>();
  private firstEntry = 0;
  private entryRoom = 0;
  private firstValue = 0;
  /** How many values have each kind of hold. */
  private readonly holds = [0, 0, 0];
  /** Whether something hangs from a node that clips move. Undefined if that must be looked up. */
  private movesObjects: boolean | undefined;
  private boundedAdditive = 0;
  private morphWeights: Float32Array | undefined;
  private knownPalette: Float32Array | undefined;
  private isChanged = false;
  private areNodesStale = false;
  private areSkinsStale = true;
  private isDisposed = false;

  constructor(
    private readonly animator: SceneAnimator,
    private readonly rig: Rig,
    private readonly nodes: readonly NodeData[],
    private readonly root: SceneObject,
    private readonly objects: readonly SceneObject[],
    private readonly posed: readonly PosedObject[],
    private readonly driver: PropertyDriver | undefined,
  ) {
    this.tree = root.tree;
    this.row = animator.instances.take(1);
    this.rigIndex = animator.add(this, rig);
    const { rows, vertices } = costOf(posed.map(({ mesh }) => mesh));
    this.cost = { rows: rows + posed.length * paletteRowsOf(rig, skinBindingsOf(rig)), vertices };
    animator.tally(this.cost, posed.length, 1);
    animator.instances.write('firstValue', this.row, 0);
    for (const [index, { node }] of objects.entries()) this.modelNodes.set(node, index);
    for (const { node } of [root, ...objects]) this.tree.nodes.drivers.set(node, this);
    this.tree.characters.set(this.row, this);
    for (const { object } of posed) this.tree.meshes.setCharacter(object.node, this.row);
    this.updateSkins();
    this.change();
  }

  /** For each of the model's nodes, its morph weights now. */
  get weights(): number[][] {
    this.refresh();
    const { rig, morphWeights } = this;
    return this.nodes.map(({ weights }, node) => {
      const first = rig.weightsRows[rig.nodeOf[node]] * 4;
      return weights.map((rest, target) => morphWeights?.[first + target] ?? rest);
    });
  }

  /** Its pose now, for bounds and ray casts. */
  get palette(): Float32Array {
    if (this.knownPalette) return this.knownPalette;
    const bindings = skinBindingsOf(this.rig);
    const { batch, result } = this.stageBatch(paletteRowsOf(this.rig, bindings) * POSE_ROW_WORDS);
    kernels.poseCharacters(this.rig, batch, bindings, result);
    this.knownPalette = result.slice();
    return this.knownPalette;
  }

  /** Gives the values that the app has set back to a clip. */
  release({ clip, mask }: Pick<Track, 'clip' | 'mask'>): void {
    if (this.holds[Hold.set] === 0) return;
    for (const value of valuesDrivenBy(this.rig, clip, mask))
      if (this.animator.values.read('held', this.firstValue + value) === Hold.set) this.resetValue(value);
  }

  /** For what is given of one of the model's nodes, which has just been set. */
  changeHolds(node: number, given: Placement, hold: number): void {
    const own = this.rig.nodeOf[node];
    for (const [property, name] of properties.entries())
      if (own >= 0 && given[name]) this.setHold(own * VALUES_PER_NODE + property, hold);
  }

  /** Brings the skinned meshes' visibility, position and bounds up to date with the nodes. */
  updateSkins(): void {
    const { rig, firstValue } = this;
    this.areSkinsStale = false;
    this.boundedAdditive = Math.max(this.mixer.additiveWeight, this.boundedAdditive);
    const base = firstValue === 0 ? rig.rest : this.animator.values.staging.base.subarray(firstValue * 4);
    const position = anchorOf(rig, this.objects);
    for (const posed of this.posed) {
      const { object, mesh, skinnedBy } = posed;
      if (object.isRemoved || mesh.shared.isDisposed) continue;
      if (skinnedBy !== undefined)
        object.set({
          position,
          visible: this.inherits(skinnedBy, 'visible'),
          castShadow: this.inherits(skinnedBy, 'castShadow'),
        });
      if (firstValue !== 0 || this.boundedAdditive > 0)
        this.fitBounds(posed, mesh.sphereFor({ base, additive: this.boundedAdditive }));
    }
  }

  /** Brings visibility, lights, cameras and materials up to date with the clips. Each frame does so anyway. */
  applyProperties(): void {
    if (!this.isDisposed) this.driver?.apply(this.mixer);
  }

  commit(version: number): boolean {
    if (this.isDisposed) return false;
    const { animator, row, posed } = this;
    const { nodes } = this.tree;
    this.applyProperties();
    if (this.areSkinsStale || this.mixer.additiveWeight > this.boundedAdditive) this.updateSkins();
    this.isChanged = false;
    this.writeEntries();
    if (this.movesObjects && (version + row) % FRAMES_BETWEEN_LOOKS === 0) this.movesObjects = undefined;
    this.movesObjects ??= this.isAnythingHung();
    const hasValues = this.movesObjects || this.holds[Hold.set] + this.holds[Hold.overridden] > 0;
    const firstValue = hasValues ? this.fitValues() : 0;
    if (animator.instances.read('firstValue', row) !== firstValue)
      animator.instances.write('firstValue', row, firstValue);
    // A touch also tells the shadow cache that the object has moved.
    if (!this.movesObjects) {
      for (let at = 0; at < posed.length; at++) if (!posed[at].object.isRemoved) nodes.touch(posed[at].object.node);
      return false;
    }
    animator.instances.write('placedAt', row, version);
    nodes.touch(this.root.node);
    for (const node of this.strays) nodes.touch(node);
    return true;
  }

  advance(seconds: number): void {
    if (this.mixer.advance(seconds)) this.change();
  }

  refresh(): void {
    if (!this.areNodesStale || this.isDisposed) return;
    this.areNodesStale = false;
    const { rig } = this;
    const { batch, result } = this.stageBatch(valueCountOf(rig) * 4);
    kernels.mixClips(rig, batch, result);
    writeNodes(rig, this.animator.values.staging, this.firstValue, result, 0, this.tree.nodes.local);
    this.morphWeights = result.slice(rig.parents.length * VALUES_PER_NODE * 4);
  }

  noteEdit(node: number, changes: ObjectOptions): void {
    const modelNode = this.modelNodes.get(node);
    if (modelNode === undefined) return;
    const own = this.rig.nodeOf[modelNode];
    const { values } = this.animator;
    const isTrunk = this.rig.trunk.includes(own);
    if (changes.parent !== undefined) this.strays.add(node);
    this.areSkinsStale ||= changes.visible !== undefined || changes.castShadow !== undefined;
    for (const [property, name] of properties.entries()) {
      const given = changes[name];
      if (!given || own < 0) continue;
      // The bounds allow for any turn of a joint.
      this.areSkinsStale ||= property !== ROTATION || isTrunk || !this.rig.isJoint[own];
      const base = property === ROTATION ? unitRotation(given) : [given[0], given[1], given[2], 0];
      const value = own * VALUES_PER_NODE + property;
      const row = this.fitValues() + value;
      this.setHold(value, values.read('held', row) || Hold.set);
      if (property !== POSITION || !isTrunk) values.write('base', row, base);
    }
    if (changes.parent !== undefined || changes.mesh) this.movesObjects = undefined;
    this.change();
  }

  noteChild(): void {
    this.movesObjects = undefined;
    this.change();
  }

  noteRemoval(node: number): void {
    const modelNode = this.modelNodes.get(node);
    if (modelNode === undefined) {
      this.dispose();
      return;
    }
    this.modelNodes.delete(node);
    this.strays.delete(node);
    const own = this.rig.nodeOf[modelNode];
    for (let at = 0; own >= 0 && at < VALUES_PER_NODE; at++)
      this.animator.values.write('node', this.fitValues() + own * VALUES_PER_NODE + at, 0);
    this.areSkinsStale = true;
    this.change();
  }

  dispose(): void {
    const { animator, tree } = this;
    if (this.strays.size > 0) this.refresh();
    this.isDisposed = true;
    this.mixer.clear();
    this.driver?.dispose();
    for (const node of [this.root.node, ...this.modelNodes.keys()]) tree.nodes.drivers.delete(node);
    for (const node of this.strays) for (const each of tree.nodes.subtreeOf(node)) tree.nodes.touch(each);
    for (const { object, own } of this.posed) {
      own?.mesh.disposeAll();
      if (!object.isRemoved) tree.meshes.setCharacter(object.node, 0);
    }
    animator.tally(this.cost, this.posed.length, -1);
    animator.remove(this, this.rigIndex);
    tree.characters.delete(this.row);
    animator.instances.free(this.row);
    animator.entries.free(this.firstEntry);
    animator.values.free(this.firstValue);
  }

  private change(): void {
    if (this.isDisposed) return;
    const { cache } = this.tree.nodes;
    this.areNodesStale = true;
    this.knownPalette = undefined;
    cache.invalidate(this.root.node);
    if (this.strays.size > 0) for (const node of this.strays) cache.invalidate(node);
    if (!this.isChanged) this.animator.noteChange(this);
    this.isChanged = true;
  }

  /** Puts what a kernel needs to sample this character in the scratch, with room for a result of that many floats. */
  private stageBatch(floats: number) {
    const { rig, mixer } = this;
    const [count, entryCount] = [valueCountOf(rig), mixer.entryCount];
    // The entries come first, then a row that stands for no base, the bases, the holds, and the result.
    const [basesAt, heldAt, resultAt] = [0, 4, 5].map((words) => entryCount * ENTRY_WORDS + (count + 1) * words);
    if (scratch.length < resultAt + floats) scratch = sharedArray(Float32Array, 2 * (resultAt + floats));
    const first = this.fitValues();
    const values = this.animator.values.staging;
    const bases = scratch.subarray(basesAt);
    const held = new Uint32Array(scratch.buffer, heldAt * 4);
    mixer.writeEntries(scratch, 0);
    bases.set(values.base.subarray(first * 4, (first + count) * 4), 4);
    held.set(values.held.subarray(first, first + count), 1);
    const batch = { requests: Uint32Array.of(0, entryCount, 1, 0), entries: scratch, bases, held };
    return { batch, result: scratch.subarray(resultAt, resultAt + floats) };
  }

  private writeEntries(): void {
    const { entries, instances } = this.animator;
    const count = this.mixer.entryCount;
    if (count > this.entryRoom) {
      entries.free(this.firstEntry);
      this.entryRoom = Math.max(count, 2);
      this.firstEntry = entries.take(this.entryRoom);
    }
    this.mixer.writeEntries(entries.staging.entry, this.firstEntry);
    // Whole runs, so that the runs of many instances join into one copy.
    entries.markRange('entry', this.firstEntry, this.entryRoom);
    const { playing } = instances.staging;
    const at = this.row * 3;
    if (playing[at] !== this.rigIndex || playing[at + 1] !== this.firstEntry || playing[at + 2] !== count)
      instances.write('playing', this.row, [this.rigIndex, this.firstEntry, count]);
  }

  /** Returns its first row of values, which it takes when it first needs them. */
  private fitValues(): number {
    if (this.firstValue !== 0) return this.firstValue;
    const { rig, animator } = this;
    const { values } = animator;
    const count = valueCountOf(rig);
    const first = values.take(count);
    values.staging.base.set(rig.rest, first * 4);
    values.staging.held.fill(0, first, first + count);
    for (let value = 0; value < rig.parents.length * VALUES_PER_NODE; value++)
      values.staging.node[first + value] = this.objects[rig.modelNodes[Math.floor(value / VALUES_PER_NODE)]].node;
    for (const column of ['base', 'held', 'node'] as const) values.markRange(column, first, count);
    this.firstValue = first;
    return first;
  }

  private setHold(value: number, hold: number): void {
    const { values } = this.animator;
    const row = this.fitValues() + value;
    this.holds[values.read('held', row)]--;
    this.holds[hold]++;
    values.write('held', row, hold);
  }

  private resetValue(value: number): void {
    this.animator.values.write('base', this.firstValue + value, this.rig.rest.subarray(value * 4, value * 4 + 4));
    this.setHold(value, Hold.none);
    this.areSkinsStale ||= value % VALUES_PER_NODE !== ROTATION;
  }

  private fitBounds(posed: PosedObject, needed: Vec4): void {
    const { object, mesh, own } = posed;
    if (holds(own?.sphere ?? mesh.sphere, needed)) return;
    const sphere: Vec4 = [needed[0], needed[1], needed[2], needed[3] * BOUNDS_HEADROOM];
    own?.mesh.setBounds(mesh.boundsOf(sphere));
    posed.own = { mesh: own?.mesh ?? mesh.createMesh(sphere), sphere };
    if (!own) object.set({ mesh: posed.own.mesh });
  }

  private isAnythingHung(): boolean {
    const { modelNodes, objects, rig, tree } = this;
    if (this.strays.size > 0) return true;
    for (const [node, index] of modelNodes) {
      if (!rig.isMoved[index]) continue;
      if (objects[index].mesh || tree.nodes.childrenOf(node).some((child) => !modelNodes.has(child))) return true;
    }
    return false;
  }

  /** Whether the node and all above it in the model have the flag. */
  private inherits(node: number, flag: 'visible' | 'castShadow'): boolean {
    for (let at = node; at >= 0; at = this.nodes[at].parent)
      if (!this.objects[at][flag] || this.objects[at].isRemoved) return false;
    return true;
  }
}
