// What a scene knows of its characters: the rows of animated groups, and models' instances. engine/animation poses them.
import { POSE_ROW_WORDS } from '../resources/meshes/poses.js';
import type { CharacterCost } from './group-parts.js';
import type { GroupView } from './group-rows.js';
import { partsOf } from './jobs/transform-job.js';
import { CELL_ROWS, cellsFor } from './storage/columns.js';
import type { EditList } from './storage/edit-list.js';

/** Also in skinning/skin.comp.glsl. */
export const VERTICES_PER_SKIN_GROUP = 512;
/** Fewer take less time than it takes another worker to join in. */
const MIN_INSTANCES_PER_CHUNK = 128;

export const directoryRowsFor = (cells: number): number => Math.ceil(cells / POSE_ROW_WORDS);

/** A scene's instances, as one tick sealed them. The cost is that of them all. */
export interface InstanceTick extends CharacterCost {
  tables: unknown;
  /** The objects that they pose. */
  objects: number;
  /** How many have a new pose that must be written into the hierarchy. */
  placedCount: number;
}

/** What a scene's ticks ask of its instances. */
export interface Animator {
  /** Before anything is sealed. It may edit the scene's objects. */
  commit(version: number): void;
  seal(edits: EditList): InstanceTick | undefined;
  /** After the tick, so that what the app reads between two frames is what the second draws. */
  advance(seconds: number): void;
  dispose(): void;
}

/** The cost is the most that a frame can need, if it draws them all from near. */
export interface CharacterTick extends CharacterCost {
  /** The animated groups, and the hierarchy's if it has instances. */
  groups: readonly GroupView[];
  cells: number;
  instances: InstanceTick | undefined;
}

export const chunksForInstances = (instances: InstanceTick | undefined, workers: number): number =>
  Math.min(Math.ceil((instances?.placedCount ?? 0) / MIN_INSTANCES_PER_CHUNK), workers);

/** Undefined if nothing is posed. */
export function characterTickOf(
  all: readonly GroupView[],
  instances: InstanceTick | undefined,
  worldCells: number,
): CharacterTick | undefined {
  const objects = instances?.objects ?? 0;
  const groups = all.filter(({ prefab, columns }) => prefab.animation || (objects > 0 && columns.$character));
  if (groups.length === 0) return undefined;
  // Each cell that has a character has a slot for all its objects.
  let rows = directoryRowsFor(worldCells) + (instances?.rows ?? 0) + Math.min(objects, worldCells) * CELL_ROWS;
  let vertices = instances?.vertices ?? 0;
  let cells = 0;
  for (const group of groups) {
    const cost = group.prefab.animation?.cost;
    cells += cellsFor(group.count);
    if (!cost) continue;
    rows += group.count * cost.rows + cellsFor(group.count) * partsOf(group) * CELL_ROWS;
    vertices += group.count * cost.vertices;
  }
  return { groups, cells, instances, rows, vertices };
}
