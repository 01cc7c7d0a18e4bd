import { FrameplanError } from '../common/errors.js';
import { pin, pinIfItRecurs } from '../gpu/pin.js';
import { builtInLayout, defaultsOf, type RowNumbers } from './group-columns.js';
import { type GroupAnimation, PART_WORDS } from './group-parts.js';
import type { RowWatcher } from './storage/changed-rows.js';
import type { ColumnLayout, Columns } from './storage/columns.js';
import { CELL_ROWS, cellsFor } from './storage/columns.js';
import type { EditList, SealedEdits } from './storage/edit-list.js';
import { type RestClock, RowPool } from './storage/row-pool.js';
import { StagedTable } from './storage/staged-table.js';
import { LIGHT_WORDS, type World } from './storage/world.js';

export const MAX_OBJECTS = 8_000_000;
export const MAX_LIGHTS = 1_000_000;

/** For each of the group's cells, where its first part and its first light are in the world. */
const placeLayout = { cell: [Uint32Array, 1], lightCell: [Uint32Array, 1] } as const;
const DEAD = [0];
let groupCount = 0;

/** What every row of a group carries. */
export interface Prefab {
  readonly lights: Float32Array;
  /** Without any, a row draws its own mesh. */
  readonly parts: Float64Array;
  readonly animation?: GroupAnimation;
}

/** What the jobs of one frame see of a group. */
export interface GroupView {
  /** Tells it from other groups on any thread. */
  id: number;
  count: number;
  columns: Columns<typeof builtInLayout> & Columns<ColumnLayout>;
  versions: Float64Array;
  places: Columns<typeof placeLayout>;
  prefab: Prefab;
}

/** The storage of a group: its rows, their columns, and their cells in the world. It does not check arguments. */
export class GroupRows {
  readonly layout: ColumnLayout;
  count = 0;
  /** The version of the last frame that may have changed its objects. */
  changedAt = 0;
  /** The group as the latest frame sealed it. */
  sealed: GroupView;
  readonly prefab: Prefab;
  /** The columns that any system has been let write. */
  readonly systemColumns = new Set<string>();
  watcher: RowWatcher | undefined;
  private readonly id = groupCount++;
  private readonly table: StagedTable<typeof builtInLayout & ColumnLayout>;
  private readonly places = new StagedTable(placeLayout);
  private readonly pool = new RowPool();
  /** The number of live rows in each cell. */
  private readonly liveRows: number[] = [];
  private readonly defaults: RowNumbers;
  private readonly partsEach: number;
  private readonly lightsEach: number;

  /** `objectsEach` is 0 for rows that only carry a light. */
  constructor(
    private readonly world: World,
    ownLayout: ColumnLayout,
    prefab: Prefab,
    private readonly objectsEach = Math.max(prefab.parts.length / PART_WORDS, 1),
  ) {
    this.table = new StagedTable({ ...builtInLayout, ...ownLayout });
    this.layout = this.table.layout;
    this.defaults = defaultsOf(this.layout);
    this.prefab = pin(prefab);
    this.partsEach = Math.max(objectsEach, 1);
    this.lightsEach = prefab.lights.length / LIGHT_WORDS;
    this.sealed = this.view();
    world.materialUses.note(prefab.parts.filter((_, at) => at % PART_WORDS === PART_WORDS - 1));
  }

  /** One past the highest row that was ever given out. */
  get end(): number {
    return this.pool.end;
  }

  get staging(): GroupView['columns'] {
    return this.table.staging;
  }

  /** How many more rows the scene's limits allow. */
  get room(): number {
    const { objectCount, lightCount } = this.world;
    const fitting = (left: number, each: number) => (each === 0 ? Number.POSITIVE_INFINITY : Math.floor(left / each));
    return Math.min(
      fitting(MAX_OBJECTS - objectCount, this.objectsEach),
      fitting(MAX_LIGHTS - lightCount, this.lightsEach),
    );
  }

  /** The objects whose rows have been removed, and cannot be given out yet. */
  get restingCount(): number {
    return this.pool.restingCount * this.partsEach;
  }

  checkRoom(rows: number): void {
    if (rows <= this.room) return;
    throw new FrameplanError('LIMIT_EXCEEDED', `a scene holds at most ${MAX_OBJECTS} objects and ${MAX_LIGHTS} lights`);
  }

  has(row: number): boolean {
    return Number.isInteger(row) && this.table.read('alive', row) === 1;
  }

  /** One more than the GPU's index of each of the row's parts. */
  idsOf(row: number): number[] {
    const cell = this.places.read('cell', Math.floor(row / CELL_ROWS));
    return Array.from({ length: this.partsEach }, (_, part) => (cell + part) * CELL_ROWS + (row % CELL_ROWS) + 1);
  }

