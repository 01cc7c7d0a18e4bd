// Draws the translucent casters into every viewport that they reach.

import { mat4d } from 'wgpu-matrix';
import type { PassContext } from '../../../frame/plan/declarations.js';
import type { TextureView } from '../../../gpu/resources.js';
import type { ViewValues } from '../../jobs/view-values.js';
import type { MeshPass } from '../draws/mesh-pass.js';
import { MeshRecorder } from '../draws/mesh-recorder.js';
import type { ShadowView } from '../shadow/shadow-views.js';
import { type TintedTable, tintDrawsOf } from './tint-draws.js';

export interface TintParams {
  step: 'depths' | 'colors';
  /** For each map that the view has. */
  meshPasses: Partial<Record<TintedTable, MeshPass>>;
  /**
   * In the atlas. The cascades are side by side, and the lamps' atlas is below them. Also in tints.glsl.
   * A ground has an atlas of its own, as if of lamps alone.
   */
  cascadeSize: number;
  lampsSize: number;
}

type Context = PassContext<TintParams, ViewValues>;

/** Sets the viewport, and returns the rest of constants.glsl. */
function enterView({ commands, params }: Context, table: TintedTable, { matrix, x, y, size, layer }: ShadowView) {
  const { cascadeSize, lampsSize } = params;
  const mapPlace = table === 'sun' ? [layer * cascadeSize, 0, cascadeSize, layer] : [0, cascadeSize, lampsSize, 0];
  const side = table === 'sun' ? cascadeSize : size / 2;
  commands.setViewport(mapPlace[0] + x / 2, mapPlace[1] + y / 2, side, side);
  return { projection: [...matrix], lightPlace: [...mat4d.inverse(matrix).subarray(8, 12)], mapPlace };
}

function drawTable(context: Context, table: TintedTable, meshPass: MeshPass): void {
  const { commands, resources, values } = context;
  const { instances, views } = tintDrawsOf(table, values);
  if (views.length === 0) return;
  const bound = { commands, resources: { ...resources, opaqueMap: resources[table] } };
  const recorder = new MeshRecorder(bound, meshPass, values.lists.source, context.upload(instances));
  for (const { view, draws } of views) {
    recorder.setConstants(enterView(context, table, view));
    for (const draw of draws) recorder.draw(...draw);
  }
}

export default function recordTints(context: Context): void {
  const { commands, resources, params } = context;
  const view = resources.atlas as TextureView;
  commands.beginRendering(
    params.step === 'depths' ? { depth: { view, clear: 0 } } : { colors: [{ view, clear: [0, 0, 0, 0] }] },
  );
  for (const [table, meshPass] of Object.entries(params.meshPasses)) drawTable(context, table as TintedTable, meshPass);
  commands.endRendering();
}
