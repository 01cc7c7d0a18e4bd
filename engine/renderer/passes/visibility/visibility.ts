// Finds the triangle that each pixel shows. Occlusion culling has two phases, as in Haar and Aaltonen, "GPU-Driven
// Rendering Pipelines", 2015: what was seen in the previous frame is drawn first, and the rest is tested against that
// depth. The previous frame only decides the phase, so the picture never depends on it.

import { computePass } from '../../../frame/plan/compute-pass.js';
import type { FrameTexture, ImportedBuffer, TaskId } from '../../../frame/plan/declarations.js';
import { use } from '../../../frame/plan/declarations.js';
import { CELL_ROWS } from '../../../scene/storage/columns.js';
import type { FrameInputs } from '../../frame-shape.js';
import type { Compile, RenderContext } from '../../render-context.js';
import { beside, COMPUTED, DRAWN } from '../../render-context.js';
import { addTally } from '../../tally.js';
import { addCulling } from '../draws/culling.js';
import type { MeshPass } from '../draws/mesh-pass.js';
import { Phase } from '../raster/batch-recorder.js';
import { TABLE_DRAW_WORDS } from '../raster/draw-table.js';
import { DEPTH_FORMAT, depthLayoutOf } from '../raster/raster-target.js';
import { defineComputeRaster, defineHardwareRaster, loadRasterReset, Rasterizer } from '../raster/rasterizer.js';
import type { EarlyParams } from './record-early.js';

const [RECORD_EARLY, RECORD_LATE] = ['early', 'late'].map((name) => beside(import.meta.url, `record-${name}.js`));
/** The side of the pyramid's coarsest cell, in pixels. See pyramid-layout.glsl. */
const PYRAMID_BLOCK = 64;

export const visibilityPasses = {
  lateRaster: defineComputeRaster('late raster', 'OCCLUSION'),
  computeIds: defineComputeRaster('ids raster', 'IDS'),
  depth: defineHardwareRaster('depth', {}),
  ids: defineHardwareRaster('ids', { depthCompare: 'equal', depthWrite: false }, 'IDS'),
};

export interface Visibility {
  /** After this task, the view's draw table can be read. */
  tableReady: TaskId;
  depth: FrameTexture;
  ids: FrameTexture;
  draws: ImportedBuffer;
  /** A bit for each object, to set for those that reach a pixel. */
  seenObjects: ImportedBuffer;
}

export interface VisibilityOptions {
  pipelineKeys: 'anyKey' | 'opaqueKey';
  materials: MeshPass;
  /** The lists of g-buffer/tiles.glsl, which are emptied here. */
  tiles: ImportedBuffer;
  tileArguments: ImportedBuffer;
}

/** A power of two, so that a growing scene seldom needs another buffer. */
function tableBytesOf({ views }: FrameInputs): number {
  let words = 0;
  for (const { values } of views) {
    const { partitions, drawsEach, instancesEach } = values.lists.camera;
    words = Math.max(words, partitions * (drawsEach * TABLE_DRAW_WORDS + instancesEach));
  }
  return 2 ** Math.ceil(Math.log2(words * 4 + 256));
}

