import type { PassContext } from '../../../frame/plan/declarations.js';
import { limits } from '../../../gpu/protocol.js';
import type { BufferRange } from '../../../gpu/resources.js';
import { rangeOf } from '../../../gpu/resources.js';
import { CUTOUT, UNSIDED } from '../../../resources/draw-features.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';
import { PipelineBinder } from '../draws/pipeline-binder.js';
import type { Batch, DrawTable } from './draw-table.js';
import { MAX_BATCHES, readTable } from './draw-table.js';
import type { RasterTarget, Viewport } from './raster-target.js';
import { depthLayoutOf, testedCastersOf, viewportsOf } from './raster-target.js';

/** Of raster.comp.glsl. */
const PRIMITIVES_PER_GROUP = 64 * 4;
export const ARGUMENT_BYTES = 16;
/** `leftovers` starts with a counter for each phase of each batch. */
export const COUNTERS = 2 * MAX_BATCHES;

/** Of occlusion culling. Without it, all is early. */
export const Phase = { early: 0, late: 1 } as const;

export interface RasterParams {
  target: RasterTarget;
  meshPass: MeshPass;
  phase: number;
}

/** Records a table's batches for either rasterizer. */
export class BatchRecorder {
  readonly table: DrawTable;
  readonly viewports: readonly Viewport[];
  private readonly binder: PipelineBinder;
  private readonly layout: ReturnType<typeof depthLayoutOf>;
  private viewport = -1;

  constructor(private readonly context: PassContext<RasterParams, ViewValues>) {
    const { commands, resources, params, values } = context;
    this.table = readTable(values.lists.tables[params.target.table]);
    this.viewports = viewportsOf(params.target, values);
    this.layout = depthLayoutOf(params.target);
    // A shadow map's table is read too seldom to be worth a copy in device memory.
    this.binder = new PipelineBinder(commands, { draws: this.table.uploaded, ...resources });
  }

  /** Cut-outs need a fragment shader's alpha test. */
  isForCompute({ features }: Batch): boolean {
    return this.table.usesCompute && !(features & (CUTOUT | UNSIDED));
  }

  /** The indices of the batches that this chunk records. Those of one pipeline come together, whatever their viewports. */
  ownBatches(): number[] {
    const { chunk, chunks } = this.context;
    const { batches } = this.table;
    const [first, end] = [chunk, chunk + 1].map((each) => Math.ceil((batches.length * each) / chunks));
    const own = Array.from({ length: end - first }, (_, at) => first + at);
    if (this.viewports.length === 1) return own;
    return own.sort(
      (a, b) => batches[a].pipelineKey - batches[b].pipelineKey || batches[a].features - batches[b].features,
    );
  }

  dispatch(index: number, phase: number): void {
    const { commands } = this.context;
    const { firstId, endId } = this.begin(index, phase);
    const groups = Math.ceil((endId - firstId) / PRIMITIVES_PER_GROUP);
    for (let firstGroup = 0; firstGroup < groups; firstGroup += limits.dispatchGroups) {
      commands.setConstants({ firstGroup });
      commands.dispatch(Math.min(groups - firstGroup, limits.dispatchGroups));
    }
  }

  drawLeftovers(index: number, phase: number): void {
    const { commands, resources } = this.context;
    const { x, y, width, height } = this.viewports[this.begin(index, phase).viewport];
    const { buffer } = resources.drawArguments as BufferRange;
    commands.setViewport(x, y, width, height);
    commands.drawIndirect(rangeOf(buffer, (index * 2 + phase) * ARGUMENT_BYTES, ARGUMENT_BYTES));
  }

  /** Sets the batch's pipeline, and constants.glsl. */
  private begin(index: number, phase: number): Batch {
    const { commands, params, values } = this.context;
    const { target, meshPass } = params;
    const { source } = values.lists;
    const batch = this.table.batches[index];
    this.binder.use(variantOf(source, meshPass, source.pipelineKeys[batch.pipelineKey].surface, batch.features));
    const { matrix: projection, x, y, width, height, layer } = this.viewports[batch.viewport];
    if (batch.viewport !== this.viewport) {
      this.viewport = batch.viewport;
      const { slopeBias, depthClamp } = target;
      // The spare viewport starts empty, so nothing hides its casters.
      const testedCasters = layer < target.layers ? testedCastersOf(target, values, this.table) : 0;
      commands.setConstants({
        projection,
        size: [width, height],
        slopeBias,
        clampsDepth: Number(depthClamp),
        testedCasters,
      });
    }
    const { pitch, layerWords } = this.layout;
    commands.setConstants({
      list: [index * 2 + phase, COUNTERS + phase * target.listCapacity + batch.listStart, batch.listCapacity],
      phase,
      idRange: [batch.firstId, batch.endId],
      drawRange: [batch.firstDraw, batch.endDraw],
      depthPlace: [layer * layerWords + y * pitch + x, this.isForCompute(batch) ? pitch : 0],
    });
    return batch;
  }
}
