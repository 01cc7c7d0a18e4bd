import { FrameplanError } from '../../../common/errors.js';
import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import type { PlanBuilder } from '../../../frame/app/plan-builder.js';
import { DISPATCH_MODULE } from '../../../frame/plan/compute-pass.js';
import type { ResourceUse } from '../../../frame/plan/declarations.js';
import { type FrameTexture, type PassContext, use } from '../../../frame/plan/declarations.js';
import type { TextureView } from '../../../gpu/resources.js';
import type { FrameInputs } from '../../frame-shape.js';
import { beside, type Compile, DRAWN, PICTURE_FORMAT, pictureDesc } from '../../render-context.js';
import { Overlay, type OverlayOptions } from './overlay.js';
import type { OverlayDrawing, PackedShapes } from './overlay-drawing.js';
import { SHAPE_WORDS } from './overlay-drawing.js';
import { Typesetter } from './typesetter.js';

export async function loadOverlay(loop: FrameLoop, compile: Compile, { fonts = [] }: OverlayOptions): Promise<Overlay> {
  if (!Array.isArray(fonts)) throw new FrameplanError('BAD_ARGUMENT', `fonts must be an array of files, not ${fonts}`);
  const typesetter = await Typesetter.load(fonts);
  const draw = await compile({
    name: 'overlay',
    vertex: beside(import.meta.url, 'overlay.vert.glsl'),
    fragment: beside(import.meta.url, 'overlay.frag.glsl'),
    colorFormats: [PICTURE_FORMAT],
    blend: 'premultiplied',
    cull: 'none',
  });
  const merge = await compile({ name: 'overlay merge', compute: beside(import.meta.url, 'merge.comp.glsl') });
  return new Overlay(loop, { draw, merge }, typesetter);
}

/** Declares `addUnder`, which gives the depth that lines are tested against, and then the overlay over its result. */
export function addOverlay(
  plan: PlanBuilder<FrameInputs>,
  shownTargets: readonly ResourceUse[],
  drawingOf: (inputs: FrameInputs) => OverlayDrawing | undefined,
  addUnder: (result: FrameTexture) => ResourceUse,
  picture: FrameTexture,
): void {
  const { width, height } = picture;
  const under = plan.createTexture(pictureDesc(width, height, 'under the overlay'));
  const gBufferDepth = addUnder(under);
  // The shapes are blended in a separate layer, since blending needs premultiplied alpha and the picture's is straight.
  const layer = plan.createTexture({ name: 'overlay', format: PICTURE_FORMAT, width, height, usage: DRAWN });
  plan.addPass({
    name: 'overlay',
    module: import.meta.url,
    params: plan.addValue((inputs) => drawingOf(inputs)?.shapes),
    uses: { gBufferDepth, layer: use.clearedColor(layer) },
    alsoUses: shownTargets,
    bindless: 'all',
  });
  plan.addPass({
    name: 'overlay merge',
    module: DISPATCH_MODULE,
    params: plan.addValue((inputs) => ({ pipeline: drawingOf(inputs)?.mergePipeline, threads: [width, height] })),
    uses: { under: use.read(under), layer: use.read(layer), picture: use.write(picture) },
    keep: true,
  });
}

export default function recordOverlay({ commands, resources, params, upload }: PassContext<PackedShapes>): void {
  const view = resources.layer as TextureView;
  commands.beginRendering({ colors: [{ view, clear: [0, 0, 0, 0] }] });
  commands.setPipeline(params.pipeline);
  commands.bind({ ...resources, shapes: upload(params.shapes), coverage: upload(params.coverage) });
  commands.setConstants({ pictureSize: [view.texture.width, view.texture.height] });
  commands.draw((params.shapes.length / SHAPE_WORDS) * 6);
  commands.endRendering();
}
