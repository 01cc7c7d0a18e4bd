/** Idle entries may take this much, or twice the largest entry if that is more. */
const IDLE_BYTES = 256 * 2 ** 20;
/** An entry that no frame has taken for this many frames is freed, however small it is. */
const MAX_IDLE_FRAMES = 1024;

export interface Pooled {
  /** Computed from texels, not from the driver's allocation size, so that eviction is the same on every adapter. */
  readonly bytes: number;
  /** Called when no frame in flight uses the resource. */
  destroy(): void;
}

export interface PoolEntry<Value extends Pooled = Pooled> {
  readonly value: Value;
  lastFrame: number;
  /** Until this frame, the entry is evicted only when memory runs out. With Infinity it is never evicted. */
  keptUntil: number;
}

export interface PoolHost {
  /** The number of the frame that is acquiring its resources, or last did. */
  readonly acquiringFrame: number;
  retireAfter(frame: number, destroy: () => void): void;
}

/** GPU memory that frames take when they are prepared. Idle entries over a budget are evicted, oldest use first. */
export class ResourcePool {
  private readonly entries = new Map<string, PoolEntry>();

  /** For an idle entry: how many frames have been skipped since that last frame of its. */
  private readonly skipped = new WeakMap<PoolEntry, { since: number; count: number }>();

  constructor(private readonly host: PoolHost) {}

  peek<Value extends Pooled>(key: string): PoolEntry<Value> | undefined {
    return this.entries.get(key) as PoolEntry<Value> | undefined;
  }

  take<Value extends Pooled>(key: string, create: () => Value): PoolEntry<Value> {
    let entry = this.peek<Value>(key);
    if (!entry) {
      entry = { value: create(), lastFrame: 0, keptUntil: 0 };
      this.entries.set(key, entry);
    }
    entry.lastFrame = this.host.acquiringFrame;
    return entry;
  }

  /** The frame that is acquiring its resources ages no entry. */
  skipFrame(): void {
    for (const entry of this.entries.values())
      this.skipped.set(entry, { since: entry.lastFrame, count: this.skippedFor(entry) + 1 });
  }

  /** Call after a frame has taken all its resources. */
  trim(): void {
    const nowFor = (entry: PoolEntry) => this.host.acquiringFrame - this.skippedFor(entry);
    const idle = this.idleEntries().filter(([, entry]) => entry.keptUntil < nowFor(entry));
    const largest = [...this.entries.values()].reduce((most, { value }) => Math.max(most, value.bytes), 0);
    let excess = idle.reduce((sum, [, { value }]) => sum + value.bytes, 0) - Math.max(IDLE_BYTES, 2 * largest);
    for (const [key, entry] of idle) {
      if (excess <= 0 && nowFor(entry) - entry.lastFrame < MAX_IDLE_FRAMES) break;
      excess -= entry.value.bytes;
      this.evict(key);
    }
  }

  /** Call when memory has run out. Returns false if there is nothing left to evict. */
  evictOldest(): boolean {
    const oldest = this.idleEntries().find(([, { keptUntil }]) => keptUntil !== Number.POSITIVE_INFINITY);
    if (oldest) this.evict(oldest[0]);
    return oldest !== undefined;
  }

  evictAllOf(keyPrefix: string): void {
    for (const key of this.entries.keys()) if (key.startsWith(keyPrefix)) this.evict(key);
  }

  private skippedFor(entry: PoolEntry): number {
    const skipped = this.skipped.get(entry);
    return skipped?.since === entry.lastFrame ? skipped.count : 0;
  }

  /** Oldest first. */
  private idleEntries(): [string, PoolEntry][] {
    return [...this.entries]
      .filter(([, { lastFrame }]) => lastFrame < this.host.acquiringFrame)
      .sort(([, a], [, b]) => a.lastFrame - b.lastFrame);
  }

  private evict(key: string): void {
    const { value, lastFrame } = this.entries.get(key) as PoolEntry;
    this.entries.delete(key);
    this.host.retireAfter(lastFrame, () => value.destroy());
  }
}
