export function isSameList(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** A small cache keyed by lists. A search starts after the last hit, since frames repeat keys in a cycle. */
export class CycleCache<Value> {
  private readonly entries: { key: readonly unknown[]; value: Value }[] = [];
  private next = 0;

  constructor(private readonly capacity: number) {}

  get(key: readonly unknown[]): Value | undefined {
    const { entries } = this;
    for (let tried = 0; tried < entries.length; tried++) {
      const at = (this.next + tried) % entries.length;
      if (!isSameList(entries[at].key, key)) continue;
      this.next = at + 1;
      return entries[at].value;
    }
    return undefined;
  }

  /** Evicts the oldest entry if the cache is full. */
  add(key: readonly unknown[], value: Value): void {
    if (this.entries.push({ key, value }) > this.capacity) this.entries.shift();
  }

  clear(): void {
    this.entries.length = 0;
  }
}
