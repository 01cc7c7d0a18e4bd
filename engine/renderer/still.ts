import { FrameplanError } from '../common/errors.js';
import { saveFile } from '../common/save-file.js';
import type { Picture } from '../frame/app/readback.js';
import type { FrameReport } from '../frame/plan/frame-report.js';

/** @internal Whether the file's extension names a format other than PNG. */
export const namesOtherFormat = (path: string): boolean => /\.(jpe?g|webp|avif|gif|tiff?|bmp|exr|hdr|mp4)$/i.test(path);

function isOpaque(pixels: Uint8Array): boolean {
  for (let at = 3; at < pixels.length; at += 4) if (pixels[at] !== 255) return false;
  return true;
}

/** A finished picture: 8-bit sRGB RGBA rows from the top. Its colours are not multiplied by its alpha. */
export class Still implements Picture {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;

  /** @internal */
  constructor(
    { width, height, pixels }: Picture,
    /** @internal The reports of the frames that made the picture. */
    readonly reports: readonly FrameReport[] = [],
  ) {
    this.width = width;
    this.height = height;
    this.pixels = pixels;
  }

  /**
   * The bytes of a PNG file, which has alpha unless the picture is opaque.
   *
   * @example
   * const bytes = await (await engine.render({ scene, camera, size })).toPng();
   */
  async toPng(): Promise<Uint8Array> {
    const { width, height, pixels } = this;
    // Loaded here, since it is large and most programs write no picture.
    const { default: sharp } = await import('sharp');
    const image = sharp(pixels, { raw: { width, height, channels: 4 }, limitInputPixels: false });
    return (isOpaque(pixels) ? image.removeAlpha() : image).png().toBuffer();
  }

  /**
   * Writes a PNG file. If that fails, a file that was there stays whole.
   *
   * @example
   * const still = await engine.render({ scene, camera, size });
   * await still.save('picture.png');
   */
  async save(path: string | URL): Promise<void> {
    if (namesOtherFormat(String(path)))
      throw new FrameplanError('BAD_ARGUMENT', `save writes PNG, so it cannot write ${path}`, {
        remedy: 'Give a name that ends in .png, or encode `pixels` yourself.',
      });
    await saveFile(path, await this.toPng());
  }
}
