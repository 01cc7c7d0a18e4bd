// The data that transform jobs derive from groups, for culling and for the GPU. Each cell belongs to one group.

import { repin } from '../../gpu/pin.js';
import { sceneLayout } from '../../gpu/protocol.js';
import { RangeAllocator } from '../../gpu/range-allocator.js';
import type { Columns } from './columns.js';
import { CELL_ROWS } from './columns.js';
import type { EditList } from './edit-list.js';
import { MaterialUses } from './material-uses.js';
import { SharedTable } from './shared-table.js';

/** Three rows of the matrix, the material, the packed tint and two floats of data: `Object` in scene.glsl. */
export const OBJECT_WORDS = sceneLayout.objectWords;
/** `Light` in lights.glsl. */
export const LIGHT_WORDS = sceneLayout.lightWords;

const objectLayout = {
  /** Centre and radius. */
  sphere: [Float32Array, 4],
  mesh: [Uint32Array, 1],
  material: [Uint32Array, 1],
  /** 1 if the object's matrix flips the triangle winding. */
  mirrored: [Uint32Array, 1],
  layers: [Uint32Array, 1],
  castShadow: [Uint32Array, 1],
} as const;
const cellLayout = {
  /** The box around the cell's spheres, as its lower and upper corners, then the largest and smallest radius. */
  bounds: [Float32Array, 8],
  /** The scale of all its objects. The first factor is NaN if they differ. */
  sharedScale: [Float32Array, 3],
  count: [Uint32Array, 1],
  /** 1 if any of its meshes is a pose, whose bounds change without an edit of the object. */
  hasPoses: [Uint32Array, 1],
  /** 1 if all its objects are drawn, with one mesh, material, mask of layers and `castShadow`, all mirrored or none. */
  isUniform: [Uint32Array, 1],
  /** The words a row of its record on the GPU, which tell the record's two forms apart. 0 if it has none there. */
  recordWords: [Uint32Array, 1],
  /** How many words of that record its last transform sent, and the word of that frame's copy where they landed. */
  sentWords: [Uint32Array, 1],
  sentTo: [Uint32Array, 1],
  /** For the first of a run of cells, the handle, offset and size of their records in upload memory. Else a size of 0. */
  staged: [Uint32Array, 3],
  /** The last frame that changed it. */
  version: [Float64Array, 1],
} as const;
const lightLayout = { record: [Float32Array, LIGHT_WORDS], layers: [Uint32Array, 1] } as const;
const lightCellLayout = { count: [Uint32Array, 1], version: [Float64Array, 1] } as const;

export interface WorldView {
  objects: Columns<typeof objectLayout>;
  cells: Columns<typeof cellLayout>;
  cellCount: number;
  lights: Columns<typeof lightLayout>;
  lightCells: Columns<typeof lightCellLayout>;
  lightCellCount: number;
}

/** Gives out runs of consecutive cells, from the holes that others have left if it can. */
class CellRuns {
  private readonly ranges = new RangeAllocator(Number.MAX_SAFE_INTEGER);

  /** `end` is one past the last cell that has ever been used. */
  constructor(public end = 0) {}

  take(count: number): number {
    if (count === 0) return 0;
    const first = this.ranges.allocate(count) as number;
    this.end = Math.max(this.end, first + count);
    return first;
  }

  giveBack(first: number, count: number): void {
    if (count > 0) this.ranges.free(first);
  }
}

export class World {
  readonly materialUses = new MaterialUses();
  /** A row, group or system was added, removed or changed, so the next tick must check every group. */
  isEdited = true;
  objectCount = 0;
  lightCount = 0;
  /** One past the last cell that has an object. The GPU needs no more. */
  occupiedCells = 0;
  /** For each cell, the group rows that it holds. */
  readonly cellOwners: ({ owner: object; firstRow: number } | undefined)[] = [];
  private readonly objects = new SharedTable(objectLayout);
  private readonly cells = new SharedTable(cellLayout);
  private readonly lights = new SharedTable(lightLayout);
  private readonly lightCells = new SharedTable(lightCellLayout);
  private runs = new CellRuns();
  private readonly lightRuns = new CellRuns();
  private readonly isOccupied: boolean[] = [];
  private view: WorldView | undefined;
  /** Runs of cells that have lost their group since the last seal. */
  private readonly emptied: { kind: 'cells' | 'lightCells'; first: number; count: number }[] = [];

  /** Returns the first of `count` consecutive cells. */
  addCells(count: number, owner: object, firstRow: number): number {
    const first = this.runs.take(count);
    this.cells.reserve(this.runs.end);
    this.objects.reserve(this.runs.end * CELL_ROWS);
    for (let cell = first; cell < first + count; cell++) this.cellOwners[cell] = { owner, firstRow };
    return first;
  }

  removeCells(first: number, count: number): void {
    this.cellOwners.fill(undefined, first, first + count);
    this.runs.giveBack(first, count);
    this.emptied.push({ kind: 'cells', first, count });
  }

  /** The groups must then add theirs again. */
  removeAllCells(): void {
    const { end } = this.runs;
    this.runs = new CellRuns(end);
    this.cellOwners.fill(undefined);
    this.setOccupied(0, end, false);
    this.emptied.push({ kind: 'cells', first: 0, count: end });
  }

  /** Of the cells up to the last occupied one. */
  get emptyShare(): number {
    let empty = 0;
    for (let cell = 0; cell < this.occupiedCells; cell++) if (!this.isOccupied[cell]) empty++;
    return empty / Math.max(this.occupiedCells, 1);
  }

  setOccupied(first: number, count: number, isOccupied: boolean): void {
    for (let cell = first; cell < first + count; cell++) this.isOccupied[cell] = isOccupied;
    this.occupiedCells = this.isOccupied.lastIndexOf(true, Math.max(this.occupiedCells, first + count) - 1) + 1;
  }

  addLightCells(count: number): number {
    const first = this.lightRuns.take(count);
    this.lightCells.reserve(this.lightRuns.end);
    this.lights.reserve(this.lightRuns.end * CELL_ROWS);
    return first;
  }

  removeLightCells(first: number, count: number): void {
    this.lightRuns.giveBack(first, count);
    this.emptied.push({ kind: 'lightCells', first, count });
  }

  seal(edits: EditList): WorldView {
    const { objects, cells, lights, lightCells } = this;
    for (const table of [objects, cells, lights, lightCells]) table.seal(edits);
    // The group's last transform normally emptied these cells, but not if every frame since its disposal failed.
    for (const { kind, first, count } of this.emptied.splice(0)) this[kind].clear(edits, first, count);
    this.view = repin(this.view, {
      objects: objects.columns,
      cells: cells.columns,
      cellCount: this.runs.end,
      lights: lights.columns,
      lightCells: lightCells.columns,
      lightCellCount: this.lightRuns.end,
    });
    return this.view;
  }
}
