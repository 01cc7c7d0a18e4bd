import type { PendingFrame } from '../../frame/app/pending-frame.js';
import { use, useIdle } from '../../frame/plan/declarations.js';
import type { GpuTexture } from '../../gpu/resources.js';
import type { SampledImage } from './sampled-image.js';

/** An atlas page that is recycled has a new one. */
interface Upload {
  image: SampledImage;
  isSettled: boolean;
}

const readsOf = (uploads: readonly Upload[]) =>
  uploads.flatMap(({ image, isSettled }) => (isSettled ? [] : use.read(image.resource)));

/**
 * Keeps the cost of a frame independent of the number of textures. Only an update writes a texture after its upload,
 * and leaves it as it was. So once a frame has waited for the upload and transitioned it for sampling, it is settled:
 * the graph stops tracking it. Render targets are written repeatedly, so they never settle.
 */
export class TextureUses {
  readonly targets = new Set<SampledImage>();
  private readonly fresh = new Map<SampledImage, Upload>();
  private readonly settled = new Set<SampledImage>();
  /** Recycled atlas pages, which this frame transitions to the common state for the copy queue. */
  private readonly parked: GpuTexture[] = [];

  /** Call when the frame being frozen uploads the image's last piece, or is the first to sample it. */
  add(image: SampledImage): void {
    this.fresh.set(image, { image, isSettled: false });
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
    const fresh = [...this.fresh.values()];
    const cutouts = fresh.filter(({ image }) => [...image.users].some((user) => user.cutsShadowBy(image)));
    const alsoUses = this.parked.splice(0).map((page) => useIdle(page));
    frame.hooks.push({
      prepared(prologue) {
        // An earlier frame may have settled some since this one was frozen.
        for (const { image, isSettled } of fresh) if (isSettled) frame.settledTextures?.push(image.resource);
        const all = readsOf(fresh);
        if (all.length > 0) prologue().addBindlessUses({ all, cutouts: readsOf(cutouts) });
        if (alsoUses.length > 0) prologue().addPass({ name: 'hand-over', uses: {}, alsoUses }, 'last');
      },
      recorded: ({ failed }) => {
        for (const upload of failed ? [] : fresh) {
          const { image } = upload;
          upload.isSettled = true;
          if (this.fresh.get(image) === upload && this.fresh.delete(image)) this.settled.add(image);
        }
      },
    });
  }
}
