// The draw that emitters and the rain share.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Constants } from '../../../gpu/command-encoder.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { BufferRange, TextureView } from '../../../gpu/resources.js';
import { beside } from '../../render-context.js';

/** The sizes of a `Quad`, and of a draw's arguments. */
export const [QUAD_BYTES, DRAW_BYTES] = [80, 16];

export const RECORD_QUADS = import.meta.url;

export const quadShaders = {
  vertex: beside(import.meta.url, 'quad.vert.glsl'),
  fragment: beside(import.meta.url, 'quad.frag.glsl'),
};

export default function recordQuads({
  commands,
  resources,
  params,
}: Pick<PassContext<{ pipeline: Pipeline; constants: Constants }>, 'commands' | 'resources' | 'params'>): void {
  commands.beginRendering({
    colors: [{ view: resources.layer as TextureView }],
    depth: resources.depth && { view: resources.depth as TextureView, readOnly: true },
  });
  commands.setPipeline(params.pipeline);
  commands.bind(resources);
  commands.setConstants(params.constants);
  commands.drawIndirect(resources.drawArguments as BufferRange);
  commands.endRendering();
}
