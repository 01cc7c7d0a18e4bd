import { checkInteger, FrameplanError } from '../common/errors.js';
import { checkKeys } from '../common/options.js';
import { saveFile } from '../common/save-file.js';
import { checkChoice } from '../common/values.js';
import type { Picture } from '../frame/app/readback.js';
import type { FrameReport } from '../frame/plan/frame-report.js';
import type { Identify } from '../scene/queries/object-ids.js';
import type { Identity } from '../scene/queries/placements.js';
import { createOutputs, type Outputs, refuseOutput } from './sensors/outputs.js';
import { writeExr } from './stills/exr-writer.js';
import {
  DEFAULT_QUALITY,
  encodeSrgbPicture,
  FORMATS_REMEDY,
  formatOf,
  type PictureFormat,
  pictureFormats,
} from './stills/picture-formats.js';
import { deepPixelsOf, linearRowOf, type PreciseViews } from './stills/precise-pixels.js';

/** What a still keeps beside its 8-bit `pixels`. */
export interface PrecisionOptions {
  /** With 16, its PNG has 16 bits a channel and no dither. That keeps 16 bytes more of each pixel. The default is 8. */
  bitDepth?: 8 | 16;
  /** Gives every lit viewport the output `hdr`, which an EXR file needs, at 8 bytes a pixel. The default up to 2048 x 2048 pixels. */
  hdr?: boolean;
}

export interface EncodeOptions {
  /** Of a JPEG or WebP file, from 1 to 100. The default is 90. */
  quality?: number;
}

/** A finished picture: 8-bit sRGB RGBA rows from the top. Its colours are not multiplied by its alpha. */
export class Still implements Picture {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
  readonly #viewOutputs: readonly Outputs[];
  readonly #identify: Identify;

  /** @internal */
  constructor(
    { width, height, pixels }: Picture,
    /** @internal The reports of the frames that made the picture. */
    readonly reports: readonly FrameReport[] = [],
    /** @internal */
    readonly precise?: PreciseViews,
    viewOutputs = [createOutputs(width, height)],
    identify: Identify = () => refuseOutput('id'),
  ) {
    this.width = width;
    this.height = height;
    this.pixels = pixels;
    this.#viewOutputs = viewOutputs;
    this.#identify = identify;
  }

  /** What the first view's `outputs` asked for. */
  get outputs(): Outputs {
    return this.#viewOutputs[0];
  }

  /** In the order of `views`. */
  get viewOutputs(): readonly Outputs[] {
    return this.#viewOutputs;
  }

  /**
   * What had this id in the still, even if it has been removed since. The background is undefined.
   *
   * @example
   * const labelled = await engine.render({ scene, camera, size, outputs: ['id'] });
   * console.log(labelled.identify(labelled.outputs.id[0])?.object?.name);
   */
  identify(id: number): Identity | undefined {
    return this.#identify(id);
  }

  /**
   * The bytes of a file. PNG and WebP have alpha unless the picture is opaque, and JPEG is laid over white. EXR has the
   * exposed linear light as half floats, before bloom, rain, tone mapping and overlays.
   *
   * @example
   * const bytes = await still.encode('webp', { quality: 80 });
   */
  async encode(format: PictureFormat, options: EncodeOptions = {}): Promise<Uint8Array> {
    checkChoice('the format', format, pictureFormats);
    checkKeys('encoding a picture', options, { quality: 0 });
    const quality = checkInteger('quality', options.quality ?? DEFAULT_QUALITY, 1, 100);
    const { precise } = this;
    if (format !== 'exr') {
      const isDeep = format === 'png' && precise?.bitDepth === 16;
      return encodeSrgbPicture(this, isDeep ? deepPixelsOf(this, precise) : this.pixels, format, quality);
    }
    if (precise?.hasLinear) return writeExr(this.width, this.height, (y) => linearRowOf(this, precise, y));
    throw new FrameplanError(
      'BAD_ARGUMENT',
      'this picture has only 8-bit colours, and an EXR file needs its linear light',
      {
        remedy: 'Make it with `engine.render`, and give that `hdr: true`.',
      },
    );
  }

  /**
   * The same as `encode('png')`.
   *
   * @example
   * const bytes = await still.toPng();
   */
  toPng(): Promise<Uint8Array> {
    return this.encode('png');
  }

  /**
   * Writes PNG, JPEG, WebP or EXR, by the name's extension. If that fails, a file that was there stays whole.
   *
   * @example
   * await still.save('chair.jpg', { quality: 85 });
   */
  async save(path: string | URL, options: EncodeOptions = {}): Promise<void> {
    const format = formatOf(path instanceof URL ? path.pathname : String(path));
    if (!format)
      throw new FrameplanError('BAD_ARGUMENT', `save cannot write the format of ${path}`, { remedy: FORMATS_REMEDY });
    await saveFile(path, await this.encode(format, options));
  }
}
