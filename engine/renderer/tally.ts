// Reads back what a view's shaders counted. The submit thread sums it for the report.

import type { FrameBufferRange, PassContext } from '../frame/plan/declarations.js';
import { use } from '../frame/plan/declarations.js';
import type { Tally } from '../frame/plan/plan-outline.js';
import type { BufferRange } from '../gpu/resources.js';
import type { FrameInputs } from './frame-shape.js';
import type { RenderContext } from './render-context.js';

export function addTally({ plan, viewOf }: RenderContext, kind: Tally['kind'], counted: FrameBufferRange): void {
  const { size } = counted;
  const name = `${kind} tally`;
  const acquire = (inputs: FrameInputs) => viewOf(inputs).scratch.buffer(`${name} ${inputs.slot}`, size, 'readback');
  const buffer = plan.importBuffer(name, acquire, 'readback');
  const uses = { source: use.copySource(counted), destination: use.copyDest({ buffer, offset: 0, size }) };
  plan.addPass({ name, module: import.meta.url, uses });
  plan.addTally(kind, buffer, size);
}

export default function recordCopy({ commands, resources }: PassContext<undefined>): void {
  commands.copyBuffer(resources.source as BufferRange, resources.destination as BufferRange);
}
