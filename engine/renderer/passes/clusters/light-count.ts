// Reads back the light visibility bits that the lighting pass set. The submit thread counts them for the report.

import type { FrameBufferRange, PassContext } from '../../../frame/plan/declarations.js';
import { use } from '../../../frame/plan/declarations.js';
import type { BufferRange } from '../../../gpu/resources.js';
import type { FrameInputs } from '../../frame-shape.js';
import type { RenderContext } from '../../render-context.js';

export function addLightCount({ plan, frame, viewOf }: RenderContext, lightsSeen: FrameBufferRange): void {
  if (!frame.hasLights) return;
  const { size } = lightsSeen;
  const acquire = (inputs: FrameInputs) =>
    viewOf(inputs).scratch.buffer(`lights seen ${inputs.slot}`, size, 'readback');
  const buffer = plan.importBuffer('light count', acquire, 'readback');
  const uses = { source: use.copySource(lightsSeen), destination: use.copyDest({ buffer, offset: 0, size }) };
  plan.addPass({ name: 'light count', module: import.meta.url, uses });
  plan.addLightMask(buffer, size);
}

export default function recordCopy({ commands, resources }: PassContext<undefined>): void {
  commands.copyBuffer(resources.source as BufferRange, resources.destination as BufferRange);
}
