import { checkInteger, FrameplanError } from '../common/errors.js';
import type { KnownName } from '../common/known-name.js';
import { checkKeys, checkObject, type Keys } from '../common/options.js';
import {
  type BuiltInColumn,
  type BulkValues,
  type ColumnType,
  type GroupSchema,
  groupRefusal,
  layoutWith,
  type ObjectValues,
  toRowNumbers,
} from './group-columns.js';
import { type AnimatedParts, type Part, packParts, type RowPalettes } from './group-parts.js';
import { GroupRows } from './group-rows.js';
import { type LightShape, packLightShapes } from './light-shapes.js';
import type { SceneCore } from './scene-core.js';
import type { Column } from './storage/columns.js';
import type { SystemSettings } from './system.js';
import { System } from './system.js';
import { SystemSight } from './system-sight.js';

export interface GroupOptions<Own extends string = string> {
  name?: string;
  /** Columns of your own, for systems. They start as zeros. */
  columns?: Readonly<Record<Own, ColumnType>>;
  /** Every object of the group carries these. */
  lights?: readonly LightShape[];
  /** Every object of the group draws these, and not its own `mesh` and `material`. */
  parts?: readonly Part[];
}

export interface ModelGroupOptions<Own extends string = string> extends Omit<GroupOptions<Own>, 'parts'> {
  /** Each row plays the model's animations, by the columns `clip`, `clipTime`, `nextClip`, `nextClipOffset` and `blend`. */
  animated?: boolean;
}

/** What a system sees of a group, as the previous tick left it. */
export interface SightOptions {
  /** The default is the system's own. */
  group?: Group;
  columns?: readonly string[];
  /** The size of the cells of a spatial grid, for `near`. About twice the usual radius is best. */
  grid?: number;
}

export interface SystemOptions<Params = unknown> extends SystemSettings<Params> {
  /** Groups of which it may read any row. It finds them in its batch's `seen`, by these keys. */
  sees?: Readonly<Record<string, SightOptions>>;
  /** Where the system's `spawn` puts objects. By default that is its own group. */
  spawnsInto?: Group;
}

export type ColumnNames<Names, Own extends string> = Names extends readonly string[]
  ? readonly KnownName<Names[number], BuiltInColumn | Own>[]
  : undefined;

/** Holds the columns that a system's options name to those that its groups have. */
export type KnownColumns<Reads extends string, Writes extends string, Sees, Own extends string> = {
  reads?: readonly KnownName<Reads, BuiltInColumn | Own>[];
  writes?: readonly KnownName<Writes, Exclude<BuiltInColumn, 'alive'> | Own>[];
  sees?: Sees & {
    [Key in keyof Sees]: Sees[Key] extends { columns: infer Names }
      ? {
          columns: ColumnNames<
            Names,
            Sees[Key] extends { group: Group<infer Other> } ? Other : 'group' extends keyof Sees[Key] ? string : Own
          >;
        }
      : unknown;
  };
};

const systemKeys: Keys<SystemOptions> = {
  reads: 0,
  writes: 0,
  params: 0,
  step: 0,
  sees: 0,
  spawnsInto: 0,
  maxSpawns: 0,
};

/** Copies of a group's columns, as one frame left them. */
export type GroupSnapshot<Name extends string> = Record<Name | 'alive', Column>;

/**
 * Many objects that share columns, systems and lights, each known by its row. Objects that are spawned together should
 * stand near each other, because they are culled together. `Own` names the columns that were added to it.
 *
 * @example
 * const sparks = scene.createGroup({ columns: { velocity: 'vec3' } });
 * sparks.spawnMany(1000, { mesh, material, position: [0, 2, 0], velocity: [0, 1, 0] });
 */
export class Group<Own extends string = string> {
  readonly name: string;
  /** @internal */
  readonly rows: GroupRows;
  /** @internal */
  readonly systems = new Set<System>();
  /** @internal */
  isDisposed = false;
  /** @internal */
  readonly paletteOf: RowPalettes | undefined;
  private readonly schema: GroupSchema;

  /** @internal */
  constructor(
    /** @internal */
    readonly scene: SceneCore,
    { name = 'group', columns = {}, lights = [], parts = [] }: GroupOptions,
    animated?: AnimatedParts,
  ) {
    const animation = animated?.animation;
    this.paletteOf = animated?.paletteOf;
    const { world, library } = scene;
    this.name = name;
    const prefab = { lights: packLightShapes(lights), parts: packParts(library, parts), animation };
    this.rows = new GroupRows(world, layoutWith(name, columns, animation !== undefined), prefab);
    this.schema = { name, layout: this.rows.layout, library, clips: animation?.clips };
  }

  get count(): number {
    return this.rows.count;
  }

  /**
   * Whether an object is in that row.
   *
   * @example
   * if (fleet.has(row)) fleet.remove(row);
   */
  has(row: number): boolean {
    return this.rows.has(row);
  }

  /**
   * Returns the object's row, which systems see too. A removed object's row is given out again some frames later.
   *
   * @example
   * const row = fleet.spawn({ mesh, material, position: [0, 1, 0] });
   */
  spawn(values: ObjectValues<Own> = {}): number {
    const rows = [0];
    this.checkUsable();
    this.rows.checkRoom(1);
    this.rows.add(rows, toRowNumbers(this.schema, values, 1));
    return rows[0];
  }

