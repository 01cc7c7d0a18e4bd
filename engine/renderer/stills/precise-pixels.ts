// Lays the precise readbacks of a still's viewports over its 8-bit picture.

import type { Vec3 } from '../../common/values.js';
import type { Picture } from '../../frame/app/readback.js';
import { storeHalves } from '../../resources/environment/halves.js';
import { decodeLinear } from '../sensors/linear-light.js';

/** A viewport's part of the picture. A debug view has no readbacks. */
export interface PreciseView {
  x: number;
  y: number;
  width: number;
  height: number;
  /** As `readbackFormats` describes. */
  linear: ArrayBufferLike | undefined;
  encoded: ArrayBufferLike | undefined;
  /** In steps of the 8-bit picture. */
  dither: number;
}

export interface PreciseViews {
  /** In list order, so a later one lies over an earlier one. */
  views: readonly PreciseView[];
  /** If the scene's background is a colour. */
  background: Vec3 | undefined;
  hasLinear: boolean;
  bitDepth: 8 | 16;
}

const FROM_8_TO_16_BITS = 257;

export const decodeSrgb = (value: number): number =>
  value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;

/** Visits each view's pixels in row `y`, with the index of the first channel in the view's readbacks. */
function forEachInRow(views: readonly PreciseView[], y: number, visit: (view: PreciseView, from: number) => void) {
  for (const view of views) if (y >= view.y && y < view.y + view.height) visit(view, (y - view.y) * view.width * 4);
}

/** One row of RGBA half floats, multiplied by alpha as OpenEXR has them. */
export function linearRowOf({ width, pixels }: Picture, { views, background }: PreciseViews, y: number): Uint16Array {
  const row = new Float32Array(width * 4);
  const bytes = pixels.subarray(y * width * 4);
  const fillFromPicture = (first: number, count: number) => {
    for (let at = first * 4; at < (first + count) * 4; at++)
      row[at] = (bytes[at | 3] / 255) * ((at & 3) === 3 ? 1 : decodeSrgb(bytes[at] / 255));
  };
  if (views.length > 1 || views[0]?.width !== width) fillFromPicture(0, width);
  forEachInRow(views, y, ({ x, width, linear }, from) => {
    if (!linear) return fillFromPicture(x, width);
    decodeLinear(new Uint16Array(linear, from * 2, width * 4), background, row.subarray(x * 4));
  });
  const halves = new Uint16Array(row.length);
  storeHalves(row, 1, halves);
  return halves;
}

/** 16-bit sRGB RGBA. Where an overlay or a pass has changed the tone map's result, it keeps the picture's 8 bits. */
export function deepPixelsOf({ width, height, pixels }: Picture, { views }: PreciseViews): Uint16Array {
  const deep = Uint16Array.from(pixels, (byte) => byte * FROM_8_TO_16_BITS);
  for (let y = 0; y < height; y++) {
    forEachInRow(views, y, (view, from) => {
      if (!view.encoded) return;
      const floats = new Float32Array(view.encoded, from * 4, view.width * 4);
      for (let own = 0, at = (y * width + view.x) * 4; own < floats.length; own += 4, at += 4) {
        let apart = 0;
        for (let part = 0; part < 4; part++)
          apart = Math.max(apart, Math.abs(floats[own + part] * 255 - pixels[at + part]));
        if (apart > view.dither + 1) continue;
        for (let part = 0; part < 4; part++) deep[at + part] = Math.round(floats[own + part] * 65535);
      }
    });
  }
  return deep;
}
