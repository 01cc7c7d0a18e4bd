// Ambient occlusion and bounced light are blurred over several pixels, so the jitter of a still's sample makes little
// difference to them. One sample in a few traces them, and those after it upsample that result by their own G-buffer.

import { type ResourceUse, use } from '../../frame/plan/declarations.js';
import type { FrameInputs } from '../frame-shape.js';
import { isTracing } from '../jobs/jitter.js';
import { addImageDispatch, addImagePass, type ImagePass, type RenderContext, resultDescOf } from '../render-context.js';

const chunksOf =
  ({ viewOf }: RenderContext) =>
  (inputs: FrameInputs) =>
    isTracing(viewOf(inputs).values) ? 1 : 0;

/** Declares a step towards a trace. Only other such steps and the trace may read its result. */
export const addTraceStep = (context: RenderContext, pass: ImagePass): ResourceUse =>
  use.read(addImagePass(context, context.shape.sharesTraces ? { ...pass, chunksIn: chunksOf(context) } : pass));

/** Declares the last step. The samples that share its result may be in later frames, so the view's history has it. */
export function addTrace(context: RenderContext, pass: ImagePass): ResourceUse {
  if (!context.shape.sharesTraces) return addTraceStep(context, pass);
  const { plan, viewOf } = context;
  const desc = { ...resultDescOf(context, pass), graphicsQueueOnly: true };
  const result = plan.importTexture(desc, (inputs) => viewOf(inputs).history.kept.texture(desc));
  addImageDispatch(context, { ...pass, chunksIn: chunksOf(context) }, use.write(result), desc);
  return use.read(result);
}
