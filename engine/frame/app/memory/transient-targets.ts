import { LruCache } from '../../../common/lru-cache.js';
import type { MemoryRequirements } from '../../../gpu/addon.js';
import type { Device } from '../../../gpu/device.js';
import type { Placement } from '../../../gpu/heaps.js';
import type { GpuBuffer, GpuResource, GpuTexture } from '../../../gpu/resources.js';
import type { Plan } from '../plan.js';
import type { PoolEntry, Pooled, ResourcePool } from './resource-pool.js';
import type { TransientLayout } from './transient-layout.js';
import { layOutTransients } from './transient-layout.js';

/** A layout may use a block up to this many times the size it needs. The limit lets a huge block be freed. */
const MAX_EXCESS = 4;
const MAX_LAYOUTS_PER_BLOCK = 32;

/** Creates all of the textures, or none if one fails. */
function createAll<Item>(device: Device, items: readonly Item[], create: (item: Item) => GpuTexture): GpuTexture[] {
  const textures: GpuTexture[] = [];
  try {
    for (const item of items) textures.push(create(item));
    return textures;
  } catch (error) {
    for (const texture of textures) device.destroy(texture);
    throw error;
  }
}

/** Memory that the textures of several layouts lie in. Frames use it one after another, on the graphics queue. */
class Block implements Pooled {
  readonly bytes: number;
  readonly layouts: LruCache<string, GpuTexture[]>;
  private readonly memory: Placement;

  constructor(
    private readonly device: Device,
    readonly requirements: MemoryRequirements,
    retire: (texture: GpuTexture) => void,
  ) {
    this.bytes = requirements.size;
    this.memory = device.allocateTargetMemory(requirements);
    this.layouts = new LruCache(MAX_LAYOUTS_PER_BLOCK, (textures) => textures.forEach(retire));
  }

  fits({ size, alignment }: MemoryRequirements): boolean {
    return size <= this.bytes && this.bytes <= size * MAX_EXCESS && alignment <= this.requirements.alignment;
  }

  texturesOf({ placed, placedKey }: TransientLayout): GpuTexture[] {
    const { device, memory, layouts } = this;
    return (
      layouts.get(placedKey) ??
      layouts.add(
        placedKey,
        createAll(device, placed, ({ desc, offset }) => device.placeTexture(desc, memory, offset)),
      )
    );
  }

  destroy(): void {
    for (const texture of this.layouts.values().flat()) this.device.destroy(texture);
    this.device.freeTargetMemory(this.memory);
  }
}

/** Gives transient textures memory when a frame is prepared. The state history orders the frames that share it. */
export class TransientTargets {
  /** Each plan's layout, and the pool's key of the block that it last had. */
  private readonly plans = new WeakMap<Plan<never>, { layout: TransientLayout; blockKey: string }>();
  private readonly blockKeys = new Set<string>();

  constructor(
    private readonly device: Device,
    private readonly aliasing: boolean,
    private readonly pool: ResourcePool,
    private readonly retire: (texture: GpuTexture) => void,
  ) {}

  /** Fills the plan's transient slots in `resources`, and adds the entries that it takes to `taken`. */
  acquire(plan: Plan<never>, resources: (GpuResource | undefined)[], taken: PoolEntry[]): TransientLayout {
    const { device, pool } = this;
    let known = this.plans.get(plan);
    if (!known) {
      known = { layout: layOutTransients(device, plan.transients, this.aliasing), blockKey: '' };
      this.plans.set(plan, known);
    }
    const { layout } = known;

    if (layout.placed.length > 0) {
      if (!pool.peek(known.blockKey)) known.blockKey = this.chooseBlock(layout);
      const block = pool.take(known.blockKey, () => new Block(device, layout.block, this.retire));
      const textures = block.value.texturesOf(layout);
      taken.push(block);
      for (const { slot, index } of layout.placedSlots) resources[slot] = textures[index];
    }
    if (layout.separate.length > 0) {
      const entry = pool.take(layout.separateKey, () => this.createSeparate(layout));
      const { textures } = entry.value;
      taken.push(entry);
      for (const [index, slot] of layout.separateSlots.entries()) resources[slot] = textures[index];
    }
    return layout;
  }

  takeBuffer(name: string, size: number, taken: PoolEntry[]): GpuBuffer {
    const { device } = this;
    const entry = this.pool.take(`buffer ${name} ${size}`, () => {
      const buffer = device.createBuffer({ name, size });
      return { buffer, bytes: size, destroy: () => device.destroy(buffer) };
    });
    taken.push(entry);
    return entry.value.buffer;
  }

  /** Prefers a block that already has these textures, then any block that fits, then a new block. */
  private chooseBlock({ block, placedKey }: TransientLayout): string {
    const fitting: { key: string; hasLayout: boolean }[] = [];
    for (const key of this.blockKeys) {
      const other = this.pool.peek<Block>(key)?.value;
      if (!other) this.blockKeys.delete(key);
      else if (other.fits(block)) fitting.push({ key, hasLayout: other.layouts.has(placedKey) });
    }
    const { key = `block ${block.size} ${block.alignment}` } =
      fitting.find((each) => each.hasLayout) ?? fitting[0] ?? {};
    this.blockKeys.add(key);
    return key;
  }

  private createSeparate({ separate, bytes, block }: TransientLayout): Pooled & { textures: GpuTexture[] } {
    const { device } = this;
    const textures = createAll(device, separate, (desc) => device.createTexture(desc));
    const destroy = () => {
      for (const texture of textures) device.destroy(texture);
    };
    return { textures, bytes: bytes - block.size, destroy };
  }
}
