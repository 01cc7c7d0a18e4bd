// Records the passes that make the pictures that glass shows.

import type { PassContext } from '../../../frame/plan/declarations.js';
import { Feature } from '../../../resources/draw-features.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { listOf } from '../../views/view-lists.js';
import { featuresWith } from '../draws/listed-features.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';

export interface GlassParams {
  step: 'blur' | 'peel';
  meshPass: MeshPass;
  width: number;
  height: number;
}

export const showsGlass = ({ lists }: ViewValues): boolean =>
  featuresWith(lists.source, listOf(lists, 'blended'), Feature.transmissive) !== 0;

/** Of resolve.comp.glsl. */
export const backgroundOf = ({ surroundings: { background } }: ViewValues) =>
  typeof background === 'string' ? [1, 1, 1] : background;

export default function recordGlass({ commands, resources, params, values }: PassContext<GlassParams, ViewValues>) {
  if (!showsGlass(values)) return;
  commands.setPipeline(variantOf(values.lists.source, params.meshPass, undefined, 0));
  commands.bind(resources);
  commands.setConstants(params.step === 'blur' ? { highlightDamping: 0 } : { background: backgroundOf(values) });
  commands.dispatchThreads(params.width, params.height);
}
