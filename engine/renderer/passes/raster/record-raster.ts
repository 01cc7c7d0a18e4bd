// The rasterizers' passes, on a worker.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { BufferRange, TextureView } from '../../../gpu/resources.js';
import { rangeOf } from '../../../gpu/resources.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { BatchRecorder, type RasterParams } from './batch-recorder.js';
import { depthLayoutOf } from './raster-target.js';

type Context = PassContext<RasterParams & { step: RasterStep }, ViewValues>;

/** The layer after the target's last is the spare viewport's. */
const layerOf = ({ resources, params }: Context, layer: number): TextureView =>
  layer < params.target.layers
    ? { ...(resources.depth as TextureView), layer, layerCount: 1 }
    : (resources.spare as TextureView);

/** The layers that have a viewport. One that has none is not sampled. */
const layersOf = ({ viewports }: BatchRecorder) => new Set(viewports.map(({ layer }) => layer));

const steps = {
  compute({ params }: Context, recorder: BatchRecorder): void {
    for (const index of recorder.ownBatches()) recorder.dispatch(index, params.phase);
  },

  copy(context: Context, recorder: BatchRecorder): void {
    const { commands, resources, params } = context;
    const { pitch, layerWords, spareWords } = depthLayoutOf(params.target);
    for (const layer of recorder.table.usesCompute ? layersOf(recorder) : []) {
      const words = layer < params.target.layers ? layerWords : spareWords;
      const source = rangeOf((resources.rasterDepth as BufferRange).buffer, layer * layerWords * 4, words * 4);
      commands.copyToTexture(source, pitch * 4, layerOf(context, layer));
    }
  },

  hardware(context: Context, recorder: BatchRecorder): void {
    const { commands, params, chunk } = context;
    const { phase } = params;
    const clear = recorder.table.usesCompute || phase > 0 || chunk > 0 ? undefined : 0;
    const own = recorder.ownBatches();
    for (const layer of layersOf(recorder)) {
      const drawn = own.filter((index) => recorder.viewports[recorder.table.batches[index].viewport].layer === layer);
      if (drawn.length === 0 && clear === undefined) continue;
      commands.beginRendering({ depth: { view: layerOf(context, layer), clear } });
      for (const index of drawn) recorder.drawLeftovers(index, phase);
      commands.endRendering();
    }
  },

  computeIds({ params }: Context, recorder: BatchRecorder): void {
    for (const [index, batch] of recorder.table.batches.entries())
      if (recorder.isForCompute(batch)) recorder.dispatch(index, params.phase);
  },

  /** `phase` is the last that there was. */
  hardwareIds(context: Context, recorder: BatchRecorder): void {
    context.commands.beginRendering({ depth: { view: layerOf(context, 0), readOnly: true } });
    for (const index of recorder.table.batches.keys())
      for (let phase = 0; phase <= context.params.phase; phase++) recorder.drawLeftovers(index, phase);
    context.commands.endRendering();
  },
};

export type RasterStep = keyof typeof steps;

export default function recordRaster(context: Context): void {
  steps[context.params.step](context, new BatchRecorder(context));
}
