// What may cross threads in a plan.
import { FrameplanError } from '../common/errors.js';
import { isPinned } from '../gpu/pin.js';

export const typedArrays = [
  Float32Array,
  Float64Array,
  Uint32Array,
  Int32Array,
  Uint16Array,
  Int16Array,
  Uint8Array,
  Int8Array,
];
const DEEPEST = 64;

function refuse(what: string): never {
  throw new FrameplanError(
    'BAD_ARGUMENT',
    `the parameters of a pass or system hold ${what}, which cannot cross threads`,
    { remedy: 'Pass numbers, strings, arrays, typed arrays and plain objects.' },
  );
}

/** Checks a user's value, and copies all of it that could change. Shared arrays and pinned objects stay as they are. */
export function copyPlainData(value: unknown, depth = 0): unknown {
  const type = typeof value;
  if (type === 'function' || type === 'symbol' || type === 'bigint') refuse(`a ${type}`);
  if (typeof value !== 'object' || value === null || isPinned(value)) return value;
  if (depth >= DEEPEST) refuse('a cycle');
  if (Array.isArray(value)) return value.map((each) => copyPlainData(each, depth + 1));
  if (value.constructor === Object) {
    const copy: Record<string, unknown> = {};
    for (const key in value) copy[key] = copyPlainData(value[key as keyof object], depth + 1);
    return copy;
  }
  const elements = value as Float64Array;
  if (elements.buffer instanceof SharedArrayBuffer) return value;
  if (!typedArrays.includes(value.constructor as Float32ArrayConstructor))
    refuse(`a ${value.constructor?.name ?? 'bare object'}`);
  return elements.slice();
}
