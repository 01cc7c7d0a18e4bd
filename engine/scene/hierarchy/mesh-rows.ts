import {
  toVec2,
  type Vec2,
  type Vec2Like,
  type Vec3,
  type Vec3Like,
  type Vec4,
  type Vec4Like,
} from '../../common/values.js';
import { GroupRows } from '../group-rows.js';
import { ChangedRows, type RowWatcher } from '../storage/changed-rows.js';
import { allocateColumns, type ColumnLayout, grown } from '../storage/columns.js';
import type { World } from '../storage/world.js';
import { Flag, MESH_ROW, NO_NODE } from './node-layout.js';
import type { NodeTable } from './node-table.js';

/** The columns that no child inherits, and which therefore need no job. */
const shadingLayout = {
  mesh: [Uint32Array, 1],
  material: [Uint32Array, 1],
  tint: [Float32Array, 3],
  tintAlpha: [Float32Array, 1],
  data: [Float32Array, 2],
  /** The model's instance whose palette poses it, or 0. */
  $character: [Uint32Array, 1],
} as const;
const shadingNames = Object.keys(shadingLayout) as (keyof typeof shadingLayout)[];

const NO_MESH = 0;
const WHITE: Vec3 = [1, 1, 1];
const NO_DATA: Vec2 = [0, 0];
const MESH_FLAGS = Flag.rootMesh | Flag.childMesh;

interface MeshGroup {
  readonly flag: number;
  readonly rows: GroupRows;
}

function meshGroup(world: World, flag: number, layout: ColumnLayout): MeshGroup {
  const prefab = { lights: new Float32Array(0), parts: new Float64Array(0) };
  return { flag, rows: new GroupRows(world, { ...layout, $character: shadingLayout.$character }, prefab) };
}

/**
 * Gives each node that has a mesh a row in one of two groups. A root has a position, rotation and scale, like any
 * group's row. A child may be sheared, so it has a matrix. The hierarchy job writes those, and what is inherited.
 */
export class MeshRows {
  readonly roots: MeshGroup;
  readonly children: MeshGroup;
  /** The nodes whose rows are out of date. They wait for `update`, so that an object is first placed where it stays. */
  readonly pending = new ChangedRows();
  /** Hears of the nodes whose mesh or world transform may have changed. */
  watcher: RowWatcher | undefined;
  private shading = allocateColumns(shadingLayout, 0, ArrayBuffer);

  /** `onPlaced` hears of each row that a node gets. */
  constructor(
    world: World,
    private readonly nodes: NodeTable,
    private readonly onPlaced: (rows: GroupRows, row: number, node: number) => void,
  ) {
    this.roots = meshGroup(world, Flag.rootMesh, {});
    this.children = meshGroup(world, Flag.childMesh, { $basis: [Float32Array, 9] });
  }

  /** Starts a new node with no mesh. */
  add(node: number): void {
    const { capacity } = this.nodes;
    const { mesh, material, tint, tintAlpha, data, $character } = this.shading;
    if (mesh.length < capacity) {
      this.shading = {
        mesh: grown(mesh, capacity),
        material: grown(material, capacity),
        tint: grown(tint, capacity * 3),
        tintAlpha: grown(tintAlpha, capacity),
        data: grown(data, capacity * 2),
        $character: grown($character, capacity),
      };
      this.pending.grow(capacity);
    }
    this.set(node, NO_MESH, 0, WHITE, NO_DATA);
    this.shading.$character[node] = 0;
  }

  setCharacter(node: number, instance: number): void {
    this.shading.$character[node] = instance;
    this.regroup(node);
  }

  characterOf(node: number): number {
    return this.shading.$character[node];
  }

  tintOf(node: number): Vec4 {
    const { tint, tintAlpha } = this.shading;
    return [tint[node * 3], tint[node * 3 + 1], tint[node * 3 + 2], tintAlpha[node]];
  }

  dataOf(node: number): Vec2 {
    return toVec2(this.shading.data.subarray(node * 2));
  }

  /** Changes what is not undefined. */
  set(node: number, mesh?: number, material?: number, tint?: Vec3Like | Vec4Like, data?: Vec2Like): void {
    if (mesh === undefined && material === undefined && !tint && !data) return;
    const { shading } = this;
    if (mesh !== undefined) shading.mesh[node] = mesh;
    if (material !== undefined) shading.material[node] = material;
    for (let at = 0; tint && at < 3; at++) shading.tint[node * 3 + at] = tint[at];
    if (tint) shading.tintAlpha[node] = tint[3] ?? 1;
    for (let at = 0; data && at < 2; at++) shading.data[node * 2 + at] = data[at];
    this.regroup(node);
  }

  /** Has `update` look at the node, whose parent or mesh may have changed. */
  regroup(node: number): void {
    this.watcher?.noteChange(node);
    if (this.shading.mesh[node] !== NO_MESH || this.nodes.flagsOf(node) & MESH_FLAGS) this.pending.add(node);
  }

  /** The group in which the node has a row. */
  groupOf(node: number): MeshGroup | undefined {
    const flags = this.nodes.flagsOf(node);
    if (flags & Flag.rootMesh) return this.roots;
    return flags & Flag.childMesh ? this.children : undefined;
  }

  remove(node: number): void {
    this.shading.mesh[node] = NO_MESH;
    this.vacate(node);
  }

  update(): void {
    const ranges = this.pending.take();
    for (const group of [this.roots, this.children]) {
      const added: number[] = [];
      const changed: number[] = [];
      for (let at = 0; at < ranges.length; at += 2) {
        for (let node = ranges[at]; node < ranges[at] + ranges[at + 1]; node++) {
          const wanted = this.wantedGroupOf(node);
          if (this.groupOf(node) !== wanted) this.vacate(node);
          if (wanted === group) (this.groupOf(node) ? changed : added).push(node);
        }
      }
      if (added.length > 0) this.addRows(group, added);
      if (changed.length === 0) continue;
      const rows = changed.map((node) => this.nodes.stateOf(node, MESH_ROW));
      group.rows.set(rows, this.shadingOf(changed));
    }
  }

  private wantedGroupOf(node: number): MeshGroup | undefined {
    if (this.shading.mesh[node] === NO_MESH) return undefined;
    return this.nodes.parentOf(node) === NO_NODE ? this.roots : this.children;
  }

  private vacate(node: number): void {
    const group = this.groupOf(node);
    if (!group) return;
    group.rows.remove(this.nodes.stateOf(node, MESH_ROW));
    this.nodes.setFlag(node, group.flag, false);
  }

  private addRows(group: MeshGroup, added: readonly number[]): void {
    const rows = new Uint32Array(added.length);
    group.rows.add(rows, this.shadingOf(added));
    for (let at = 0; at < added.length; at++) {
      this.nodes.setState(added[at], MESH_ROW, rows[at]);
      this.nodes.setFlag(added[at], group.flag, true);
      this.onPlaced(group.rows, rows[at], added[at]);
    }
  }

  private shadingOf(nodes: readonly number[]) {
    const gathered = allocateColumns(shadingLayout, nodes.length, ArrayBuffer);
    for (const name of shadingNames) {
      const [from, to, width] = [this.shading[name], gathered[name], shadingLayout[name][1]];
      for (let at = 0; at < nodes.length; at++)
        for (let part = 0; part < width; part++) to[at * width + part] = from[nodes[at] * width + part];
    }
    return gathered;
  }
}
