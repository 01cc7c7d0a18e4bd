import { checkInteger, FrameplanError } from '../common/errors.js';
import { checkKeys } from '../common/options.js';
import { checkChoice, checkOwner } from '../common/values.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { Picture } from '../frame/app/readback.js';
import { limits } from '../gpu/protocol.js';
import type { GpuTexture } from '../gpu/resources.js';
import { samplerSlotOf } from '../gpu/samplers.js';
import type { Library } from '../resources/library.js';
import { Texture } from '../resources/textures/texture.js';
import { Still } from './still.js';

const DEFAULT_FORMAT = 'rgba16float';
/** The formats that every adapter can sample, store to and draw to. */
const targetFormats = [DEFAULT_FORMAT, 'rgba8unorm', 'rgba32float', 'r32float', 'r32uint'] as const;

export interface RenderTargetOptions {
  width: number;
  height: number;
  /** Views draw only to the default, `rgba16float`. The others are for passes. */
  format?: (typeof targetFormats)[number];
}

/**
 * A texture that lasts between frames, and that a view or a pass draws. It goes wherever a texture does. It holds
 * linear colour, and starts as zeros.
 *
 * @example
 * const mirror = engine.createRenderTarget({ width: 512, height: 256 });
 * scene.add({ mesh, material: engine.createMaterial({ baseColorMap: mirror, unlit: true }) });
 * const rear = scene.addCamera({ lookAt: [0, 0, 10] });
 * await engine.frame({ scene, size, views: [{ camera: rear, target: mirror }, { camera }] });
 */
export class RenderTarget extends Texture {
  /** @internal */
  override readonly isRenderTarget = true;

  /** @internal */
  constructor(
    loop: FrameLoop,
    library: Library,
    options: RenderTargetOptions,
    private readonly readPicture: (target: Texture) => Promise<Picture>,
  ) {
    const resource = createResource(loop, options);
    const sampler = samplerSlotOf({ wrapU: 'clamp', wrapV: 'clamp', magnify: 'linear', minify: 'linear' });
    super(loop, library.materials, resource, loop.bindless.add(resource), sampler);
    loop.clear(resource);
    library.materials.textures.targets.add(this);
    this.arrive();
  }

  /**
   * The target's contents after the frames so far, as 8-bit sRGB. It arrives by fence, with no flush.
   *
   * @example
   * const mirror = engine.createRenderTarget({ width: 512, height: 256 });
   * await engine.frame({ scene, views: [{ camera, target: mirror }] });
   * await (await mirror.read()).save('mirror.png');
   */
  async read(): Promise<Still> {
    this.checkFilterable('read');
    return new Still(await this.readPicture(this));
  }

  /** @internal */
  checkDrawable({ materials }: Library): void {
    checkOwner('render target', this, materials);
    const { format } = this.resource;
    if (format !== DEFAULT_FORMAT)
      throw new FrameplanError(
        'BAD_ARGUMENT',
        `a view draws to a render target of ${DEFAULT_FORMAT}, not of ${format}`,
      );
  }
}

function createResource(loop: FrameLoop, options: RenderTargetOptions): GpuTexture {
  checkKeys('a render target', options, { width: 0, height: 0, format: 0 });
  const { format = DEFAULT_FORMAT } = options;
  const width = checkInteger("a render target's width", options.width, 1, limits.textureSize);
  const height = checkInteger("a render target's height", options.height, 1, limits.textureSize);
  checkChoice("a render target's format", format, targetFormats);
  loop.bindless.makeRoom(1);
  const usage = ['sampled', 'storage', 'target'] as const;
  return loop.device.createTexture({ name: 'render target', format, width, height, usage });
}
