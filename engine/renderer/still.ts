import { writeFile } from 'node:fs/promises';
import { FrameplanError } from '../common/errors.js';
import type { FrameBuilder } from '../frame/app/frame-builder.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { Frame } from '../frame/app/pending-frame.js';
import { type Picture, readTexture } from '../frame/app/readback.js';
import type { FrameTexture } from '../frame/plan/declarations.js';
import type { FrameReport } from '../frame/plan/frame-report.js';

/** @internal Whether a file's name promises something else than the PNG that would be in it. */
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
    /** @internal Of the frames that made it. */
    readonly reports: readonly FrameReport[] = [],
  ) {
    this.width = width;
    this.height = height;
    this.pixels = pixels;
  }

  /** The bytes of a PNG file, which has alpha unless the picture is opaque. */
  async toPng(): Promise<Uint8Array> {
    const { width, height, pixels } = this;
    // Loaded here, since it is large and most programs write no picture.
    const { default: sharp } = await import('sharp');
    const image = sharp(pixels, { raw: { width, height, channels: 4 }, limitInputPixels: false });
    return (isOpaque(pixels) ? image.removeAlpha() : image).png().toBuffer();
  }

  /** Writes a PNG file. */
  async save(path: string | URL): Promise<void> {
    if (namesOtherFormat(String(path)))
      throw new FrameplanError('BAD_ARGUMENT', `save writes PNG, so it cannot write ${path}`, {
        remedy: 'Give a name that ends in .png, or encode `pixels` yourself.',
      });
    await writeFile(path, await this.toPng()).catch((cause: Error) => {
      throw new FrameplanError('WRITE_FAILED', `could not write ${path}: ${cause.message}`, { cause });
    });
  }
}

/** Freezes every frame before it returns, so neither a later edit nor another still can come between them. */
export async function renderStill(loop: FrameLoop, steps: ((frame: FrameBuilder) => FrameTexture)[]): Promise<Still> {
  const frames: Promise<Frame>[] = [];
  let picture: Promise<Picture> | undefined;
  // Streaming keeps to its budget, so what is queued may take frames of its own.
  while (loop.uploads.isStreaming) frames.push(loop.frame(() => {}));
  for (const step of steps) {
    const declare = (frame: FrameBuilder) => {
      const texture = step(frame);
      if (step === steps.at(-1)) picture = readTexture(loop.device, frame, texture);
    };
    frames.push(loop.frame(declare));
  }
  const reports = await Promise.all(frames.map(async (frame) => (await frame).done));
  return new Still(await (picture as Promise<Picture>), reports);
}
