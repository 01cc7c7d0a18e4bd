// The columns of a group, and the values that may go into them.

import { choose } from '../common/choose.js';
import { FrameplanError } from '../common/errors.js';
import { checkNumbers, checkOwner, type Vec2Like, type Vec3Like, type Vec4Like } from '../common/values.js';
import type { Library } from '../resources/library.js';
import type { Material } from '../resources/materials/materials.js';
import type { Mesh } from '../resources/meshes/mesh.js';
import { checkLayers, FIRST_LAYER } from './layers.js';
import type { ColumnLayout } from './storage/columns.js';

const columnTypes = {
  float: [Float32Array, 1],
  vec2: [Float32Array, 2],
  vec3: [Float32Array, 3],
  vec4: [Float32Array, 4],
  uint: [Uint32Array, 1],
} as const;
export type ColumnType = keyof typeof columnTypes;

export const builtInLayout = {
  position: [Float64Array, 3],
  rotation: columnTypes.vec4,
  scale: columnTypes.vec3,
  tint: columnTypes.vec3,
  tintAlpha: columnTypes.float,
  data: columnTypes.vec2,
  lightColor: columnTypes.vec3,
  mesh: columnTypes.uint,
  material: columnTypes.uint,
  visible: columnTypes.uint,
  castShadow: columnTypes.uint,
  layers: columnTypes.uint,
  /** 0 in a row that has been removed. Only the engine writes it. */
  alive: columnTypes.uint,
} as const;

/** The columns that an animated group adds. */
const animationLayout = {
  clip: columnTypes.uint,
  clipTime: [Float64Array, 1],
  nextClip: columnTypes.uint,
  nextClipOffset: columnTypes.float,
  blend: columnTypes.float,
} as const;

export type BuiltInColumn = keyof typeof builtInLayout;
export type AnimationColumn = keyof typeof animationLayout;

const builtInDefaults: Readonly<Record<string, readonly number[]>> = {
  rotation: [0, 0, 0, 1],
  scale: [1, 1, 1],
  tint: [1, 1, 1],
  tintAlpha: [1],
  castShadow: [1],
  lightColor: [1, 1, 1],
  visible: [1],
  layers: [FIRST_LAYER],
  alive: [1],
};

/** The values of the columns that every group has. */
export interface BuiltInValues {
  mesh?: Mesh | null;
  material?: Material | null;
  position?: Vec3Like;
  /** A quaternion. */
  rotation?: Vec4Like;
  scale?: Vec3Like;
  /** From 0 to 1. Multiplies the material's colours, and a fourth number its opacity. That is 1 if absent. */
  tint?: Vec3Like | Vec4Like;
  /** The fourth number of `tint`, alone. */
  tintAlpha?: number;
  /** Whether the object casts shadows. It does by default. */
  castShadow?: boolean;
  /** For the material's surface function. */
  data?: Vec2Like;
  /** Multiplies the colours of the group's lights. */
  lightColor?: Vec3Like;
  /** Hides the object and its lights when it is false. */
  visible?: boolean;
  /** A mask of 32 bits, and 1 by default. A view shows the object and its lights if their masks share a bit. */
  layers?: number;
}

export type ColumnValue = number | string | boolean | ArrayLike<number> | Mesh | Material | null | undefined;

/** One object's values. `Own` names your own columns, and an animated group's, whose clips may be given by name. */
export type ObjectValues<Own extends string = string> = BuiltInValues & { [Name in Own]?: ColumnValue };

/** For each column, one value for all the objects, or a flat array with a value for each. */
export type BulkValues<Own extends string = string> = {
  readonly [Name in keyof BuiltInValues | Own]?:
    | ColumnValue
    | readonly Mesh[]
    | readonly Material[]
    | readonly string[];
};

/** Checked values: for each column, the numbers of one row or of every row. */
export type RowNumbers = Record<string, ArrayLike<number>>;

export const groupRefusal = (group: string, problem: string): FrameplanError =>
  new FrameplanError('BAD_ARGUMENT', `group "${group}" ${problem}`);