  /** Fills `rows` with the new rows. */
  add(rows: number[] | Uint32Array, numbers: RowNumbers): void {
    const placed = cellsFor(this.pool.end);
    this.world.isEdited = true;
    for (let index = 0; index < rows.length; index++) rows[index] = this.pool.take();
    this.table.reserve(this.pool.end);
    for (let cell = placed; cell < cellsFor(this.pool.end); cell++) {
      this.places.reserve(cell + 1);
      this.places.write('cell', cell, this.world.addCells(this.partsEach, this, cell * CELL_ROWS));
      this.places.write('lightCell', cell, this.world.addLightCells(this.lightsEach));
    }
    if (numbers.material) this.world.materialUses.note(numbers.material);
    for (const name in this.defaults) this.table.writeRows(name, rows, numbers[name] ?? this.defaults[name]);
    for (let index = 0; index < rows.length; index++) this.tally(rows[index], 1);
  }

  set(rows: ArrayLike<number>, numbers: RowNumbers): void {
    this.world.isEdited = true;
    if (numbers.material) this.world.materialUses.note(numbers.material);
    for (const name in numbers) this.table.writeRows(name, rows, numbers[name]);
    for (let index = 0; this.watcher && index < rows.length; index++) this.watcher.noteChange(rows[index]);
  }

  copyBack(name: string, unapplied: readonly SealedEdits[]): void {
    this.table.copyBack(name, unapplied);
  }

  /** A row that is gone already is left alone. */
  remove(row: number): void {
    if (!this.has(row)) return;
    this.table.write('alive', row, DEAD);
    this.pool.giveBack(row);
    this.tally(row, -1);
  }

  removeAll(): void {
    for (let row = 0; row < this.pool.end; row++) this.remove(row);
  }

  leaveWorld(): void {
    for (let cell = 0; cell < cellsFor(this.pool.end); cell++) {
      this.world.removeCells(this.places.read('cell', cell), this.partsEach);
      this.world.removeLightCells(this.places.read('lightCell', cell), this.lightsEach);
    }
  }

  /** After the world has removed all its cells: takes new ones for the cells that have objects, or for the others. */
  placeAgain(isOccupied: boolean): void {
    const { world, partsEach } = this;
    for (let cell = 0; cell < cellsFor(this.pool.end); cell++) {
      if (this.liveRows[cell] > 0 !== isOccupied) continue;
      const first = world.addCells(partsEach, this, cell * CELL_ROWS);
      this.places.write('cell', cell, first);
      if (isOccupied) world.setOccupied(first, partsEach, true);
    }
  }

  seal(edits: EditList, clock: RestClock, isFrame: boolean, version: number): void {
    this.pool.enterTick(clock, isFrame);
    if (this.pool.restingCount > 0) this.world.isEdited = true;
    this.places.seal(edits);
    if (!this.table.seal(edits)) return;
    this.sealed = this.view(this.sealed);
    this.changedAt = version;
  }

  /** The visible rows whose staging copy has that material, or all visible rows if a part has it. */
  *rowsWith(material: number): Generator<{ row: number; layers: number }> {
    const { table, prefab } = this;
    const isPart = prefab.parts.some((word, at) => at % PART_WORDS === PART_WORDS - 1 && word === material);
    const next = (from: number) => (isPart ? from : table.indexOf('material', material, from));
    for (let row = next(0); row >= 0 && row < this.pool.end; row = next(row + 1))
      if (this.has(row) && table.read('visible', row)) yield { row, layers: table.read('layers', row) };
  }

  /** Visits the mesh and material of each part, or of each live row in the staging copy. A pair may come again. */
  forEachPair(visit: (mesh: number, material: number) => void): void {
    const { parts } = this.prefab;
    for (let end = PART_WORDS; end <= parts.length; end += PART_WORDS) visit(parts[end - 2], parts[end - 1]);
    const { alive, mesh, material } = this.table.staging;
    for (let row = 0, last = -1; parts.length === 0 && row < this.pool.end; row++) {
      if (!alive[row] || (mesh[row] === mesh[last] && material[row] === material[last])) continue;
      visit(mesh[row], material[row]);
      last = row;
    }
  }

  /** The same object until the group grows. */
  private view(last?: GroupView): GroupView {
    const { table, places, prefab } = this;
    const count = this.pool.end;
    if (last?.count === count) return last;
    const { version: versions } = table.cells.columns;
    return pinIfItRecurs({ id: this.id, count, columns: table.columns, versions, places: places.columns, prefab });
  }

  private tally(row: number, change: 1 | -1): void {
    const { world, liveRows } = this;
    world.isEdited = true;
    this.watcher?.noteChange(row);
    this.count += change;
    world.objectCount += change * this.objectsEach;
    world.lightCount += change * this.lightsEach;
    const cell = Math.floor(row / CELL_ROWS);
    const before = liveRows[cell] ?? 0;
    liveRows[cell] = before + change;
    if (before === 0 || liveRows[cell] === 0)
      world.setOccupied(this.places.read('cell', cell), this.partsEach, before === 0);
  }
}
