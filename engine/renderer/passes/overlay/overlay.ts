import { FrameplanError, shown } from '../../../common/errors.js';
import { checkKeys, type Keys } from '../../../common/options.js';
import {
  checkAmounts,
  checkNumbers,
  toVec3,
  type Vec2,
  type Vec3,
  type Vec3Like,
  type Vec4,
  type Vec4Like,
} from '../../../common/values.js';
import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import { Texture } from '../../../resources/textures/texture.js';
import type { GlyphBitmap } from './glyph-bitmap.js';
import type { Typesetter } from './typesetter.js';

const MAX_SIZE = 1024;
const WHITE: Vec3 = [1, 1, 1];
const alignments = { left: 0, center: 0.5, right: 1 };
/** A box's corners are numbered by a bit for each axis, and an edge joins two that differ in one. */
const boxEdges = [1, 2, 4].flatMap((bit) =>
  [0, 1, 2, 3, 4, 5, 6, 7].filter((corner) => !(corner & bit)).map((corner) => [corner, corner | bit]),
);

export interface OverlayOptions {
  /** Font files, tried in order for each letter. DejaVu Sans, which comes with the package, follows them. */
  fonts?: readonly (string | URL)[];
}

export interface ShapeStyle {
  /** Linear, from 0 to 1, with opacity as a fourth part. No exposure or tone curve applies. The default is white. */
  color?: Vec3Like | Vec4Like;
}

export interface TextStyle extends ShapeStyle {
  /** Pixels to the em. The default is 16. */
  size?: number;
  /** Which part of each line lies at `x`. The default is `left`. */
  align?: 'left' | 'center' | 'right';
}

export interface LineStyle extends ShapeStyle {
  /** In pixels. The default is 1. */
  width?: number;
  /** Whether opaque surfaces in front of it hide it. They do by default. */
  depthTest?: boolean;
}

/** @internal A rectangle of the picture, filled whole, by a glyph or by a texture. */
export interface Patch {
  bounds: Vec4;
  color: Vec4;
  bitmap?: GlyphBitmap;
  texture?: Texture;
}

/** @internal */
export interface WorldLine extends Required<LineStyle> {
  from: Vec3;
  to: Vec3;
  color: Vec4;
}

const shapeKeys: Keys<ShapeStyle> = { color: 0 };
const textKeys: Keys<TextStyle> = { ...shapeKeys, size: 0, align: 0 };
const lineKeys: Keys<LineStyle> = { ...shapeKeys, width: 0, depthTest: 0 };

function colorOf({ color = WHITE }: ShapeStyle): Vec4 {
  checkAmounts('color', color, color?.length === 4 ? 4 : 3, 1);
  return [color[0], color[1], color[2], color[3] ?? 1];
}

function boundsOf(name: string, x: number, y: number, width: number, height: number): Vec4 {
  checkNumbers(`the place and size of the ${name}`, [x, y, width, height], 4);
  const [right, bottom] = [x + width, y + height];
  return [Math.min(x, right), Math.min(y, bottom), Math.max(x, right), Math.max(y, bottom)];
}

function checkPixels(name: string, pixels: number): number {
  if (Number.isFinite(pixels) && pixels > 0 && pixels <= MAX_SIZE) return pixels;
  throw new FrameplanError('BAD_ARGUMENT', `${name} must be above 0 and at most ${MAX_SIZE} pixels, not ${pixels}`);
}

/**
 * Text, rectangles, images and debug lines, drawn over the finished picture. They stay until `clear`, and a frame takes
 * them as they are when it is frozen. Lines are drawn under the rest, and otherwise later shapes are on top. Positions
 * are in pixels from the picture's top left corner, except those of lines, which are in world space.
 */
export class Overlay {
  /** @internal */
  readonly patches: Patch[] = [];
  /** @internal */
  readonly lines: WorldLine[] = [];
  /** @internal */
  isDisposed = false;

  /** @internal */
  constructor(
    /** @internal */
    readonly owner: FrameLoop,
    /** @internal */
    readonly pipelines: Record<'draw' | 'merge', Pipeline>,
    private readonly typesetter: Typesetter,
  ) {}

  /**
   * Removes all that has been drawn, which otherwise stays from frame to frame.
   *
   * @example
   * overlay.clear();
   * overlay.text(`${scene.objectCount} objects`, 8, 8);
   */
  clear(): void {
    this.patches.length = this.lines.length = 0;
  }

