// Fills a depth texture with two rasterizers. Compute culls every triangle and draws the small ones into a buffer. That
// is copied to the texture, in place of a clear, and the hardware draws what is left over it. The first compute steps
// touch only buffers, so the compute queue runs them beside the previous frame's effects and the previous map's copy.

import type { FrameTexture, ResourceUse, TaskId } from '../../../frame/plan/declarations.js';
import { use } from '../../../frame/plan/declarations.js';
import type { RasterState } from '../../../gpu/addon.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import { Feature } from '../../../resources/draw-features.js';
import type { Compile, RenderContext, Uses } from '../../render-context.js';
import { beside } from '../../render-context.js';
import { defineMeshPass, type MeshPass } from '../draws/mesh-pass.js';
import { ARGUMENT_BYTES, COUNTERS, Phase } from './batch-recorder.js';
import { DEPTH_FORMAT, depthLayoutOf, type RasterTarget } from './raster-target.js';
import type { RasterStep } from './record-raster.js';
import type { TableParams } from './record-table.js';

const RECORD_RASTER = beside(import.meta.url, 'record-raster.js');
const RECORD_TABLE = beside(import.meta.url, 'record-table.js');
const UPLOAD_INSTANCES = beside(import.meta.url, 'upload-instances.js');
/** The list of leftovers has a place for every second texel, within these bounds. */
const [MIN_LEFTOVERS, MAX_LEFTOVERS] = [2 ** 15, 2 ** 21];
/** Fewer triangles leave most of a GPU idle while threads walk their pixels, and a still waits for that in every sample. */
const FEWEST_IN_STILLS = 2 ** 16;

export const defineComputeRaster = (name: string, ...switches: NonNullable<MeshPass['switches']>): MeshPass =>
  defineMeshPass({
    name,
    shaders: { compute: beside(import.meta.url, 'raster.comp.glsl') },
    features: Feature.posed | Feature.sprite | Feature.displaced,
    shades: 'none',
    switches,
  });

export const defineHardwareRaster = (
  name: string,
  state: Pick<RasterState, 'depthClamp' | 'slopeBias' | 'depthCompare' | 'depthWrite'>,
  ...switches: NonNullable<MeshPass['switches']>
): MeshPass =>
  defineMeshPass({
    name,
    shaders: {
      vertex: beside(import.meta.url, 'leftovers.vert.glsl'),
      fragment: beside(import.meta.url, 'leftovers.frag.glsl'),
      depthFormat: DEPTH_FORMAT,
      ...state,
    },
    shades: 'cutouts',
    switches,
  });

export const computeRaster = defineComputeRaster('raster');

export const loadRasterReset = (compile: Compile): Promise<Pipeline> =>
  compile({ name: 'reset raster', compute: beside(import.meta.url, 'reset.comp.glsl') });

export interface RasterOptions
  extends Pick<RasterTarget, 'table' | 'width' | 'height' | 'layers' | 'cellSize' | 'slotSize'> {
  /** Its passes are named after this. */
  name: string;
  depth: FrameTexture;
  hardware: MeshPass;
  /** How many workers may share the recording of its batches. */
  chunks?: number;
  /** Where a shadow map draws static casters for its cache. */
  spare?: FrameTexture;
}

/** Declares the passes that draw into one depth texture. */
export class Rasterizer {
  readonly target: RasterTarget;
  readonly rasterDepth: ResourceUse;
  /** What the compute rasterizer writes. */
  private readonly written: Uses;
  /** The same lists, for the hardware. */
  private readonly leftovers: Uses;
  /** What every later pass reads the table through, and waits for. */
  private tableUses: Uses = {};
  private after: TaskId[] = [];
  /** Passes are submitted in order, so only the first that reads the uploaded instances waits for them. */
  private firstAfter: TaskId[] | undefined;

  constructor(
    private readonly context: RenderContext,
    private readonly options: RasterOptions,
  ) {
    const { table, width, height, layers, cellSize, slotSize, hardware } = options;
    const { words, spareWords } = depthLayoutOf(options);
    const fitsBuffer = words * 4 <= context.largestBinding;
    const isCached = options.spare !== undefined && (words + spareWords) * 4 <= context.largestBinding;
    const listCapacity = Math.min(Math.max(words / 2, MIN_LEFTOVERS), MAX_LEFTOVERS);
    const { depthClamp = false, slopeBias = 0 } = hardware.shaders as RasterState;
    const testsCasters = isCached && context.cullsOccluded;
    const { isStill, hasAntiAliasing } = context.shape;
    this.target = {
      table,
      width,
      height,
      layers,
      cellSize,
      slotSize,
      fitsBuffer,
      isCached,
      testsCasters,
      listCapacity,
      fewestInCompute: isStill && hasAntiAliasing && !context.isSoftware ? FEWEST_IN_STILLS : 0,
      depthClamp,
      slopeBias,
    };

    // Targets that the compute queue fills ahead of graphics cannot share buffers.
    const owner = context.asyncQueue === 'compute' ? table : 'raster';
    const scratch = (name: string, size: number) => context.plan.scratchBuffer(`${owner} ${name}`, size);
    const leftovers = scratch('leftovers', (COUNTERS + 2 * listCapacity) * 4);
    const drawArguments = scratch('leftover arguments', COUNTERS * ARGUMENT_BYTES);
    const depthBytes = fitsBuffer ? (words + (isCached ? spareWords : 0)) * 4 : 256;
    this.rasterDepth = use.modify(scratch('depth', depthBytes));
    this.written = {
      rasterDepth: this.rasterDepth,
      leftovers: use.modify(leftovers),
      drawArguments: use.modify(drawArguments),
    };
    this.leftovers = { leftovers: use.read(leftovers), drawArguments: use.indirect(drawArguments) };
  }

