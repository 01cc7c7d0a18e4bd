import { FrameplanError } from '../../common/errors.js';
import type { TextureDesc } from '../../gpu/addon.js';
import type { Device } from '../../gpu/device.js';
import type { Placement } from '../../gpu/heaps.js';
import type { GpuTexture } from '../../gpu/resources.js';
import { type Lifetime, packByLifetime } from '../../graph/aliasing.js';
import type { TransientTexture } from '../plan/declarations.js';

interface Request extends Lifetime {
  texture: TransientTexture;
}

function isAlike({ texture: a, graphicsQueueOnly }: Request, other: Request | undefined): boolean {
  if (other?.graphicsQueueOnly !== graphicsQueueOnly) return false;
  const b = other.texture;
  const sameSize =
    a.width === b.width && a.height === b.height && a.depth === b.depth && a.layers === b.layers && a.mips === b.mips;
  return sameSize && a.format === b.format && a.usage.every((usage) => b.usage.includes(usage));
}

/** The textures behind one set of requests. */
class Layout {
  readonly textures = new Map<string, { request: Request; texture: GpuTexture }>();
  readonly aliased = new Set<GpuTexture>();
  /** Pairs of names whose memory overlaps. */
  private readonly neighbours: [string, string][] = [];
  private memory: Placement | undefined;
  unaliasedBytes = 0;
  bytes = 0;

  constructor(private readonly device: Device) {}

  build(requests: readonly Request[], aliasing: boolean): void {
    const canShare = ({ graphicsQueueOnly, texture }: Request) => aliasing && graphicsQueueOnly && texture.depth === 1;
    for (const request of requests.filter((each) => !canShare(each))) {
      const desc = { ...request.texture, graphicsQueueOnly: request.graphicsQueueOnly };
      this.textures.set(desc.name, { request, texture: this.device.createTexture(desc) });
      this.bytes += this.device.requirementsOf(desc).size;
    }
    this.unaliasedBytes = this.bytes;
    const sharing = requests.filter(canShare);
    if (sharing.length > 0) this.pack(sharing);
  }

  private pack(requests: readonly Request[]): void {
    const tenants = requests.map((request) => {
      // On heap tier 1 only targets can share a heap with targets.
      const desc: TextureDesc = {
        ...request.texture,
        usage: [...request.texture.usage, 'target'],
        graphicsQueueOnly: true,
      };
      return { ...request, desc, ...this.device.requirementsOf(desc) };
    });
    const { offsets, size } = packByLifetime(tenants);
    const memory = this.device.allocateTargetMemory({
      size,
      alignment: Math.max(...tenants.map((each) => each.alignment)),
    });
    this.memory = memory;
    this.bytes += size;
    tenants.forEach((tenant, index) => {
      const texture = this.device.placeTexture(tenant.desc, memory, offsets[index]);
      this.textures.set(texture.name, { request: tenant, texture });
      this.unaliasedBytes += tenant.size;
      tenants.forEach((other, otherIndex) => {
        const apart =
          offsets[index] + tenant.size <= offsets[otherIndex] || offsets[otherIndex] + other.size <= offsets[index];
        if (other === tenant || apart) return;
        this.aliased.add(texture);
        if (index < otherIndex) this.neighbours.push([texture.name, other.desc.name]);
      });
    });
  }

  /** Passes come and go, such as uploads, so the test is on how lifetimes meet and not on where they are. */
  suits(requests: ReadonlyMap<string, Request>): boolean {
    for (const request of requests.values()) {
      if (!isAlike(request, this.textures.get(request.texture.name)?.request)) return false;
    }
    return this.neighbours.every((pair) => {
      const a = requests.get(pair[0]);
      const b = requests.get(pair[1]);
      return !a || !b || a.last < b.first || b.last < a.first;
    });
  }

  destroy(): void {
    for (const { texture } of this.textures.values()) this.device.destroy(texture);
    if (this.memory) this.device.freeTargetMemory(this.memory);
  }
}

/** Gives transient textures their memory. All frames in flight share it: the graph's history orders their uses. */
export class TransientTargets {
  private layout: Layout;

  constructor(
    private readonly device: Device,
    private readonly aliasing: boolean,
    private readonly afterFramesInFlight: (action: () => void) => void,
  ) {
    this.layout = new Layout(device);
  }

  /** The textures that share memory with another. */
  get aliased(): ReadonlySet<GpuTexture> {
    return this.layout.aliased;
  }

  get usage(): { bytes: number; savedBytes: number } {
    return { bytes: this.layout.bytes, savedBytes: this.layout.unaliasedBytes - this.layout.bytes };
  }

  realize(lifetimes: Iterable<[TransientTexture, Lifetime]>): Map<TransientTexture, GpuTexture> {
    const requests = new Map<string, Request>();
    for (const [texture, { first, last, graphicsQueueOnly }] of lifetimes) {
      const { name } = texture;
      if (requests.has(name)) throw new FrameplanError('BAD_GRAPH', `two transient textures are named "${name}"`);
      requests.set(name, { texture, first, last, graphicsQueueOnly });
    }
    if (!this.layout.suits(requests)) this.rebuild([...requests.values()]);
    const realized = new Map<TransientTexture, GpuTexture>();
    for (const { texture } of requests.values())
      realized.set(texture, this.layout.textures.get(texture.name)?.texture as GpuTexture);
    return realized;
  }

  private rebuild(requests: readonly Request[]): void {
    const [previous, next] = [this.layout, new Layout(this.device)];
    // Even if the next cannot be built: the memory that this one gives up may be what a later try needs.
    this.afterFramesInFlight(() => previous.destroy());
    try {
      next.build(requests, this.aliasing);
      this.layout = next;
    } catch (error) {
      next.destroy();
      this.layout = new Layout(this.device);
      throw error;
    }
  }
}
