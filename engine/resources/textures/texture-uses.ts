import { type ResourceUse, use } from '../../frame/plan/declarations.js';
import type { SampledImage } from './sampled-image.js';

/** How the passes of one frame reach textures through bindless descriptors. */
export interface FrameTextures {
  /** For the first pass that shades materials, which then hands `settle` to its frame's `whenRecorded`. */
  uses: ResourceUse[];
  /** For passes before it that write depth alone. */
  cuttingUses: readonly ResourceUse[];
  settled: Iterable<ResourceUse>;
  /** For the passes after it, by when `uses` are settled too. */
  all: Iterable<ResourceUse>;
  settle(unsent: unknown, failed: boolean): void;
}

/**
 * Keeps the cost of a frame from growing with the number of textures. Nothing writes one once it has arrived, so after
 * one frame has waited for it and made it ready to sample, it is settled, and the graph need not hear of it again.
 */
export class TextureUses {
  private readonly fresh = new Map<SampledImage, ResourceUse>();
  private readonly settled = new Map<SampledImage, ResourceUse>();

  /** The copy queue writes it in the frame that is being frozen. */
  unsettle(texture: SampledImage): void {
    this.settled.delete(texture);
    this.fresh.set(texture, use.read(texture.resource));
  }

  remove(texture: SampledImage): void {
    this.fresh.delete(texture);
    this.settled.delete(texture);
  }

  forFrame(): FrameTextures {
    const fresh = [...this.fresh];
    const cutsShadows = (texture: SampledImage) =>
      [...texture.users].some((material) => material.cutsShadowBy(texture));
    const uses = fresh.map(([, read]) => read);
    return {
      uses,
      cuttingUses: fresh.flatMap(([texture, read]) => (cutsShadows(texture) ? read : [])),
      settled: { [Symbol.iterator]: () => this.settled.values() },
      all: { [Symbol.iterator]: () => [...this.settled.values(), ...uses].values() },
      settle: (_, failed) => {
        for (const [texture, read] of fresh) {
          // A later frame may have unsettled it again.
          if (failed || this.fresh.get(texture) !== read) continue;
          this.fresh.delete(texture);
          this.settled.set(texture, read);
        }
      },
    };
  }
}
