// Checks a position, a rotation and a scale, and copies them, with no allocation. App thread.

import { FrameplanError } from '../../common/errors.js';
import { checkNumbers } from '../../common/values.js';
import { POSITION, ROTATION, SCALE } from './node-layout.js';

/** What `checkTransform` last accepted, laid out as a `local` row. NaN starts a part that was not given. */
const checked = new Float64Array(SCALE + 3);

// The two loops are the same on purpose. V8 boxes each number that it loads at a site that has seen many kinds of
// array, so plain and typed arrays get a site each.

function readArray(numbers: readonly number[], first: number, width: number): boolean {
  if (numbers.length !== width) return false;
  for (let at = 0; at < width; at++) {
    const number = numbers[at];
    if (!Number.isFinite(number)) return false;
    checked[first + at] = number;
  }
  return true;
}

function readArrayLike(numbers: ArrayLike<number> | null, first: number, width: number): boolean {
  if (numbers?.length !== width) return false;
  for (let at = 0; at < width; at++) {
    const number = numbers[at];
    if (!Number.isFinite(number)) return false;
    checked[first + at] = number;
  }
  return true;
}

function read(name: string, numbers: ArrayLike<number> | undefined, first: number, width: number): void {
  if (numbers === undefined) checked[first] = Number.NaN;
  else if (!(Array.isArray(numbers) ? readArray(numbers, first, width) : readArrayLike(numbers, first, width)))
    checkNumbers(name, numbers, width);
}

type Given = ArrayLike<number> | undefined;

/** Throws unless each is valid or undefined. It keeps them for `writeTransform`. */
export function checkTransform(position: Given, rotation: Given, scale: Given): void {
  read('position', position, POSITION, 3);
  read('rotation', rotation, ROTATION, 4);
  read('scale', scale, SCALE, 3);
  if (
    checked[ROTATION] === 0 &&
    checked[ROTATION + 1] === 0 &&
    checked[ROTATION + 2] === 0 &&
    checked[ROTATION + 3] === 0
  )
    throw new FrameplanError('BAD_ARGUMENT', 'rotation must be a quaternion, and not all zeros');
}

function write(local: Float64Array, row: number, first: number, width: number): void {
  if (Number.isNaN(checked[first])) return;
  for (let at = first; at < first + width; at++) local[row + at] = checked[at];
}

/** Writes what was last checked into the `local` row that starts at `row`. */
export function writeTransform(local: Float64Array, row: number): void {
  write(local, row, POSITION, 3);
  write(local, row, ROTATION, 4);
  write(local, row, SCALE, 3);
}
