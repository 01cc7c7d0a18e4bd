import type { PendingFrame } from '../../frame/app/pending-frame.js';
import { use, useIdle } from '../../frame/plan/declarations.js';
import type { GpuTexture } from '../../gpu/resources.js';
import type { SampledImage } from './sampled-image.js';

/**
 * Keeps the cost of a frame independent of the number of textures. Only an update writes a texture after its upload,
 * and leaves it as it was. So once a frame has waited for the upload and transitioned it for sampling, it is settled:
 * the graph stops tracking it. Render targets are written repeatedly, so they never settle.
 */
export class TextureUses {
  readonly targets = new Set<SampledImage>();
  private readonly fresh = new Set<SampledImage>();
  private readonly settled = new Set<SampledImage>();
  /** Recycled atlas pages, which this frame transitions to the common state for the copy queue. */
  private readonly parked: GpuTexture[] = [];

  /** Call when the frame being frozen uploads the image's last piece, or is the first to sample it. */
  add(image: SampledImage): void {
    this.fresh.add(image);
  }

  has(image: SampledImage): boolean {
    return this.fresh.has(image) || this.settled.has(image);
  }

  remove(image: SampledImage): void {
    for (const images of [this.targets, this.fresh, this.settled]) images.delete(image);
  }

  park(page: SampledImage): void {
    this.remove(page);
    this.parked.push(page.resource);
  }

  shownTargets(): SampledImage[] {
    return this.targets.size === 0 ? [] : [...this.targets].filter(({ users }) => users.size > 0);
  }

  /** Makes the frame's passes wait for the uploads of the fresh images. */
  addTo(frame: PendingFrame, isValidating: boolean): void {
    if (isValidating) frame.settledTextures = Array.from(this.settled, ({ resource }) => resource);
    if (this.fresh.size + this.parked.length === 0) return;
    const fresh = [...this.fresh];
    const cutsShadows = (image: SampledImage) => [...image.users].some((user) => user.cutsShadowBy(image));
    const readOf = ({ resource }: SampledImage) => use.read(resource);
    const all = fresh.map(readOf);
    const alsoUses = this.parked.splice(0).map((page) => useIdle(page));
    const cutouts = fresh.filter(cutsShadows).map(readOf);
    frame.hooks.push({
      prepared(prologue) {
        prologue().addBindlessUses({ all, cutouts });
        if (alsoUses.length > 0) prologue().addPass({ name: 'hand-over', uses: {}, alsoUses }, 'last');
      },
      recorded: ({ failed }) => {
        if (!failed) for (const image of fresh) if (this.fresh.delete(image)) this.settled.add(image);
      },
    });
  }
}
