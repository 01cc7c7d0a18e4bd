import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { BufferDesc, TextureDesc } from '../gpu/addon.js';
import { limits } from '../gpu/protocol.js';
import { alignUp } from '../gpu/range-allocator.js';
import type { GpuBuffer, GpuResource, GpuTexture } from '../gpu/resources.js';

/** Room to grow, so that a scene which gains a light a frame does not get a new buffer a frame. */
const HEADROOM = 1.25;

/** Resources that outlive a frame, by name. Each is made at its first use, and again when it no longer fits. */
export class KeptResources {
  private readonly resources = new Map<string, GpuResource>();

  constructor(private readonly loop: FrameLoop) {}

  buffer(desc: BufferDesc): GpuBuffer {
    const kept = this.resources.get(desc.name);
    if (kept?.kind === 'buffer' && kept.size >= desc.size) return kept;
    const size = alignUp(desc.size * HEADROOM, limits.bufferBindingAlignment);
    return this.keep(this.loop.device.createBuffer({ ...desc, size }));
  }

  texture(desc: TextureDesc): GpuTexture {
    const kept = this.resources.get(desc.name);
    if (kept?.kind === 'texture' && kept.width === desc.width && kept.height === desc.height) return kept;
    return this.keep(this.loop.device.createTexture(desc));
  }

  destroy(): void {
    for (const resource of this.resources.values()) this.loop.destroy(resource);
    this.resources.clear();
  }

  private keep<Resource extends GpuResource>(resource: Resource): Resource {
    const outgrown = this.resources.get(resource.name);
    if (outgrown) this.loop.destroy(outgrown);
    this.resources.set(resource.name, resource);
    return resource;
  }
}
