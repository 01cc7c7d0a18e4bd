// Draws the tiles of the spot lights' atlas, one for each partition of the list.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { listOf } from '../../views/view-lists.js';
import { beginDrawing } from '../draws/draw-pass.js';
import type { MeshPass } from '../draws/mesh-pass.js';
import { MeshRecorder } from '../draws/mesh-recorder.js';

export interface AtlasParams {
  meshPass: MeshPass;
  columns: number;
  /** Of a tile, in texels. */
  size: number;
}

export default function recordAtlas(context: PassContext<AtlasParams, ViewValues>): void {
  const { commands, params, chunk, chunks } = context;
  const { meshPass, columns, size } = params;
  const { lists } = context.values;
  const [list, source] = [listOf(lists, 'spots'), lists.source];
  beginDrawing(context, [], 'atlas');
  const recorder = new MeshRecorder(context, meshPass, source);
  for (let lightIndex = chunk; lightIndex < list.partitions; lightIndex += chunks) {
    // This also skips the partitions for which this frame's atlas has no tile.
    if (list.counts[lightIndex * 2] === 0) continue;
    commands.setViewport((lightIndex % columns) * size, Math.floor(lightIndex / columns) * size, size, size);
    recorder.setConstants({ lightIndex });
    recorder.drawPartitions(list, lightIndex, lightIndex + 1);
  }
  commands.endRendering();
}