export function layoutWith(
  group: string,
  columns: Readonly<Record<string, ColumnType>>,
  isAnimated: boolean,
): ColumnLayout {
  const animation = isAnimated ? animationLayout : {};
  const own = Object.entries(columns).map(([column, type]) => {
    if (column in builtInLayout) throw groupRefusal(group, `cannot add "${column}", which every group has`);
    if (column in animation) throw groupRefusal(group, `cannot add "${column}", which every animated group has`);
    if (!Object.hasOwn(columnTypes, type))
      throw groupRefusal(group, `needs one of ${Object.keys(columnTypes).join(', ')} for "${column}"`);
    return [column, columnTypes[type]];
  });
  return { ...animation, ...Object.fromEntries(own) };
}

export const defaultsOf = (layout: ColumnLayout): RowNumbers =>
  Object.fromEntries(
    Object.entries(layout).map(([name, [, width]]) => [name, builtInDefaults[name] ?? new Array(width).fill(0)]),
  );

/** The row that a mesh or a material has in its engine. Row 0 is no mesh, and the default material. */
export function indexIn(library: Library, name: 'mesh' | 'material', value: Mesh | Material | null): number {
  if (value === null) return 0;
  checkOwner(name, value, name === 'mesh' ? library.meshes : library.materials);
  return value.index;
}

/** Checks the values for `count` rows of a column of numbers. */
export function columnNumbers(name: string, value: unknown, width: number, count: number): ArrayLike<number> {
  if (typeof value !== 'object') {
    const number = typeof value === 'boolean' && width === 1 ? Number(value) : value;
    checkNumbers(name, number, width);
    return [number as number];
  }
  const numbers = value as ArrayLike<number> | null;
  if (!numbers || (numbers.length !== width && numbers.length !== width * count)) {
    const expected = count === 1 ? `${width} finite numbers` : `${width} or ${width * count} finite numbers`;
    throw new FrameplanError('BAD_ARGUMENT', `${name} must be ${expected}, but has ${numbers?.length ?? 'none'}`);
  }
  for (let at = 0; at < numbers.length; at++) {
    if (Number.isFinite(numbers[at])) continue;
    const problem = `${name} must be ${numbers.length} finite numbers, but has ${numbers[at]} at ${at}`;
    throw new FrameplanError('BAD_ARGUMENT', problem);
  }
  return numbers;
}

/** Tints have three numbers or four, and their alpha has a column of its own. */
function splitTints(value: unknown, count: number): RowNumbers {
  const { length } = (value ?? {}) as Partial<ArrayLike<number>>;
  if (length !== 4 && length !== 4 * count)
    return { tint: columnNumbers('tint', value, 3, count), tintAlpha: builtInDefaults.tintAlpha };
  const given = Array.from(columnNumbers('tint', value, 4, count));
  return { tint: given.filter((_, at) => at % 4 < 3), tintAlpha: given.filter((_, at) => at % 4 === 3) };
}

export interface GroupSchema {
  name: string;
  layout: ColumnLayout;
  library: Library;
  /** The names of an animated group's clips. */
  clips: readonly string[] | undefined;
}

/** Checks everything before anything is written, so that a refused call changes nothing. */
export function toRowNumbers(
  { name: group, layout, library, clips }: GroupSchema,
  values: BulkValues,
  count: number,
): RowNumbers {
  const numbers: RowNumbers = {};
  for (const name in values) {
    let value: unknown = values[name];
    if (value === undefined) continue;
    if (!Object.hasOwn(layout, name) || name === 'alive') throw groupRefusal(group, `has no column "${name}" to set`);
    if (name === 'mesh' || name === 'material')
      value = (Array.isArray(value) ? value : [value]).map((each) => indexIn(library, name, each));
    if (clips && (name === 'clip' || name === 'nextClip')) {
      const given = (typeof value === 'object' && value ? value : [value]) as ArrayLike<string | number>;
      value = Array.from(given, (each) => choose('animation', clips, each));
    }
    if (name === 'tint') {
      const { tint, tintAlpha } = splitTints(value, count);
      Object.assign(numbers, { tint, tintAlpha: numbers.tintAlpha ?? tintAlpha });
      continue;
    }
    numbers[name] = columnNumbers(name, value, layout[name][1], count);
    if (name === 'layers') for (let at = 0; at < numbers.layers.length; at++) checkLayers(numbers.layers[at]);
  }
  return numbers;
}
