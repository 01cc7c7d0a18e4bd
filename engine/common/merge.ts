/**
 * `{ ...first, ...second, ...third }`, for code that runs in every frame. In Node 20, a literal that starts with a
 * spread and then adds a field gets a new hidden class each time, which slows it and all that reads it tenfold.
 */
export function merge<First extends object, Second extends object, Third extends object = First>(
  first: First,
  second: Second,
  third?: Third,
): First & Second & Third {
  return Object.assign({}, first, second, third);
}
