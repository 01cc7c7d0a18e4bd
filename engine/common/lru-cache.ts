/** Node's `isDeepStrictEqual` takes ten times as long, and this runs in every frame. */
function isSameData(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a)) {
    if (a.length !== (b as unknown[]).length) return false;
    for (let at = 0; at < a.length; at++) if (!isSameData(a[at], (b as unknown[])[at])) return false;
    return true;
  }
  let keys = 0;
  for (const key in a) {
    if (!(key in b) || !isSameData(a[key as keyof object], b[key as keyof object])) return false;
    keys++;
  }
  for (const _ in b) keys--;
  return keys === 0 && a.constructor === b.constructor;
}

/** A small least-recently-used cache keyed by plain data. A key must not change once it is added. */
export class LruCache<Key, Value> {
  /** The latest comes first. */
  private readonly entries: { key: Key; value: Value }[] = [];

  constructor(
    private readonly capacity: number,
    private readonly onEvicted?: (value: Value) => void,
  ) {}

  has(key: Key): boolean {
    return this.entries.some((entry) => isSameData(entry.key, key));
  }

  get(key: Key): Value | undefined {
    const { entries } = this;
    for (let at = 0; at < entries.length; at++) {
      if (!isSameData(entries[at].key, key)) continue;
      if (at > 0) entries.unshift(...entries.splice(at, 1));
      return entries[0].value;
    }
    return undefined;
  }

  add(key: Key, value: Value): Value {
    this.entries.unshift({ key, value });
    for (const evicted of this.entries.splice(this.capacity)) this.onEvicted?.(evicted.value);
    return value;
  }

  values(): Value[] {
    return this.entries.map(({ value }) => value);
  }
}
