// Takes a snapshot of an overlay when a frame is frozen.

import { FrameplanError } from '../../../common/errors.js';
import { checkOwner } from '../../../common/values.js';
import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import { alignUp } from '../../../gpu/range-allocator.js';
import { clampedSlots } from '../../../gpu/samplers.js';
import type { AlphaImages } from '../../../resources/textures/alpha/alpha-images.js';
import type { Texture } from '../../../resources/textures/texture.js';
import type { CameraPose } from '../../../scene/camera-view.js';
import { ScreenSpace } from '../pick/screen-space.js';
import type { GlyphBitmap } from './glyph-bitmap.js';
import type { Overlay } from './overlay.js';

/** Where each member of shape.glsl starts, in words. */
const [POINTS, COLOR, DEPTHS, LINE_WIDTH, FIRST_BYTE] = [0, 4, 8, 10, 11];
export const SHAPE_WORDS = 12;
/** In place of a glyph's first byte. */
const [FILLED, PREMULTIPLIED_IMAGE, STRAIGHT_IMAGE] = [-1, -2, -3];
/** Depth is reversed, so nothing is nearer. */
const NEAREST = [1, 1];

export interface PackedShapes {
  pipeline: Pipeline;
  /** Sent as integers, so that the plan buffer preserves the floats' and integers' bits exactly. */
  shapes: Uint32Array;
  coverage: Uint32Array;
}

export interface OverlayDrawing {
  shapes: PackedShapes;
  mergePipeline: Pipeline;
  /** The textures that the overlay's images sample. */
  textures: readonly Texture[];
  checkAlive(): void;
  /** Call during the freeze, once it has drawn the textures' premultiplied images. */
  chooseImages(alphaImages: AlphaImages): void;
}

/** A frame carries each glyph that it shows, once. That is a few kilobytes, and leaves no atlas to manage. */
function pack(
  { pipelines, lines, patches }: Overlay,
  width: number,
  height: number,
  screen?: ScreenSpace,
): [PackedShapes, OverlayDrawing['chooseImages']] {
  const shapes = new Float32Array((lines.length + patches.length) * SHAPE_WORDS);
  const integers = new Int32Array(shapes.buffer);
  let at = 0;
  for (const { from, to, color, width: lineWidth, depthTest } of lines) {
    const ends = screen?.segmentOf(from, to);
    if (!ends) continue;
    const [[fromX, fromY, fromDepth], [toX, toY, toDepth]] = ends;
    shapes.set([fromX, fromY, toX, toY], at + POINTS);
    shapes.set(color, at + COLOR);
    shapes.set(depthTest ? [fromDepth, toDepth] : NEAREST, at + DEPTHS);
    shapes[at + LINE_WIDTH] = lineWidth;
    at += SHAPE_WORDS;
  }

  const starts = new Map<GlyphBitmap, number>();
  const images: [at: number, texture: Texture][] = [];
  let bytes = 0;
  for (const { bounds, color, bitmap, texture } of patches) {
    if (texture?.isDisposed) continue;
    if (bounds[2] <= 0 || bounds[3] <= 0 || bounds[0] >= width || bounds[1] >= height) continue;
    if (bitmap && !starts.has(bitmap)) {
      starts.set(bitmap, bytes);
      bytes += bitmap.coverage.length;
    }
    shapes.set(bounds, at + POINTS);
    shapes.set(color, at + COLOR);
    if (texture) images.push([at, texture]);
    integers[at + FIRST_BYTE] = (bitmap && starts.get(bitmap)) ?? FILLED;
    at += SHAPE_WORDS;
  }
  const coverage = new Uint8Array(alignUp(bytes || 1, 4));
  for (const [bitmap, start] of starts) coverage.set(bitmap.coverage, start);
  const packed = {
    pipeline: pipelines.draw,
    shapes: new Uint32Array(shapes.buffer, 0, at),
    coverage: new Uint32Array(coverage.buffer),
  };
  const chooseImages = (alphaImages: AlphaImages) => {
    // Only once, since a still's frames share the words, and its first may not have been sent yet.
    for (const [first, texture] of images.splice(0)) {
      const premultiplied = alphaImages.slotOf(texture, 'premultiplied');
      shapes.set([premultiplied < 0 ? texture.slot : premultiplied, clampedSlots[texture.sampler]], first + DEPTHS);
      // An opaque texture is its own premultiplied image.
      const isStraight = texture.isRenderTarget || alphaImages.isArriving(texture);
      integers[first + FIRST_BYTE] = isStraight ? STRAIGHT_IMAGE : PREMULTIPLIED_IMAGE;
    }
  };
  return [packed, chooseImages];
}

/** Undefined if no shape is visible. Lines need a camera. */
export function packOverlay(
  loop: FrameLoop,
  overlay: Overlay,
  width: number,
  height: number,
  pose?: CameraPose,
): OverlayDrawing | undefined {
  checkOwner('overlay', overlay, loop);
  if (!pose && overlay.lines.length > 0) {
    const remedy = "Put lines and boxes in a view's overlay, which has a camera to see them by.";
    throw new FrameplanError('BAD_ARGUMENT', 'the overlay of a frame with views has lines', { remedy });
  }
  const [shapes, chooseImages] = pack(overlay, width, height, pose && new ScreenSpace(pose, width, height));
  if (shapes.shapes.length === 0) return undefined;
  const images = overlay.patches.flatMap(({ texture }) => (texture && !texture.isDisposed ? texture : []));
  const textures = [...new Set(images)];
  const checkAlive = () => {
    checkOwner('overlay', overlay, loop);
    for (const { resource } of textures) loop.objects.check('the overlay', resource);
  };
  return { shapes, mergePipeline: overlay.pipelines.merge, textures, checkAlive, chooseImages };
}
