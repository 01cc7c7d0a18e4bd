// Multiplies out the stale nodes, and writes them into the render copies of the hierarchy's groups, as a system would.

import type { JobContext } from '../../frame/plan/declarations.js';
import type { GroupView } from '../group-rows.js';
import { firstChildIn, parentIn } from '../hierarchy/child-lists.js';
import {
  FLAGS,
  Flag,
  LAYERS,
  LIGHT_ROW,
  LOCAL_WORDS,
  MESH_ROW,
  NO_NODE,
  POSITION,
  ROTATION,
  SCALE,
  STATE_WORDS,
} from '../hierarchy/node-layout.js';
import {
  CASTS_SHADOW,
  multiplyOut,
  type NodeColumns,
  quaternionLength,
  SHOWN,
  TRANSLATION,
  turnDirection,
  WORLD_LAYERS,
  WORLD_WORDS,
} from '../hierarchy/world-transforms.js';
import { FIRST_LAYER } from '../layers.js';
import { LightWord } from '../light-shapes.js';
import { CELL_ROWS, type Columns } from '../storage/columns.js';
import { LIGHT_WORDS } from '../storage/world.js';

/** What only the jobs keep for each node. */
export const derivedLayout = {
  world: [Float64Array, WORLD_WORDS],
  /** A count, and then that many nodes: whole subtrees, each in preorder. */
  stale: [Uint32Array, 1],
  /** The last revisions in which the node was listed, and was passed in a search for a touched ancestor. */
  listedAt: [Float64Array, 1],
  climbedAt: [Float64Array, 1],
} as const;

export interface HierarchyParams {
  nodes: NodeColumns;
  nodeCount: number;
  /** For each cell of nodes, the version of the last frame that edited it. */
  nodeVersions: Float64Array;
  derived: Columns<typeof derivedLayout>;
  roots: GroupView;
  children: GroupView;
  lights: GroupView;
  revision: number;
  version: number;
  /** Enough for the most nodes that may be stale. */
  chunks: number;
}

/** Fewer nodes take less time than it takes another worker to join in. */
const MIN_NODES_PER_CHUNK = 2048;
export const chunksForNodes = (nodes: number, most: number): number =>
  Math.min(Math.ceil(nodes / MIN_NODES_PER_CHUNK), most);

/** This worker's scratch. */
const direction = new Float64Array(3);

/** It reads first, so that workers do not contend for the cache line. */
function markCell({ versions }: GroupView, row: number, version: number): void {
  const cell = Math.floor(row / CELL_ROWS);
  if (versions[cell] !== version) versions[cell] = version;
}

function writeRoot({ nodes: { local, state }, roots, version }: HierarchyParams, node: number): void {
  const { position, rotation, scale, visible, castShadow, layers } = roots.columns;
  const from = node * LOCAL_WORDS;
  const flags = state[node * STATE_WORDS + FLAGS];
  const row = state[node * STATE_WORDS + MESH_ROW];
  for (let axis = 0; axis < 3; axis++) {
    position[row * 3 + axis] = local[from + POSITION + axis];
    scale[row * 3 + axis] = local[from + SCALE + axis];
  }
  // A quaternion of any length is allowed, but a float cannot hold them all.
  const length = quaternionLength(local, from + ROTATION);
  for (let part = 0; part < 4; part++) rotation[row * 4 + part] = local[from + ROTATION + part] / length;
  visible[row] = flags & Flag.visible;
  castShadow[row] = flags & Flag.castsShadow ? 1 : 0;
  layers[row] = flags & Flag.ownLayers ? state[node * STATE_WORDS + LAYERS] : FIRST_LAYER;
  markCell(roots, row, version);
}

function writeChild({ nodes, derived: { world }, children, version }: HierarchyParams, node: number): void {
  const { position, $basis, visible, castShadow, layers } = children.columns;
  const at = node * WORLD_WORDS;
  const row = nodes.state[node * STATE_WORDS + MESH_ROW];
  for (let line = 0; line < 3; line++) {
    position[row * 3 + line] = world[at + TRANSLATION + line];
    for (let column = 0; column < 3; column++) $basis[row * 9 + line * 3 + column] = world[at + column * 3 + line];
  }
  visible[row] = world[at + SHOWN];
  castShadow[row] = world[at + CASTS_SHADOW];
  layers[row] = world[at + WORLD_LAYERS];
  markCell(children, row, version);
}

function writeLight({ nodes, derived: { world }, lights, version }: HierarchyParams, node: number): void {
  const { position, $light, $direction, visible, layers } = lights.columns;
  const at = node * WORLD_WORDS;
  const row = nodes.state[node * STATE_WORDS + LIGHT_ROW];
  for (let axis = 0; axis < 3; axis++) direction[axis] = $direction[row * 3 + axis];
  turnDirection(world, at, direction);
  for (let axis = 0; axis < 3; axis++) {
    position[row * 3 + axis] = world[at + TRANSLATION + axis];
    $light[row * LIGHT_WORDS + LightWord.direction + axis] = direction[axis];
  }
  visible[row] = world[at + SHOWN];
  layers[row] = world[at + WORLD_LAYERS];
  markCell(lights, row, version);
}

/**
 * In preorder, all that a run of the list needs of earlier runs is its first node's ancestors. Computing those again
 * gives the same bytes as their own chunk does, so no chunk waits for another.
 */
function multiplyOutAncestors({ nodes, derived, revision }: HierarchyParams, node: number): void {
  const path: number[] = [];
  for (let each = parentIn(nodes.links, node); derived.listedAt[each] === revision; each = parentIn(nodes.links, each))
    path.push(each);
  for (let at = path.length - 1; at >= 0; at--) multiplyOut(nodes, path[at], derived.world);
}

function placeNode(params: HierarchyParams, node: number): void {
  const { nodes } = params;
  const flags = nodes.state[node * STATE_WORDS + FLAGS];
  const isAlone = parentIn(nodes.links, node) === NO_NODE && firstChildIn(nodes.links, node) === NO_NODE;
  if (!isAlone || flags & Flag.light) multiplyOut(nodes, node, params.derived.world);
  if (flags & Flag.rootMesh) writeRoot(params, node);
  if (flags & Flag.childMesh) writeChild(params, node);
  if (flags & Flag.light) writeLight(params, node);
}

export default function placeNodes({ params, chunk, chunks }: JobContext<HierarchyParams>): void {
  const { stale } = params.derived;
  const count = stale[0];
  const runs = chunksForNodes(count, chunks);
  if (chunk >= runs) return;
  const first = 1 + Math.floor((count * chunk) / runs);
  const end = 1 + Math.floor((count * (chunk + 1)) / runs);
  multiplyOutAncestors(params, stale[first]);
  for (let at = first; at < end; at++) placeNode(params, stale[at]);
}