  /**
   * Frames that are already frozen still show it.
   *
   * @example
   * overlay.dispose();
   */
  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    for (const pipeline of Object.values(this.pipelines)) this.owner.destroy(pipeline);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /**
   * Plain text, with the top of its first line at `y`. It breaks only at a newline.
   *
   * @example
   * overlay.text('Score 120', 12, 8, { size: 24, color: [1, 0.8, 0] });
   */
  text(text: string, x: number, y: number, style: TextStyle = {}): void {
    this.owner.checkNotDisposed();
    checkKeys('the style of a text', style, textKeys);
    const { size = 16, align = 'left' } = style;
    const color = colorOf(style);
    checkNumbers('the place of the text', [x, y], 2);
    checkPixels('size', size);
    if (!Object.hasOwn(alignments, align))
      throw new FrameplanError('BAD_ARGUMENT', `align must be left, center or right, not ${align}`);

    const { ascent, lineHeight } = this.typesetter;
    for (const [row, { glyphs, width }] of this.linesOf(text).entries()) {
      // A baseline between two rows of pixels would blur every letter.
      const baseline = Math.round(y + (ascent + row * lineHeight) * size);
      for (const glyph of glyphs) {
        const pen = x + (glyph.x - width * alignments[align]) * size;
        const bitmap = this.typesetter.bitmapOf(glyph, size, pen - Math.floor(pen));
        const [left, top] = [Math.floor(pen) + bitmap.left, baseline + Math.round(glyph.y * size) + bitmap.top];
        this.patches.push({ bounds: [left, top, left + bitmap.width, top + bitmap.height], color, bitmap });
      }
    }
  }

  /**
   * The width and height in pixels that `text` would take.
   *
   * @example
   * const [textWidth, textHeight] = overlay.measure('Paused', { size: 32 });
   */
  measure(text: string, style: TextStyle = {}): Vec2 {
    checkKeys('the style of a text', style, textKeys);
    const { size = 16 } = style;
    const lines = this.linesOf(text);
    const widest = lines.reduce((most, { width }) => Math.max(most, width), 0);
    return [widest * checkPixels('size', size), lines.length * this.typesetter.lineHeight * size];
  }

  /**
   * @example
   * overlay.rect(0, 0, 200, 40, { color: [0, 0, 0, 0.6] });
   */
  rect(x: number, y: number, width: number, height: number, style: ShapeStyle = {}): void {
    this.owner.checkNotDisposed();
    checkKeys('the style of a rectangle', style, shapeKeys);
    this.patches.push({ bounds: boundsOf('rectangle', x, y, width, height), color: colorOf(style) });
  }

  /**
   * A texture or a render target, stretched over a rectangle and multiplied by `color`. Clear texels add no colour,
   * at any size. Once it is disposed of, it is left out.
   *
   * @example
   * overlay.image(texture, 8, 8, 128, 128);
   */
  image(
    texture: Texture,
    x: number,
    y: number,
    width = texture?.width,
    height = texture?.height,
    style: ShapeStyle = {},
  ): void {
    this.owner.checkNotDisposed();
    if (!(texture instanceof Texture))
      throw new FrameplanError('BAD_ARGUMENT', `image takes a texture or a render target, not ${shown(texture)}`);
    this.owner.objects.check('the overlay', texture.resource);
    texture.checkFilterable('an overlay');
    checkKeys('the style of an image', style, shapeKeys);
    const patch = { bounds: boundsOf('image', x, y, width, height), color: colorOf(style), texture };
    texture.heedAlpha();
    this.patches.push(patch);
  }

  /**
   * A line between two points of the world.
   *
   * @example
   * overlay.line([0, 0, 0], [0, 2, 0], { color: [0, 1, 0], width: 2, depthTest: false });
   */
  line(from: Vec3Like, to: Vec3Like, style: LineStyle = {}): void {
    this.owner.checkNotDisposed();
    checkKeys('the style of a line', style, lineKeys);
    const { width = 1, depthTest = true } = style;
    checkNumbers('the start of the line', from, 3);
    checkNumbers('the end of the line', to, 3);
    checkPixels('width', width);
    this.lines.push({ from: toVec3(from), to: toVec3(to), color: colorOf(style), width, depthTest });
  }

  /**
   * The twelve edges of a box that lies along the world's axes.
   *
   * @example
   * overlay.box(runner.bounds.min, runner.bounds.max, { color: [0, 1, 0] });
   */
  box(min: Vec3Like, max: Vec3Like, style: LineStyle = {}): void {
    for (const corner of [min, max]) checkNumbers('a corner of the box', corner, 3);
    const cornerAt = (bits: number): Vec3 => [
      (bits & 1 ? max : min)[0],
      (bits & 2 ? max : min)[1],
      (bits & 4 ? max : min)[2],
    ];
    for (const [from, to] of boxEdges) this.line(cornerAt(from), cornerAt(to), style);
  }

  private linesOf(text: string) {
    const rows = String(text).replaceAll('\t', '    ').split(/\r?\n/);
    return rows.map((row) => this.typesetter.lineOf(row));
  }
}
