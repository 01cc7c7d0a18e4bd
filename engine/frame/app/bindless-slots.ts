import { FrameplanError } from '../../common/errors.js';
import type { Device } from '../../gpu/device.js';
import { limits } from '../../gpu/protocol.js';
import type { GpuTexture } from '../../gpu/resources.js';

/** Persistent descriptors. A slot is written once, and comes back only after the frames that could read it. */
export class BindlessSlots {
  private readonly free: number[] = [];
  private neverUsed = 0;
  /** A placeholder for free slots, which would otherwise keep a texture and its heap alive. It is never sampled. */
  private blank: GpuTexture | undefined;

  constructor(
    private readonly device: Device,
    private readonly afterFramesInFlight: (action: () => void) => void,
  ) {}

  /** Throws unless `count` more slots can be added, and later removed. */
  makeRoom(count: number): void {
    if (this.neverUsed - this.free.length + count > limits.bindlessTextures)
      throw new FrameplanError(
        'LIMIT_EXCEEDED',
        `an engine holds at most ${limits.bindlessTextures} textures and atlas pages`,
      );
    // Made now, since slots are often given back because memory has run out.
    this.blank ??= this.device.createTexture({
      name: 'blank',
      format: 'rgba8unorm',
      width: 1,
      height: 1,
      usage: ['sampled'],
    });
  }

  /** Returns the layer's index in `bindlessTextures`. */
  add(texture: GpuTexture, layer = 0): number {
    this.makeRoom(1);
    const slot = this.free.pop() ?? this.neverUsed++;
    this.device.writeBindlessTexture(slot, texture, layer);
    return slot;
  }

  remove(slot: number): void {
    this.afterFramesInFlight(() => {
      this.device.writeBindlessTexture(slot, this.blank as GpuTexture, 0);
      this.free.push(slot);
    });
  }
}
