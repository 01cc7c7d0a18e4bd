import { FrameplanError } from '../common/errors.js';
import type { Handle } from './addon.js';
import { type CommandEncoder, packBarrier } from './command-encoder.js';
import type { Pipeline } from './pipelines.js';
import { enumerations, type ResourceState } from './protocol.js';
import { type GpuBuffer, type GpuTexture, rangeOf, subresourcesOf, viewOf } from './resources.js';

/** Closed, and valid until its allocator is reset. */
export type CommandList = Handle<'list'>;

/** Records into one list, which inherits no state. */
export interface Commands {
  /** A texture starts `undefined`, and a transition from there discards its contents. */
  transition(texture: GpuTexture, before: ResourceState | 'undefined', after: ResourceState): void;
  /** The targets are in the state `renderTarget`. One with no `clear` keeps its contents. */
  beginRendering(targets: {
    colors: readonly { texture: GpuTexture; clear?: readonly [number, number, number, number] }[];
  }): void;
  endRendering(): void;
  setPipeline(pipeline: Pipeline): void;
  setVertexBuffer(stream: number, buffer: GpuBuffer): void;
  draw(vertexCount: number, instanceCount?: number): void;
  /** Copies the first mip and layer, from the state `copySource`. `rowPitch` is in bytes, and a multiple of 256. */
  copyFromTexture(texture: GpuTexture, buffer: GpuBuffer, rowPitch: number): void;
}

function checkState(state: ResourceState): ResourceState {
  if (enumerations.ResourceState.includes(state)) return state;
  throw new FrameplanError('BAD_ARGUMENT', `a state is one of ${enumerations.ResourceState.join(', ')}, not ${state}`);
}

export function commandsOf(encoder: CommandEncoder): Commands {
  const firstOf = (texture: GpuTexture) => viewOf(texture, { mip: 0, layer: 0 });
  return {
    transition(texture, before, after) {
      const words: number[] = [];
      const discard = before === 'undefined';
      const states = { before: discard ? 'common' : checkState(before), after: checkState(after), discard };
      packBarrier(words, texture, { ...subresourcesOf(texture, {}), ...states });
      encoder.barriers(words);
    },
    beginRendering: ({ colors }) =>
      encoder.beginRendering({ colors: colors.map(({ texture, clear }) => ({ view: firstOf(texture), clear })) }),
    endRendering: () => encoder.endRendering(),
    setPipeline: (pipeline) => encoder.setPipeline(pipeline),
    setVertexBuffer: (stream, buffer) => encoder.setVertexBuffer(stream, rangeOf(buffer)),
    draw: (vertexCount, instanceCount) => encoder.draw(vertexCount, instanceCount),
    copyFromTexture: (texture, buffer, rowPitch) =>
      encoder.copyFromTexture(firstOf(texture), rangeOf(buffer), rowPitch),
  };
}