  /**
   * Returns the objects' rows.
   *
   * @example
   * const rows = fleet.spawnMany(2, { mesh, material, position: [0, 0, 0, 5, 0, 0] });
   */
  spawnMany(count: number, values: BulkValues<Own> = {}): Uint32Array {
    this.checkUsable();
    this.rows.checkRoom(checkInteger('the number of objects', count, 0, Number.MAX_SAFE_INTEGER));
    const rows = new Uint32Array(count);
    this.rows.add(rows, toRowNumbers(this.schema, values, count));
    return rows;
  }

  /**
   * Changes what is given, from the next frame on.
   *
   * @example
   * fleet.set(row, { tint: [1, 0, 0] });
   */
  set(row: number, values: ObjectValues<Own>): void {
    this.setMany([row], values);
  }

  /**
   * As `set`. A value is one for all the rows, or a flat array of them all.
   *
   * @example
   * fleet.setMany([0, 1], { visible: true, position: [0, 0, 0, 5, 0, 0] });
   */
  setMany(rows: ArrayLike<number>, values: BulkValues<Own>): void {
    this.checkRows(rows);
    this.rows.set(rows, toRowNumbers(this.schema, values, rows.length));
  }

  /**
   * From the next frame on.
   *
   * @example
   * fleet.remove(row);
   */
  remove(row: number): void {
    this.removeMany([row]);
  }

  /**
   * Removes none unless every row has an object.
   *
   * @example
   * fleet.removeMany([0, 1, 2]);
   */
  removeMany(rows: ArrayLike<number>): void {
    this.checkRows(rows);
    for (let index = 0; index < rows.length; index++) this.rows.remove(rows[index]);
  }

  /**
   * Removes every object, and keeps the systems.
   *
   * @example
   * fleet.clear();
   */
  clear(): void {
    this.checkUsable();
    this.rows.removeAll();
  }

  /**
   * Runs the module's default export on the workers in every frame, over batches of the group's rows.
   * A group's systems run in the order that they were added.
   *
   * @example
   * fleet.addSystem(new URL('drive.js', import.meta.url), { reads: ['velocity'], writes: ['position'], step: 1 / 120 });
   */
  addSystem<
    Params,
    Reads extends string = string,
    Writes extends string = string,
    const Sees extends SystemOptions['sees'] = SystemOptions['sees'],
  >(
    module: URL | string,
    options?: Omit<SystemOptions<Params>, 'reads' | 'writes' | 'sees'> & KnownColumns<Reads, Writes, Sees, Own>,
  ): System<Params>;
  addSystem<Params>(module: URL | string, options: SystemOptions<Params> = {}): System<Params> {
    this.checkUsable();
    checkKeys('a system', options, systemKeys);
    const { reads = [], writes = [], sees = {}, spawnsInto = this } = options;
    for (const names of [reads, writes]) this.checkColumns(names);
    if (writes.includes('alive')) throw groupRefusal(this.name, 'lets no system write "alive": call `remove`');
    checkObject('sees', sees);
    const sights = Object.entries(sees).map(([key, sight]) => [key, this.createSight(key, sight)] as const);
    const system = new System(this, spawnsInto, module, options, sights);
    this.systems.add(system);
    this.scene.world.isEdited = true;
    return system;
  }

  /**
   * Copies columns as the latest frame leaves them, systems' results included. Edits since that frame are not in them.
   *
   * @example
   * const { position, alive } = await fleet.read(['position']);
   */
  async read<Name extends string>(
    columns: readonly KnownName<Name, BuiltInColumn | Own>[],
  ): Promise<GroupSnapshot<Name>> {
    this.checkUsable();
    this.checkColumns(columns);
    const { layout, sealed } = this.rows;
    const copyOf = (name: string) => [name, sealed.columns[name].slice(0, sealed.count * layout[name][1])];
    return this.scene.loop.afterLatestJobs(() => Object.fromEntries([...columns, 'alive'].map(copyOf)));
  }

  /**
   * Removes the group from its scene, with its objects and systems.
   *
   * @example
   * fleet.dispose();
   */
  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    for (const system of this.systems) system.remove();
    this.scene.world.isEdited = true;
    this.rows.removeAll();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  private createSight(key: string, options: SightOptions): SystemSight {
    checkKeys(`sees.${key}`, options, { group: 0, columns: 0, grid: 0 });
    const { group = this, columns = [], grid } = options;
    if (group?.scene !== this.scene)
      throw new FrameplanError('STALE_HANDLE', `sees.${key} must name a group of the same scene`);
    group.checkUsable();
    group.checkColumns(columns);
    return new SystemSight(group.rows, columns, grid);
  }

  private checkUsable(): void {
    this.scene.checkUsable();
    if (this.isDisposed) throw new FrameplanError('DISPOSED', `group "${this.name}" has been disposed of`);
  }

  private checkColumns(names: readonly string[]): void {
    if (!Array.isArray(names)) throw groupRefusal(this.name, `needs an array of columns, not ${names}`);
    const unknown = names.find((name) => !Object.hasOwn(this.rows.layout, name));
    if (unknown !== undefined) throw groupRefusal(this.name, `has no column "${unknown}"`);
  }

  private checkRows(rows: ArrayLike<number>): void {
    this.checkUsable();
    if (typeof rows?.length !== 'number') throw groupRefusal(this.name, `needs an array of rows, not ${rows}`);
    for (let index = 0; index < rows.length; index++) {
      if (!this.rows.has(rows[index]))
        throw new FrameplanError('STALE_HANDLE', `group "${this.name}" has no object ${rows[index]}`);
    }
  }
}
