import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { Pooled } from '../frame/app/memory/resource-pool.js';
import type { TextureDesc } from '../gpu/addon.js';
import type { MemoryKind } from '../gpu/protocol.js';
import type { GpuBuffer, GpuResource, GpuTexture } from '../gpu/resources.js';
import { isGoodFit, mipBytesOf, withHeadroom } from '../gpu/resources.js';

const hasShape = (texture: GpuTexture, { format, width, height, mips = 1, layers = 1, usage }: TextureDesc) =>
  texture.width === width &&
  texture.height === height &&
  texture.format === format &&
  texture.mips === mips &&
  texture.layers === layers &&
  (texture.usage === usage || usage.every((each) => texture.usage.includes(each)));

/** A full chain of mips adds a third. */
const bytesOf = (texture: GpuTexture) => mipBytesOf(texture, 0) * texture.layers * (texture.mips > 1 ? 4 / 3 : 1);

/** Resources that outlive a frame, by name. Each is made at its first use, and again when it no longer fits. */
export class KeptResources implements Pooled {
  private readonly resources = new Map<string, GpuResource>();

  constructor(private readonly loop: FrameLoop) {}

  get bytes(): number {
    let bytes = 0;
    for (const each of this.resources.values()) bytes += each.kind === 'buffer' ? each.size : bytesOf(each);
    return bytes;
  }

  buffer(name: string, size: number, memory?: MemoryKind): GpuBuffer {
    const kept = this.resources.get(name);
    if (kept?.kind === 'buffer' && isGoodFit(kept, size)) return kept;
    return this.keep(this.loop.device.createBuffer({ name, size: withHeadroom(size, this.loop.device.info), memory }));
  }

  texture(desc: TextureDesc): GpuTexture {
    const kept = this.resources.get(desc.name);
    if (kept?.kind === 'texture' && hasShape(kept, desc)) return kept;
    return this.keep(this.loop.device.createTexture(desc));
  }

  destroy(): void {
    for (const resource of this.resources.values()) this.loop.device.destroy(resource);
    this.resources.clear();
  }

  private keep<Resource extends GpuResource>(resource: Resource): Resource {
    const outgrown = this.resources.get(resource.name);
    if (outgrown) this.loop.retire(outgrown);
    this.resources.set(resource.name, resource);
    return resource;
  }
}
