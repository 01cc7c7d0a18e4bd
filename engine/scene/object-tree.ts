import { type Bounds, BoundsBuilder } from '../common/bounds.js';
import { FrameplanError } from '../common/errors.js';
import { GroupRows } from './group-rows.js';
import { MeshRows } from './hierarchy/mesh-rows.js';
import { Flag, LIGHT_ROW, MESH_ROW } from './hierarchy/node-layout.js';
import { NodeTable } from './hierarchy/node-table.js';
import { SHOWN } from './hierarchy/world-transforms.js';
import { chunksForNodes, derivedLayout, type HierarchyParams } from './jobs/hierarchy-job.js';
import { type DirectionalLight, type Light, MAX_DIRECTIONALS } from './light.js';
import { TreePlacements } from './queries/placements.js';
import { addShownBounds } from './queries/shown-bounds.js';
import type { SceneCore } from './scene-core.js';
import { type Hierarchy, type SceneObject, SNAPSHOT_WORDS } from './scene-object.js';
import type { EditList } from './storage/edit-list.js';
import { SharedTable } from './storage/shared-table.js';
import { LIGHT_WORDS } from './storage/world.js';

export interface LayeredDirectional {
  light: DirectionalLight;
  layers: number;
}

/** `$direction` is in the light's own frame. The hierarchy job turns it into the record's. */
const lightLayout = { $light: [Float32Array, LIGHT_WORDS], $direction: [Float64Array, 3] } as const;

/**
 * A scene's hierarchy, on the app thread. Objects edit its nodes, and a tick's jobs multiply those out into groups that
 * the transform treats like any other.
 */
export class ObjectTree implements Hierarchy {
  readonly nodes: NodeTable;
  readonly meshes: MeshRows;
  readonly groups: readonly GroupRows[];
  readonly characters: Hierarchy['characters'] = new Map();
  private readonly lights: GroupRows;
  private readonly derived = new SharedTable(derivedLayout);
  /** By node. */
  private readonly objects: (SceneObject | null)[] = [null];
  /** By group and row. An object that changes groups stays in its old row too, for the picks of frames in flight. */
  private readonly drawn = new Map<object, (SceneObject | null)[]>();
  /** Point and spot lights whose rows are out of date. */
  private readonly pendingLights = new Set<Light>();
  /** In the order that they were added. */
  private readonly directional = new Set<Light>();
  /** While it is defined, the cache holds every directional light, and so reports when one moves. */
  private shownDirectionals: LayeredDirectional[] | undefined;

  constructor(readonly scene: SceneCore) {
    const { world } = scene;
    this.nodes = new NodeTable(world, (node) => {
      if (this.nodes.flagsOf(node) & Flag.directional) this.shownDirectionals = undefined;
      this.meshes.watcher?.noteChange(node);
    });
    this.meshes = new MeshRows(world, this.nodes, (rows, row, node) => this.setDrawn(rows, row, this.objects[node]));
    const prefab = { lights: new Float32Array(LIGHT_WORDS), parts: new Float64Array(0) };
    this.lights = new GroupRows(world, lightLayout, prefab, 0);
    const { roots, children } = this.meshes;
    this.drawn.set(roots.rows, []).set(children.rows, []);
    this.groups = [roots.rows, children.rows, this.lights];
  }

  add(object: SceneObject): number {
    const node = this.nodes.add();
    this.meshes.add(node);
    this.objects[node] = object;
    return node;
  }

  objectOf(node: number): SceneObject | null {
    return this.objects[node];
  }

  /** The objects that have no parent. */
  get roots(): SceneObject[] {
    return this.objects.filter((object): object is SceneObject => object?.parent === null);
  }

  boundsOf(root: number): Bounds {
    const builder = new BoundsBuilder();
    addShownBounds(builder, new TreePlacements(this), this.scene.library.meshes, this.nodes.subtreeOf(root));
    return builder.bounds;
  }

  checkRoomFor(kind: 'meshes' | 'lights'): void {
    const rows = kind === 'meshes' ? this.meshes.roots.rows : this.lights;
    // Objects get their rows in `update`, so near the limit it must run first.
    if (this.meshes.pending.count + this.pendingLights.size >= rows.room) this.update();
    rows.checkRoom(1);
  }

  checkRoomForDirectional(): void {
    if (this.directional.size < MAX_DIRECTIONALS) return;
    throw new FrameplanError('LIMIT_EXCEEDED', `a scene may have at most ${MAX_DIRECTIONALS} directional lights`, {
      remedy: 'Remove one first. Hidden ones count too.',
    });
  }

  changeLight(node: number): void {
    const light = this.objects[node] as Light;
    if (light.type !== 'directional') {
      this.pendingLights.add(light);
      return;
    }
    this.nodes.setFlag(node, Flag.directional, true);
    this.directional.add(light);
    this.shownDirectionals = undefined;
  }

