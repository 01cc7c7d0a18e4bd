import { FrameplanError } from '../../../common/errors.js';
import { checkOwner } from '../../../common/values.js';
import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import { computePass } from '../../../frame/plan/compute-pass.js';
import { type FrameTexture, type PassContext, use } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import { alignUp } from '../../../gpu/range-allocator.js';
import type { TextureView } from '../../../gpu/resources.js';
import { beside, type Compile, type RenderContext } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import type { ScreenSpace } from '../pick/screen-space.js';
import type { GlyphBitmap } from './glyph-bitmap.js';
import { Overlay, type OverlayOptions } from './overlay.js';
import { Typesetter } from './typesetter.js';

const FORMAT = 'rgba8unorm';
/** Where each member of shape.glsl starts, in words. */
const [POINTS, COLOR, DEPTHS, LINE_WIDTH, FIRST_BYTE, SHAPE_WORDS] = [0, 4, 8, 10, 11, 12];
/** Depth is reversed, so nothing is nearer. */
const NEAREST = [1, 1];

interface Drawing {
  pipeline: Pipeline;
  /** Whole words travel in the plan exactly, whatever their bits stand for. */
  shapes: Uint32Array;
  coverage: Uint32Array;
}

export async function loadOverlay(loop: FrameLoop, compile: Compile, { fonts = [] }: OverlayOptions): Promise<Overlay> {
  if (!Array.isArray(fonts)) throw new FrameplanError('BAD_ARGUMENT', `fonts must be an array of files, not ${fonts}`);
  const typesetter = await Typesetter.load(fonts);
  const draw = await compile({
    name: 'overlay',
    vertex: beside(import.meta.url, 'overlay.vert.glsl'),
    fragment: beside(import.meta.url, 'overlay.frag.glsl'),
    colorFormats: [FORMAT],
    blend: 'premultiplied',
    cull: 'none',
  });
  const merge = await compile({ name: 'overlay merge', compute: beside(import.meta.url, 'merge.comp.glsl') });
  return new Overlay(loop, { draw, merge }, typesetter);
}

/** A frame carries each glyph that it shows, once. That is a few kilobytes, and leaves no atlas to manage. */
function pack({ pipelines, lines, patches }: Overlay, screen: ScreenSpace): Drawing {
  const shapes = new Float32Array((lines.length + patches.length) * SHAPE_WORDS);
  const integers = new Int32Array(shapes.buffer);
  let at = 0;
  for (const { from, to, color, width, depthTest } of lines) {
    const ends = screen.segmentOf(from, to);
    if (!ends) continue;
    const [[fromX, fromY, fromDepth], [toX, toY, toDepth]] = ends;
    shapes.set([fromX, fromY, toX, toY], at + POINTS);
    shapes.set(color, at + COLOR);
    shapes.set(depthTest ? [fromDepth, toDepth] : NEAREST, at + DEPTHS);
    shapes[at + LINE_WIDTH] = width;
    at += SHAPE_WORDS;
  }

  const starts = new Map<GlyphBitmap, number>();
  let bytes = 0;
  for (const { bounds, color, bitmap } of patches) {
    if (bounds[2] <= 0 || bounds[3] <= 0 || bounds[0] >= screen.width || bounds[1] >= screen.height) continue;
    if (bitmap && !starts.has(bitmap)) {
      starts.set(bitmap, bytes);
      bytes += bitmap.coverage.length;
    }
    shapes.set(bounds, at + POINTS);
    shapes.set(color, at + COLOR);
    integers[at + FIRST_BYTE] = (bitmap && starts.get(bitmap)) ?? -1;
    at += SHAPE_WORDS;
  }
  const coverage = new Uint8Array(alignUp(bytes || 1, 4));
  for (const [bitmap, start] of starts) coverage.set(bitmap.coverage, start);
  return {
    pipeline: pipelines.draw,
    shapes: new Uint32Array(shapes.buffer, 0, at),
    coverage: new Uint32Array(coverage.buffer),
  };
}

/** Takes the shapes as they are now, and returns what declares the view with them over it, if any shows. */
export function prepareOverlay(loop: FrameLoop, overlay: Overlay | undefined, screen: ScreenSpace) {
  if (overlay === undefined) return undefined;
  checkOwner('overlay', overlay, loop);
  if (overlay.isDisposed) throw new FrameplanError('STALE_HANDLE', 'the overlay has been disposed of');
  const params = pack(overlay, screen);
  if (params.shapes.length === 0) return undefined;

  // The shapes get a layer of their own, since a picture's colours are not multiplied by its alpha, as blending needs.
  return (context: RenderContext, addView: (result: FrameTexture) => GBuffer, picture: FrameTexture): void => {
    const { frame, width, height } = context;
    const shape = { format: FORMAT, width, height } as const;
    const under = frame.createTexture({ ...shape, name: 'under the overlay', usage: ['storage', 'sampled'] });
    const layer = frame.createTexture({ ...shape, name: 'overlay', usage: ['target', 'sampled'] });
    const { gBufferDepth } = addView(under);
    const drawn = { gBufferDepth, layer: use.clearedColor(layer) };
    frame.addPass({ name: 'overlay', module: import.meta.url, params, uses: drawn });
    const uses = { under: use.read(under), layer: use.read(layer), picture: use.write(picture) };
    const pipeline = overlay.pipelines.merge;
    frame.addPass(computePass({ name: pipeline.name, pipeline, threads: [width, height], uses, keep: true }));
  };
}

export default function recordOverlay({ commands, resources, params, upload }: PassContext<Drawing>): void {
  const view = resources.layer as TextureView;
  commands.beginRendering({ colors: [{ view, clear: [0, 0, 0, 0] }] });
  commands.setPipeline(params.pipeline);
  commands.bind({ ...resources, shapes: upload(params.shapes), coverage: upload(params.coverage) });
  commands.setConstants({ pictureSize: [view.texture.width, view.texture.height] });
  commands.draw((params.shapes.length / SHAPE_WORDS) * 6);
  commands.endRendering();
}
