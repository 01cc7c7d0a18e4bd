import { checkInteger, FrameplanError } from '../../common/errors.js';
import { checkKeys } from '../../common/options.js';
import type { FrameLoop } from '../../frame/app/frame-loop.js';
import { MAX_FRAMES_IN_FLIGHT } from '../../frame/plan/bucket.js';
import { limits } from '../../gpu/protocol.js';
import { fullMipCount, type GpuTexture } from '../../gpu/resources.js';
import { checkImage, type Image, inColorSpace } from './image.js';
import { SampledImage } from './sampled-image.js';
import type { TextureOwner } from './texture-owner.js';

export interface AtlasOptions {
  width: number;
  height: number;
  pages: number;
}

/** One image in an atlas, for a material's `texture`. It is recycled after the last material stops using it. */
export class AtlasPage extends SampledImage {
  /** @internal */
  constructor(
    owner: TextureOwner,
    resource: GpuTexture,
    slot: number,
    private readonly onDispose: () => void,
  ) {
    super(owner, resource, slot);
  }

  /**
   * Gives it back to its atlas, as for a page that no material ever got. Materials that still have it draw without it.
   *
   * @example
   * atlas.stream(image)?.dispose();
   */
  dispose(): void {
    if (this.isDisposed) return;
    this.leave();
    this.onDispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** Pages of one size that stream through the copy queue while frames go on. */
export class Atlas {
  /** @internal When this is false, only a material edit can give `recycle` work. */
  hasPendingPages = false;
  private readonly size: { width: number; height: number };
  /** Oldest first, each with the number of the first frame that may overwrite it. */
  private readonly free: { resource: GpuTexture; slot: number; from: number }[] = [];
  private readonly pages = new Set<AtlasPage>();
  private isLive = true;

  /** @internal */
  constructor(
    private readonly loop: FrameLoop,
    private readonly owner: TextureOwner,
    options: AtlasOptions,
  ) {
    checkKeys('an atlas', options, { width: 0, height: 0, pages: 0 });
    const { width, height, pages } = options;
    loop.bindless.makeRoom(checkInteger("an atlas's pages", pages, 1, limits.textureLayers));
    this.size = { width, height };
    const mips = fullMipCount(width, height);
    const desc = { name: 'atlas', format: 'rgba8srgb', width, height, mips, usage: ['sampled'] } as const;
    try {
      // Not layers of one texture: in D3D12, the queue that writes a part of a resource owns all of it.
      while (this.free.length < pages) {
        const resource = loop.device.createTexture(desc);
        this.free.push({ resource, slot: loop.bindless.add(resource), from: 0 });
      }
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  get isDisposed(): boolean {
    return !this.isLive;
  }

  /**
   * Starts uploading the image. Returns `undefined` if no page is free, which depends only on the frame number.
   *
   * @example
   * const page = atlas.stream(image);
   * if (page) material.set({ texture: page });
   */
  stream(image: Image): AtlasPage | undefined {
    this.loop.checkNotDisposed();
    if (!this.isLive) throw new FrameplanError('STALE_HANDLE', 'the atlas has been disposed of');
    checkImage(image);
    const { width, height } = this.size;
    if (image.width !== width || image.height !== height) {
      throw new FrameplanError(
        'BAD_ARGUMENT',
        `the atlas takes ${width}x${height} images, not ${image.width}x${image.height}`,
      );
    }
    const [next] = this.free;
    if (!next || next.from > this.loop.frameNumber) return undefined;
    const page = new AtlasPage(this.owner, next.resource, next.slot, () => {
      this.loop.uploads.withdrawAll(next.resource);
      this.hasPendingPages = true;
    });
    this.loop.uploads.streamTexture(page.resource, 0, inColorSpace(image, 'srgb').mipChain, () => page.arrive());
    this.free.shift();
    this.pages.add(page);
    this.hasPendingPages = true;
    return page;
  }

  /**
   * Frees the atlas after the frames that are already frozen. Materials that still have a page draw without it.
   *
   * @example
   * atlas.dispose();
   */
  dispose(): void {
    if (!this.isLive) return;
    this.isLive = false;
    for (const { resource, slot } of [...this.pages, ...this.free]) this.loop.releaseSampled(resource, slot);
    for (const page of this.pages) {
      page.leave();
      this.owner.textures.remove(page);
    }
    this.pages.clear();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal At a freeze: makes the frame wait for pages that it is first to show, and frees pages no longer used. */
  recycle(frameNumber: number): void {
    const { textures } = this.owner;
    this.hasPendingPages = false;
    for (const page of this.pages) {
      if (page.phase === 'arriving') this.hasPendingPages = true;
      if (page.phase === 'arriving' || (page.phase === 'resident' && !page.wasUsed)) continue;
      if (page.phase === 'resident' && page.users.size > 0) {
        if (!textures.has(page)) textures.add(page);
        continue;
      }
      textures.park(page);
      page.leave();
      this.pages.delete(page);
      // By then this frame has completed, for any number of frames in flight, so the copy queue never waits for it.
      this.free.push({ resource: page.resource, slot: page.slot, from: frameNumber + MAX_FRAMES_IN_FLIGHT });
    }
  }
}
