const pins = new WeakMap<object, 'always' | 'ifItRecurs'>();

/** Promises that an object never changes, so that it is sent to each worker once instead of in every plan. */
export function pin<Value extends object>(value: Value): Readonly<Value> {
  pins.set(value, 'always');
  return Object.freeze(value);
}

/** Pins `next`, or returns `previous` if that has the same fields, so that workers need not be sent it again. */
export function repin<Value extends object>(previous: Value | undefined, next: Value): Value {
  if (!previous) return pin(next);
  for (const key in next) if (next[key] !== previous[key]) return pin(next);
  return previous;
}

export const isPinned = (value: object): boolean => pins.get(value) === 'always';

/** Like `pin`, for plain data that may well be new in each frame. It is sent only once a second frame has it too. */
export function pinIfItRecurs<Value extends object>(value: Value): Value {
  pins.set(value, 'ifItRecurs');
  return value;
}

export const pinOf = (value: object) => pins.get(value);