  /** `module` is record-table.ts, or one that calls it. */
  addTable(
    culled: readonly TaskId[],
    params: Pick<TableParams, 'reset' | 'materials'>,
    { module = RECORD_TABLE, uses = {} }: { module?: string; uses?: Uses } = {},
  ): { built: TaskId; uploaded: TaskId } {
    const { plan, frame, values, asyncQueue } = this.context;
    const { name, hardware } = this.options;
    const built = plan.addPass({
      name: `${name} table`,
      queue: asyncQueue,
      module,
      params: { ...params, hardware, target: this.target } satisfies TableParams,
      values,
      after: culled,
      uses: { ...this.written, ...uses },
    });
    const chunks = Math.min(plan.workers, frame.partitions);
    const job = { module: UPLOAD_INSTANCES, params: this.target, values, chunks, after: [built] };
    const uploaded = plan.addJob({ name: `${name} instances`, phase: 'upload', ...job });
    this.after = [built];
    this.firstAfter = [uploaded];
    return { built, uploaded };
  }

  /** In place of `addTable`, for a later sample of the view whose table the task `built` makes. */
  reuseTable(built: TaskId, params: Pick<TableParams, 'reset' | 'materials'>): void {
    const { plan, values } = this.context;
    const { name, hardware } = this.options;
    this.after = [built];
    plan.addPass({
      name: `${name} table`,
      module: RECORD_TABLE,
      params: { ...params, hardware, target: this.target, isBuilt: true } satisfies TableParams,
      values,
      after: this.after,
      uses: this.written,
    });
  }

  /** Has later passes read the table from a copy that a pass has made in device memory. */
  readTableFrom(draws: ResourceUse): void {
    this.tableUses = { draws };
    this.firstAfter = undefined;
  }

  /** Draws the instances of one phase. `uses` is for a `compute` pass that needs more. */
  addDepth(phase: number = Phase.early, compute = computeRaster, uses: Uses = {}): void {
    const { name, depth, hardware } = this.options;
    const { meshUses } = this.context;
    const spare = this.target.isCached ? this.options.spare : undefined;
    this.add('compute', `${name} raster`, compute, phase, { ...meshUses, ...this.written, ...uses });
    if (this.target.fitsBuffer) {
      const copied = { rasterDepth: use.copySource(this.rasterDepth.resource), depth: use.copyDest(depth) };
      this.add('copy', `${name} copy`, compute, phase, { ...copied, ...(spare && { spare: use.copyDest(spare) }) });
    }
    const target = this.target.fitsBuffer || phase > Phase.early ? use.depth(depth) : use.clearedDepth(depth);
    const targets = { depth: target, ...(spare && { spare: use.depth(spare) }) };
    this.add('hardware', name, hardware, phase, { ...meshUses, ...this.leftovers, ...targets });
  }

  /** Leaves the lowest id at each pixel's final depth, of the instances of every phase up to `phase`. */
  addIds(phase: number, ids: FrameTexture, compute: MeshPass, hardware: MeshPass): void {
    const { depth } = this.options;
    const uses = { ...this.context.meshUses, ids: use.modify(ids) };
    this.add('computeIds', compute.name, compute, phase, { ...uses, finalDepth: use.read(depth) });
    this.add('hardwareIds', hardware.name, hardware, phase, {
      ...uses,
      ...this.leftovers,
      depth: use.depthTest(depth),
    });
  }

  private add(step: RasterStep, name: string, meshPass: MeshPass, phase: number, uses: Uses): void {
    const { plan, frame, values, shownTargets, asyncQueue } = this.context;
    const { target } = this;
    const after = this.firstAfter ?? this.after;
    this.firstAfter = undefined;
    // Materials' textures are sampled only on the graphics queue.
    const samples = meshPass.shades !== 'none' || (step !== 'copy' && frame.displacement === 'textured');
    plan.addPass({
      name,
      queue: step === 'compute' && phase === Phase.early && !samples ? asyncQueue : 'graphics',
      startsBatch: false,
      module: RECORD_RASTER,
      params: { step, target, meshPass, phase },
      values,
      after,
      chunks: step === 'copy' ? 1 : Math.min(this.options.chunks ?? 1, plan.workers),
      uses: { ...this.tableUses, ...uses },
      alsoUses: samples ? shownTargets : [],
      bindless: !samples ? undefined : target.table === 'camera' ? 'all' : 'cutouts',
    });
  }
}
