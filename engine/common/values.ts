import { FrameplanError, shown } from './errors.js';
import { checkAwaited } from './options.js';

export type Vec2 = readonly [number, number];
export type Vec3 = readonly [number, number, number];
export type Vec4 = readonly [number, number, number, number];

/** What a call takes as a vector: an array, a typed array, or anything else with a `length` and numbers. */
export type Vec2Like = ArrayLike<number>;
export type Vec3Like = ArrayLike<number>;
export type Vec4Like = ArrayLike<number>;

export const toVec2 = (values: ArrayLike<number>): Vec2 => [values[0], values[1]];
export const toVec3 = (values: ArrayLike<number>): Vec3 => [values[0], values[1], values[2]];

export const relativeTo = (origin: Vec3, point: Vec3): Vec3 => [
  point[0] - origin[0],
  point[1] - origin[1],
  point[2] - origin[2],
];

/** The matrix library does not write to its arguments, though its types do not say so. */
export const asArgument = (vector: readonly number[]): number[] => vector as number[];

/** Throws unless the value is `width` finite numbers. For a width of 1 it must be a number, not an array. */
export function checkNumbers(name: string, value: unknown, width: number): void {
  const numbers = value as ArrayLike<number> | undefined;
  let valid = width === 1 ? Number.isFinite(value) : numbers?.length === width;
  for (let index = 0; valid && width > 1 && index < width; index++) valid = Number.isFinite(numbers?.[index]);
  if (valid) return;
  const expected = width === 1 ? 'a finite number' : `${width} finite numbers`;
  throw new FrameplanError('BAD_ARGUMENT', `${name} must be ${expected}, not ${shown(value)}`);
}

/** Throws unless the value is `width` numbers from 0 to `most`. */
export function checkAmounts(name: string, value: unknown, width: number, most = Number.POSITIVE_INFINITY): void {
  checkNumbers(name, value, width);
  const numbers = width === 1 ? [value as number] : Array.from(value as ArrayLike<number>);
  if (numbers.every((number) => number >= 0 && number <= most)) return;
  const rule = Number.isFinite(most) ? `be from 0 to ${most}` : 'not be negative';
  throw new FrameplanError('BAD_ARGUMENT', `${name} must ${rule}, but is ${shown(value)}`);
}

export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): void {
  if (!choices.includes(value))
    throw new FrameplanError('BAD_ARGUMENT', `${name} must be one of ${choices.join(', ')}, not ${String(value)}`);
}

/** Throws unless the object was made by `owner`, and has not been disposed of. */
export function checkOwner(
  name: string,
  object: { readonly owner?: unknown; readonly isDisposed?: boolean } | undefined,
  owner: unknown,
): void {
  if (object?.owner !== owner) {
    checkAwaited(`the ${name}`, object);
    const remedy = object?.owner ? undefined : "Pass what the engine's call returns, and not the data that it takes.";
    throw new FrameplanError('STALE_HANDLE', `the ${name} was not made by this engine`, { remedy });
  }
  if (object?.isDisposed) throw new FrameplanError('STALE_HANDLE', `the ${name} has been disposed of`);
}
