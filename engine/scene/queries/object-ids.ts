// An id is one more than an object's index on the GPU. Each part of a group's row has one, and 0 is the background.

import { FrameplanError } from '../../common/errors.js';
import { checkObject } from '../../common/options.js';
import type { Group } from '../group.js';
import { MESH_ROW } from '../hierarchy/node-layout.js';
import type { ObjectTree } from '../object-tree.js';
import type { SceneCore } from '../scene-core.js';
import { CELL_ROWS } from '../storage/columns.js';
import type { Identity } from './placements.js';

/** Undefined for the background. */
export type Identify = (id: number) => Identity | undefined;

/** Call at a freeze. The result knows that frame's ids, whatever is removed or added later. */
export function identifierOf(tree: ObjectTree, groups: Iterable<Group>): Identify {
  const cellOwners = tree.scene.world.cellOwners.slice();
  const drawn = tree.copyDrawn();
  const groupsByRows = new Map<object, Group>(Array.from(groups, (group) => [group.rows, group]));
  return (id) => {
    const cell = Number.isInteger(id) ? cellOwners[Math.floor((id - 1) / CELL_ROWS)] : undefined;
    if (!cell) return undefined;
    const row = cell.firstRow + ((id - 1) % CELL_ROWS);
    const [object, group] = [drawn.get(cell.owner)?.[row], groupsByRows.get(cell.owner)];
    return object ? { object } : group && { group, row };
  };
}

/** Those of an object and its descendants, or of a row's parts, as of the latest freeze. */
export function idsOf(scene: SceneCore, identity: Identity): number[] {
  checkObject('idsOf', identity);
  const { object, group, row } = identity;
  if ((object?.tree?.scene ?? group?.scene) !== scene)
    throw new FrameplanError('BAD_ARGUMENT', "idsOf takes { object } or { group, row } of the pass's scene");
  if (!object) return group.has(row) ? group.rows.idsOf(row) : [];
  const { nodes, meshes } = object.tree;
  const subtree = object.isRemoved ? [] : nodes.subtreeOf(object.node);
  return subtree.flatMap((node) => meshes.groupOf(node)?.rows.idsOf(nodes.stateOf(node, MESH_ROW)) ?? []);
}
