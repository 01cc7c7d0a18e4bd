// Brings back the bits that the lighting set, by fence, for the frame's report.

import type { FrameBufferRange, PassContext } from '../../../frame/plan/declarations.js';
import { use } from '../../../frame/plan/declarations.js';
import type { BufferRange } from '../../../gpu/resources.js';
import { readBuffer } from '../../../gpu/resources.js';
import type { FrameInputs, ViewInputs } from '../../frame-shape.js';
import { BLOCK_LIGHTS } from '../../jobs/view-blocks.js';
import type { RenderContext } from '../../render-context.js';

/** The app thread's scratch. */
let words = new Int32Array(0);

const wordsFor = ({ values }: ViewInputs) => (values.lightBlocks * BLOCK_LIGHTS) / 32;

export function addLightCount({ plan, frame, viewOf }: RenderContext, lightsSeen: FrameBufferRange): void {
  if (!frame.hasLights) return;
  const { size } = lightsSeen;
  const acquire = (inputs: FrameInputs) => {
    const view = viewOf(inputs);
    view.lightsSeen = view.scratch.buffer(`lights seen ${inputs.slot}`, size, 'readback');
    return view.lightsSeen;
  };
  const buffer = plan.importBuffer('light count', acquire, 'readback');
  const uses = { source: use.copySource(lightsSeen), destination: use.copyDest({ buffer, offset: 0, size }) };
  plan.addPass({ name: 'light count', module: import.meta.url, uses });
}

/** When the frame has completed. */
export function countLightsSeen(view: ViewInputs): number {
  if (!view.lightsSeen) return 0;
  if (words.length !== wordsFor(view)) words = new Int32Array(wordsFor(view));
  readBuffer(view.lightsSeen, 0, words);
  let count = 0;
  for (let at = 0; at < words.length; at++) for (let bits = words[at]; bits !== 0; bits &= bits - 1) count++;
  return count;
}

export default function recordCopy({ commands, resources }: PassContext<undefined>): void {
  commands.copyBuffer(resources.source as BufferRange, resources.destination as BufferRange);
}
