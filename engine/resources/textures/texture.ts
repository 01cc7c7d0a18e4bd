import { FrameplanError } from '../../common/errors.js';
import { checkKeys } from '../../common/options.js';
import { checkChoice, checkOwner } from '../../common/values.js';
import type { FrameLoop } from '../../frame/app/frame-loop.js';
import type { LastingTexture } from '../../frame/plan/declarations.js';
import { blockSideOf, enumerations } from '../../gpu/protocol.js';
import { fullMipCount, type GpuTexture, mipBytesOf } from '../../gpu/resources.js';
import { samplerSlotOf } from '../../gpu/samplers.js';
import { type ColorSpace, type CompressedImage, checkImage, checkPixels, type Image, inColorSpace } from './image.js';
import { SampledImage } from './sampled-image.js';
import type { TextureOwner } from './texture-owner.js';

export type TextureWrap = 'repeat' | 'clamp' | 'mirror';
export type TextureFilter = 'nearest' | 'linear';

export interface TextureOptions {
  /** The default is the image's. A different one rebuilds the mips, on the calling thread. */
  colorSpace?: ColorSpace;
  /** The default is `repeat`. */
  wrapU?: TextureWrap;
  wrapV?: TextureWrap;
  /** The default is `linear`. Filtering is anisotropic when both are `linear`. */
  magFilter?: TextureFilter;
  minFilter?: TextureFilter;
  /** The default is true. */
  mipmaps?: boolean;
}

const choices = {
  colorSpace: ['srgb', 'linear'],
  wrapU: enumerations.Wrap,
  wrapV: enumerations.Wrap,
  magFilter: enumerations.Filter,
  minFilter: enumerations.Filter,
  mipmaps: [true, false],
};

/** An image on the GPU, and how it is sampled. From `engine.createTexture`, for a material's maps, an overlay or a pass. */
export class Texture extends SampledImage implements LastingTexture {
  /** @internal */
  readonly isRenderTarget: boolean = false;
  /** Whether a masked or blended material has had it as its base colour. */
  private isAlphaHeeded = false;

  /** @internal */
  constructor(
    private readonly loop: FrameLoop,
    private readonly materials: TextureOwner,
    resource: GpuTexture,
    slot: number,
    /** @internal */
    readonly sampler: number,
    private hasAlpha = false,
    private readonly size: { readonly width: number; readonly height: number } = resource,
  ) {
    super(materials, resource, slot);
  }

  get width(): number {
    return this.size.width;
  }

  get height(): number {
    return this.size.height;
  }

  /**
   * Replaces all its pixels from the next frame on, as for video: 8-bit RGBA rows from the top, which are copied.
   * The GPU makes the mips, if it has any.
   *
   * @example
   * texture.update(new Uint8Array(texture.width * texture.height * 4).fill(255));
   */
  update(pixels: Uint8Array | Uint8ClampedArray): void {
    const { width, height, materials } = this;
    this.loop.checkRunning();
    checkOwner('texture', this, materials);
    if (this.isRenderTarget)
      throw new FrameplanError('BAD_ARGUMENT', 'a render target is drawn, and cannot be updated');
    if (blockSideOf(this.resource.format) > 1)
      throw new FrameplanError('BAD_ARGUMENT', 'a block-compressed texture cannot be updated');
    checkPixels(width, height, pixels);
    // Looking for alpha would cost a video as much as copying it.
    if (this.isAlphaHeeded) materials.alphaImages.add(this);
    this.hasAlpha = true;
    materials.textureUpdates.set(this.resource, pixels);
    materials.alphaImages.invalidate(this);
    this.updatedAt = materials.textureUpdates.updatedAt;
    for (const material of this.users) material.refresh();
  }

  /** @internal For a material that heeds its alpha. */
  heedAlpha(): void {
    if (this.hasAlpha && !this.isDisposed) this.materials.alphaImages.add(this);
    this.isAlphaHeeded = true;
  }

  /** @internal Materials and overlays sample it as floats. */
  checkFilterable(user: string): void {
    if (this.resource.format === 'r32uint')
      throw new FrameplanError('BAD_ARGUMENT', `${user} cannot show a render target of integers`);
  }

  /**
   * Frees it after the frames that are already frozen. Materials that still use it render without that map.
   *
   * @example
   * texture.dispose();
   */
  dispose(): void {
    if (this.isDisposed) return;
    this.leave();
    this.materials.textures.remove(this);
    this.materials.textureUpdates.remove(this.resource);
    this.materials.alphaImages.remove(this);
    this.loop.releaseSampled(this.resource, this.slot);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** Creates the texture, and starts its upload on the copy queue. A compressed image has the options' colour space. */
export function createTexture(
  loop: FrameLoop,
  owner: TextureOwner,
  image: Image | CompressedImage,
  options: TextureOptions,
): Texture {
  const compressed = (image as Partial<CompressedImage> | undefined)?.stored;
  if (!compressed) checkImage(image);
  checkKeys('a texture', options, choices);
  for (const [name, value] of Object.entries(options))
    if (value !== undefined) checkChoice(name, value, choices[name as keyof typeof choices]);
  const { width, height } = image;
  const { colorSpace = image.colorSpace, mipmaps = true, wrapU = 'repeat', wrapV = 'repeat' } = options;
  const { magFilter = 'linear', minFilter = 'linear' } = options;
  const stored = compressed ?? { format: colorSpace === 'srgb' ? 'rgba8srgb' : 'rgba8unorm', width, height };
  const bytes = mipmaps ? inColorSpace(image, colorSpace).mipChain : image.mipChain.subarray(0, mipBytesOf(stored, 0));

  loop.bindless.makeRoom(1);
  const resource = loop.device.createTexture({
    name: 'texture',
    ...stored,
    mips: mipmaps ? fullMipCount(stored.width, stored.height) : 1,
    usage: ['sampled'],
  });
  const sampler = samplerSlotOf({ wrapU, wrapV, magnify: magFilter, minify: minFilter });
  const texture = new Texture(loop, owner, resource, loop.bindless.add(resource), sampler, image.hasAlpha, {
    width,
    height,
  });
  const onSent = () => {
    texture.arrive();
    owner.textures.add(texture);
  };
  loop.uploads.streamTexture(resource, 0, bytes, onSent);
  return texture;
}