  remove(root: number): void {
    const { nodes, meshes, objects } = this;
    const subtree = nodes.subtreeOf(root);
    const kept = new Float64Array(subtree.length * SNAPSHOT_WORDS);
    for (const [index, node] of subtree.entries())
      objects[node]?.leaveTree(node !== root, kept, index * SNAPSHOT_WORDS);
    for (const node of subtree) {
      const group = meshes.groupOf(node);
      if (group) this.setDrawn(group.rows, nodes.stateOf(node, MESH_ROW), null);
      meshes.remove(node);
      if (nodes.flagsOf(node) & Flag.light) this.lights.remove(nodes.stateOf(node, LIGHT_ROW));
      this.pendingLights.delete(objects[node] as Light);
      if (this.directional.delete(objects[node] as Light)) this.shownDirectionals = undefined;
      objects[node] = null;
    }
    nodes.remove(subtree);
  }

  /** Gives rows to new meshes and lights, and writes what has changed in them, apart from where they are. */
  update(): void {
    if (this.meshes.pending.count > 0) this.meshes.update();
    if (this.pendingLights.size === 0) return;
    for (const light of this.pendingLights) this.writeLight(light);
    this.pendingLights.clear();
  }

  /** Seals the nodes, and marks the groups that the tick's jobs may write. The ticker seals those with the others. */
  seal(edits: EditList, version: number): void {
    const { nodes, meshes, derived } = this;
    nodes.seal(edits);
    if (nodes.touchedCount === 0) return;
    derived.reserve(nodes.end);
    derived.seal(edits);
    const flags = nodes.touchedFlags | (nodes.hasTouchedParent ? Flag.childMesh | Flag.light : 0);
    if (flags & Flag.rootMesh) meshes.roots.rows.changedAt = version;
    if (flags & Flag.childMesh) meshes.children.rows.changedAt = version;
    if (flags & Flag.light) this.lights.changedAt = version;
  }

  /** What the jobs must do for the edits that were just sealed, if anything. */
  takeWork(version: number, workers: number): HierarchyParams | undefined {
    const { nodes, meshes } = this;
    if (nodes.touchedCount === 0) return undefined;
    const work = {
      nodes: nodes.table.columns,
      nodeCount: nodes.end,
      nodeVersions: nodes.table.cells.columns.version,
      derived: this.derived.columns,
      roots: meshes.roots.rows.sealed,
      children: meshes.children.rows.sealed,
      lights: this.lights.sealed,
      revision: nodes.revision,
      version,
      chunks: chunksForNodes(nodes.hasTouchedParent ? nodes.end : nodes.touchedCount, workers),
    };
    nodes.nextRevision();
    return work;
  }

  /** It is the same list while none of them changes. */
  get directionalLights(): readonly LayeredDirectional[] {
    this.shownDirectionals ??= [...this.directional]
      .filter((each) => this.isShown(each))
      .map((each) => ({ light: each.asDirectional(), layers: each.layers }));
    return this.shownDirectionals;
  }

  /** The object that was drawn from that row, unless it has been removed or has lost its mesh. */
  objectAt(rows: object, row: number): SceneObject | undefined {
    const object = this.drawn.get(rows)?.[row];
    return object?.mesh && !object.isRemoved ? object : undefined;
  }

  /** The object in each row, by group. */
  copyDrawn(): Map<object, (SceneObject | null)[]> {
    return new Map(Array.from(this.drawn, ([rows, objects]) => [rows, objects.slice()]));
  }

  /** The objects with that material that are not hidden, as of the last update. */
  *shownWith(material: number): Generator<SceneObject> {
    for (const { rows } of [this.meshes.roots, this.meshes.children]) {
      for (const { row } of rows.rowsWith(material)) {
        const object = this.objectAt(rows, row);
        if (object && this.isShown(object)) yield object;
      }
    }
  }

  private isShown({ node }: SceneObject): boolean {
    const { cache } = this.nodes;
    const at = cache.resolve(node);
    return cache.world[at + SHOWN] === 1;
  }

  private setDrawn(rows: GroupRows, row: number, object: SceneObject | null): void {
    (this.drawn.get(rows) as (SceneObject | null)[])[row] = object;
  }

  private writeLight(light: Light): void {
    const { nodes, lights } = this;
    const { node } = light;
    const rows = [nodes.stateOf(node, LIGHT_ROW)];
    const numbers = { $light: light.shape(), $direction: light.direction };
    if (nodes.flagsOf(node) & Flag.light) lights.set(rows, numbers);
    else lights.add(rows, numbers);
    nodes.setState(node, LIGHT_ROW, rows[0]);
    nodes.setFlag(node, Flag.light, true);
    nodes.touch(node);
  }
}
