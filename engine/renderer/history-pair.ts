import type { ImportedTexture } from '../frame/plan/declarations.js';
import type { Format } from '../gpu/protocol.js';
import type { FrameInputs } from './frame-shape.js';
import { COMPUTED, type RenderContext } from './render-context.js';

/** Two textures of the view's history that take turns: this frame's, and the previous one's, which is blank after a cut. */
export function importHistoryPair(
  { plan, viewOf, width, height }: RenderContext,
  name: string,
  format: Format,
  spacing = 1,
): ImportedTexture[] {
  const extent = { width: Math.ceil(width / spacing), height: Math.ceil(height / spacing) };
  const descs = [0, 1].map((turn) => ({
    name: `${name} ${turn}`,
    format,
    ...extent,
    usage: COMPUTED,
    graphicsQueueOnly: true,
  }));
  const keptAt = (inputs: FrameInputs, framesAgo: number) => {
    const { history, values } = viewOf(inputs);
    return values.age < framesAgo ? inputs.blank : history.kept.texture(descs[(values.age - framesAgo) % 2]);
  };
  return descs.map((desc, framesAgo) => plan.importTexture(desc, (inputs) => keptAt(inputs, framesAgo)));
}
