// What masked and blended materials sample beside a texture that has alpha. The texture stays as it is, for those that
// ignore its alpha. The GPU derives them from its first mip, so no pixels are kept, and updates take the same way.
import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import type { Prologue } from '../../../frame/app/prologue.js';
import { type PassDeclaration, type ResourceUse, type TaskId, use } from '../../../frame/plan/declarations.js';
import { type TransferKind, TransferStage } from '../../../frame/upload/transfers.js';
import { sizeAtMip } from '../../../gpu/resources.js';
import type { PipelineTable } from '../../../gpu/shaders/shared-pipelines.js';
import { SampledImage } from '../sampled-image.js';
import type { TextureUses } from '../texture-uses.js';
import { ALPHA_MIP_PASS, type AlphaMipParams, alphaFormats } from './alpha-mip-pass.js';

/** Each mip takes one of a frame's descriptor tables. */
const IMAGES_PER_FRAME = 256;

/**
 * `premultiplied` has colours times alpha, so that filtering gives invisible texels no weight: Porter and Duff,
 * "Compositing Digital Images", 1984. `shares` has the shares of clear and of solid texels, from the second mip on.
 */
type AlphaKind = keyof typeof alphaFormats;

class AlphaImage extends SampledImage {
  constructor(
    loop: FrameLoop,
    readonly source: SampledImage,
    kind: AlphaKind,
  ) {
    const { width, height, mips } = source.resource;
    const skipped = kind === 'shares' ? 1 : 0;
    loop.bindless.makeRoom(1);
    const resource = loop.device.createTexture({
      name: `texture ${kind}`,
      format: alphaFormats[kind],
      width: sizeAtMip(width, skipped),
      height: sizeAtMip(height, skipped),
      mips: mips - skipped,
      usage: ['sampled', 'target'],
    });
    super(source.owner, resource, loop.bindless.add(resource));
  }
}

export class AlphaImages {
  private readonly images = new Map<SampledImage, Map<AlphaKind, AlphaImage>>();
  /** Those that are yet to be drawn, or to be drawn again. */
  private readonly stale = new Set<AlphaImage>();
  /** How many more the frame that is being frozen may draw. */
  private room = 0;
  private readonly kind: TransferKind<AlphaImage> = {
    stage: TransferStage.derive,
    budget: () => IMAGES_PER_FRAME,
    costOf: () => 1,
    isNeededIn: (frame, { resource }) => this.loop.objects.isAliveIn(frame, resource),
    keyOf: (image) => image,
    declare: (prologue, images) => this.declare(prologue, images),
  };

  constructor(
    private readonly loop: FrameLoop,
    private readonly uses: TextureUses,
    private readonly pipelines: PipelineTable,
  ) {}

  /** Whether the next frame might leave some undrawn, if it brings their sources. */
  get isCrowded(): boolean {
    return this.stale.size > IMAGES_PER_FRAME;
  }

  /** Whether the next frame would leave some undrawn. */
  get isBehind(): boolean {
    return this.isCrowded && this.due().length > IMAGES_PER_FRAME;
  }

  /** They last as long as their source. */
  add(source: SampledImage): void {
    const images = this.images.get(source) ?? new Map<AlphaKind, AlphaImage>();
    for (const kind of ['premultiplied', 'shares'] as const) {
      if (images.has(kind) || (kind === 'shares' && source.resource.mips === 1)) continue;
      const image = new AlphaImage(this.loop, source, kind);
      this.images.set(source, images.set(kind, image));
      this.stale.add(image);
    }
  }

  /** Its index in `bindlessTextures`, or -1 while there is none to sample. */
  slotOf(source: SampledImage, kind: AlphaKind): number {
    const image = this.images.get(source)?.get(kind);
    return image?.phase === 'resident' ? image.slot : -1;
  }

  /** Whether it has a premultiplied image that no frame has drawn yet. */
  isArriving(source: SampledImage): boolean {
    return this.images.get(source)?.get('premultiplied')?.phase === 'arriving';
  }

  invalidate(source: SampledImage): void {
    for (const image of this.images.get(source)?.values() ?? []) this.stale.add(image);
  }

  remove(source: SampledImage): void {
    for (const image of this.images.get(source)?.values() ?? []) {
      image.leave();
      this.stale.delete(image);
      this.uses.remove(image);
      this.loop.releaseSampled(image.resource, image.slot);
    }
    this.images.delete(source);
  }

  /** Call as any frame is frozen, after its textures' updates. */
  drawStale(): void {
    this.room = IMAGES_PER_FRAME;
    this.drawMore();
  }

  /** Call later in that freeze, if it has uploaded more textures. */
  drawMore(): void {
    if (this.stale.size === 0) return;
    const images = this.due().slice(0, this.room);
    this.room -= images.length;
    for (const image of images) {
      this.stale.delete(image);
      if (image.phase === 'resident') continue;
      image.arrive();
      this.uses.add(image);
      for (const material of image.source.users) material.refresh();
    }
    this.loop.transfers.add(this.kind, images);
  }

  private due(): AlphaImage[] {
    return [...this.stale].filter(({ source }) => source.phase === 'resident');
  }

  private declare(prologue: Prologue, images: readonly AlphaImage[]): TaskId[] {
    const passes: PassDeclaration[] = [];
    for (let mip = 0, left = images; left.length > 0; mip++, left = left.filter((each) => mip < each.resource.mips)) {
      const uses: Record<string, ResourceUse> = {};
      for (const [index, { source, resource }] of left.entries()) {
        uses[`source ${index}`] = use.read(mip === 0 ? source.resource : resource, { mip: Math.max(mip - 1, 0) });
        uses[`target ${index}`] = use.clearedColor(resource, { mip });
      }
      const params: AlphaMipParams = { pipelines: this.pipelines, count: left.length };
      passes.push({ name: 'alpha mip', module: ALPHA_MIP_PASS, params, uses });
    }
    // Materials sample a settled texture with no barrier, so it is left ready for that.
    passes.push({ name: 'settle texture', uses: {}, alsoUses: images.map(({ resource }) => use.read(resource)) });
    return passes.map((pass) => prologue.addPass({ ...pass, phase: 'upload', essential: true }, 'afterCopies'));
  }
}
