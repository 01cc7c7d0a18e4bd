import type { CommandEncoder } from '../../gpu/command-encoder.js';
import type { Binding, BufferRange } from '../../gpu/resources.js';

/**
 * What a pass's module is called with, on a worker. Give `graph.addPass` the same two types, and the compiler holds its
 * `params` and `uses` to them.
 *
 * @example
 * import type { PassContext, Pipeline, TextureView } from 'frameplan';
 *
 * export default function record(context: PassContext<{ pipeline: Pipeline }, { target: TextureView }>) {
 *   const { commands, params, resources } = context;
 *   commands.beginRendering({ colors: [{ view: resources.target }] });
 *   commands.setPipeline(params.pipeline);
 *   commands.draw(3);
 *   commands.endRendering();
 * }
 */
export interface PassContext<Params, Resources = Record<string, Binding>> {
  params: Params;
  /** Which of the pass's `chunks` this call records. */
  chunk: number;
  chunks: number;
  /** The chunk's own list. The GPU runs a pass's lists in chunk order, and none inherits state. */
  commands: CommandEncoder;
  /** The pass's `uses`, by name: a `TextureView` for a texture, and a `BufferRange` for a buffer. */
  resources: Readonly<Resources>;

  /**
   * A copy of `data` that this frame's GPU work can read.
   *
   * @example
   * commands.setVertexBuffer(0, context.upload(Float32Array.of(-1, -1, 3, -1, -1, 3)));
   */
  upload(data: NodeJS.TypedArray): BufferRange;
}