export async function loadVisibility(compile: Compile) {
  const load = (name: string, file: string) => compile({ name, compute: beside(import.meta.url, `${file}.comp.glsl`) });
  const [reset, early, clearIds, buildPyramid, late] = await Promise.all([
    loadRasterReset(compile),
    load('early instances', 'early'),
    load('clear ids', 'clear-ids'),
    load('depth pyramid', 'pyramid'),
    load('late instances', 'late'),
  ]);

  function addPyramid({ plan, width, height }: RenderContext, rasterizer: Rasterizer, depth: FrameTexture) {
    const [columns, rows] = [width, height].map((pixels) => Math.ceil(pixels / PYRAMID_BLOCK));
    const extent = { width: columns * 16, height: rows * 20 };
    const pyramid = plan.createTexture({ name: 'depth pyramid', format: 'r32float', ...extent, usage: COMPUTED });
    const { target, rasterDepth } = rasterizer;
    plan.addPass(
      computePass({
        name: buildPyramid.name,
        pipeline: buildPyramid,
        threads: [columns * 16, rows * 16],
        constants: { pitch: target.fitsBuffer ? depthLayoutOf(target).pitch : 0 },
        uses: { depth: use.read(depth), rasterDepth, pyramid: use.write(pyramid) },
      }),
    );
    return use.read(pyramid);
  }

  return (context: RenderContext, { pipelineKeys, materials, tiles, tileArguments }: VisibilityOptions): Visibility => {
    const { plan, frame, viewOf, values, width, height, meshUses, sample, sharedTasks, largestBinding } = context;
    // For a few objects the late phase costs more than it saves, and a still would pay that for every sample.
    const cullsOccluded = context.cullsOccluded && (frame.samples === 1 || frame.partitions > 1);
    const depth = plan.createTexture({ name: 'gBufferDepth', format: DEPTH_FORMAT, width, height, usage: DRAWN });
    const ids = plan.createTexture({ name: 'ids', format: 'r32uint', width, height, usage: COMPUTED });
    const draws = plan.scratchBuffer('draw table', (inputs) => Math.min(tableBytesOf(inputs), largestBinding));
    const drawn = { buffer: plan.scratchBuffer('drawn', 256), offset: 0, size: 8 };
    const seenObjects = plan.importBuffer('seen objects', (inputs) => {
      const size = (inputs.scene.tick.source.world.cellCount * CELL_ROWS) / 8;
      return viewOf(inputs).history.kept.buffer('seen objects', size);
    });

    const hardware = visibilityPasses.depth;
    const extent = { width, height, layers: 1, cellSize: 0, slotSize: 0 };
    const rasterizer = new Rasterizer(context, { name: 'depth', table: 'camera', depth, hardware, ...extent });
    const culled = addCulling(context, 'cull camera', { list: 'camera', pipelineKeys });
    const counted = { draws: use.modify(draws), drawn: use.modify(drawn) };
    if (sharedTasks.table) rasterizer.reuseTable(sharedTasks.table.built, { reset, materials });
    else sharedTasks.table = rasterizer.addTable([culled], { reset, materials });
    const { built: tableReady, uploaded } = sharedTasks.table;
    // With one phase, the table on the device stays as the first sample left it.
    if (sample === 0 || cullsOccluded)
      plan.addPass({
        name: early.name,
        queue: context.asyncQueue,
        module: RECORD_EARLY,
        params: { early, cullsOccluded } satisfies EarlyParams,
        values,
        after: [uploaded],
        uses: { ...counted, seenObjects: use.read(seenObjects) },
      });
    rasterizer.readTableFrom(use.read(draws));
    rasterizer.addDepth();

    if (cullsOccluded) {
      const pyramid = addPyramid(context, rasterizer, depth);
      const { view, objects } = meshUses;
      const uses = {
        ...counted,
        view,
        objects,
        materials: meshUses.materials,
        pyramid,
        seenObjects: use.modify(seenObjects),
      };
      plan.addPass({ name: late.name, module: RECORD_LATE, params: late, values, after: [tableReady], uses });
      rasterizer.addDepth(Phase.late, visibilityPasses.lateRaster, { pyramid });
    }
    const emptied = { ids: use.write(ids), tiles: use.write(tiles), tileArguments: use.write(tileArguments) };
    plan.addPass(computePass({ name: clearIds.name, pipeline: clearIds, threads: [width, height], uses: emptied }));
    rasterizer.addIds(cullsOccluded ? Phase.late : Phase.early, ids, visibilityPasses.computeIds, visibilityPasses.ids);
    if (sample === 0) addTally(context, 'drawn', drawn);
    return { tableReady, depth, ids, draws, seenObjects };
  };
}
