import { type PassContext, use } from '../../../frame/plan/declarations.js';
import { type BufferRange, rangeOf, readBuffer } from '../../../gpu/resources.js';
import type { KeptResources } from '../../kept-resources.js';
import type { RenderContext } from '../../render-context.js';

function countBits(words: Uint32Array): number {
  let count = 0;
  for (const word of words) for (let bits = word | 0; bits !== 0; bits &= bits - 1) count++;
  return count;
}

/** Brings back the bits that the lighting set, by fence, for the frame's report. */
export function addLightCount({ frame, scene }: RenderContext, lightsSeen: BufferRange, scratch: KeptResources): void {
  if (scene.lightCount === 0) return;
  const { size } = lightsSeen;
  const copy = scratch.buffer({ name: `lights seen ${frame.slot}`, size, memory: 'readback' });
  const uses = { source: use.copySource(lightsSeen), destination: use.copyDest(rangeOf(copy, 0, size)) };
  frame.addPass({ name: 'light count', module: import.meta.url, uses });
  frame.whenCompleted.push((error) => {
    if (error) return;
    const words = new Uint32Array(size / 4);
    readBuffer(copy, 0, words);
    frame.figures.visibleLights = countBits(words);
  });
}

export default function recordCopy({ commands, resources }: PassContext<undefined>): void {
  commands.copyBuffer(resources.source as BufferRange, resources.destination as BufferRange);
}
