// Runs on the workers, once for each chunk. The GPU runs the chunks' lists in order.
import type { PassContext, Pipeline, TextureView } from 'frameplan';

export interface MoteParams {
  pipeline: Pipeline;
  count: number;
}

export interface MoteResources {
  color: TextureView;
  depth: TextureView;
}

export default function recordMotes(context: PassContext<MoteParams, MoteResources>): void {
  const { commands, resources, params, chunk, chunks } = context;
  commands.beginRendering({
    colors: [{ view: resources.color }],
    depth: { view: resources.depth, readOnly: true },
  });
  commands.setPipeline(params.pipeline);
  commands.bind(resources);
  const [first, end] = [chunk, chunk + 1].map((part) => Math.floor((params.count * part) / chunks));
  for (let mote = first; mote < end; mote++) {
    commands.setConstants({ turn: mote / params.count });
    commands.draw(3);
  }
  commands.endRendering();
}
