import type { PendingFrame } from '../../frame/app/pending-frame.js';
import type { Prologue } from '../../frame/app/prologue.js';
import { use, useIdle } from '../../frame/plan/declarations.js';
import type { GpuTexture } from '../../gpu/resources.js';
import type { SampledImage } from './sampled-image.js';

/** An atlas page that is recycled has a new one. */
interface Upload {
  image: SampledImage;
  isSettled: boolean;
}

const readOf = ({ resource }: SampledImage) => use.read(resource);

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
    const cutsShadows = (image: SampledImage) => [...image.users].some((user) => user.cutsShadowBy(image));
    const cutouts = new Set([...this.fresh.keys()].filter(cutsShadows));
    const alsoUses = this.parked.splice(0).map((page) => useIdle(page));
    if (alsoUses.length > 0)
      frame.hooks.push({
        prepared: (prologue) => prologue().addPass({ name: 'hand-over', uses: {}, alsoUses }, 'last'),
      });
    this.settleIn(frame, (prologue, images) => {
      const uses = { all: images.map(readOf), cutouts: images.filter((image) => cutouts.has(image)).map(readOf) };
      prologue.addBindlessUses(uses);
    });
  }

  /** For a frame that draws nothing. It settles the fresh images, so that the next one needs no prologue for them. */
  handOverIn(frame: PendingFrame): void {
    this.settleIn(frame, (prologue, images) =>
      prologue.addPass({ name: 'hand-over', uses: {}, alsoUses: images.map(readOf) }, 'last'),
    );
  }

  /** `declare` gets those that no earlier frame has settled by the time that this one is prepared. */
  private settleIn(frame: PendingFrame, declare: (prologue: Prologue, images: SampledImage[]) => void): void {
    const uploads = [...this.fresh.values()];
    frame.hooks.push({
      prepared(prologue) {
        const images: SampledImage[] = [];
        for (const { image, isSettled } of uploads) {
          if (isSettled) frame.settledTextures?.push(image.resource);
          else images.push(image);
        }
        if (images.length > 0) declare(prologue(), images);
      },
      recorded: ({ failed }) => {
        for (const upload of failed ? [] : uploads) {
          upload.isSettled = true;
          if (this.fresh.get(upload.image) === upload && this.fresh.delete(upload.image))
            this.settled.add(upload.image);
        }
      },
    });
  }
}
