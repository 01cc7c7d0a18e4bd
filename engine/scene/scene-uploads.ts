import type { FrameBuilder } from '../frame/app/frame-builder.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import { type ResourceUse, type TaskId, use } from '../frame/plan/declarations.js';
import type { GpuBuffer } from '../gpu/resources.js';
import { MATERIAL_WORDS, type Materials } from '../resources/materials/materials.js';
import { POSE_ROW_WORDS, type PoseTable } from '../resources/meshes/poses.js';
import type { GroupRows, GroupView } from './group-rows.js';
import { type LightParams, lightsOf } from './jobs/light-job.js';
import { blocksIn, type ItemsOf } from './jobs/spans.js';
import { CELL_BYTES, partsOf, type TransformParams } from './jobs/transform-job.js';
import type { SceneUploadParams, TableUpload } from './jobs/upload-job.js';
import { type ChosenLights, createShadowedLights, LIGHT_HEADER_WORDS } from './jobs/visible-lights.js';
import type { SceneCore } from './scene-core.js';
import { type BufferCopy, BufferRotation } from './storage/buffer-rotation.js';
import { cellsFor } from './storage/columns.js';
import { LIGHT_WORDS } from './storage/world.js';

const TRANSFORM_JOB = new URL('jobs/transform-job.js', import.meta.url).href;
const LIGHT_JOB = new URL('jobs/light-job.js', import.meta.url).href;
const UPLOAD_JOB = new URL('jobs/upload-job.js', import.meta.url).href;

/** Every chunk costs a list, so only a large scene has more of them than workers, to even out their ends. */
const [FEWEST_CELLS_A_CHUNK, MOST_CELLS_A_CHUNK] = [8, 128];

/** The frame's copy of the objects, and the tasks after which the world's objects and its lights are up to date. */
interface Transformed {
  objects: GpuBuffer;
  afterObjects: readonly TaskId[];
  afterLights: readonly TaskId[];
}

function chunksFor(groups: readonly GroupView[], itemsOf: ItemsOf, workers: number): number {
  const cells = groups.reduce((sum, group) => sum + cellsFor(group.count) * itemsOf(group), 0);
  const rounds = Math.min(Math.ceil(cells / MOST_CELLS_A_CHUNK / workers), 4);
  return Math.max(Math.min(blocksIn(groups, itemsOf), Math.ceil(cells / FEWEST_CELLS_A_CHUNK), workers * rounds), 1);
}

/** Returns the tasks after which the lights are up to date. */
function addLightJob(
  frame: FrameBuilder,
  changed: readonly GroupView[],
  { world, version, origin, originVersion }: Omit<LightParams, 'groups'>,
  after: readonly TaskId[],
): readonly TaskId[] {
  const groups = changed.filter(lightsOf);
  if (groups.length === 0) return after;
  const params: LightParams = { groups, world, version, origin, originVersion };
  const chunks = chunksFor(groups, lightsOf, frame.workers);
  return [
    frame.addJob({
      name: 'transform lights',
      phase: 'update',
      module: LIGHT_JOB,
      params,
      chunks,
      after,
      essential: true,
    }),
  ];
}

/** Only once the pass is declared, since making a buffer may fail. */
function markRefreshed(frame: FrameBuilder, task: TaskId, copies: readonly BufferCopy[], version: number): void {
  for (const copy of copies) copy.version = version;
  frame.whenRecorded.push((unsent) => {
    if (unsent.has(task)) for (const copy of copies) copy.version = 0;
  });
}

/** A scene's copies on the GPU, and the passes that bring a frame's up to date. */
export class SceneUploads {
  private readonly objects: BufferRotation;
  private readonly materials: BufferRotation;
  private readonly poses: BufferRotation;
  private readonly lights: BufferRotation;
  private readonly shadowed = createShadowedLights();

  constructor(
    loop: FrameLoop,
    private readonly scene: SceneCore,
  ) {
    this.objects = new BufferRotation(loop, 'objects', 1);
    this.materials = new BufferRotation(loop, 'materials');
    this.poses = new BufferRotation(loop, 'poses', 1);
    this.lights = new BufferRotation(loop, 'lights');
  }

  destroy(): void {
    for (const rotation of [this.objects, this.materials, this.poses, this.lights]) rotation.destroy();
  }

  /** Transforms the groups that have changed since the last turn of this frame's copy. */
  addTransforms(
    frame: FrameBuilder,
    rows: readonly GroupRows[],
    shared: Omit<TransformParams, 'groups' | 'since' | 'vacantCells'>,
    after: readonly TaskId[],
  ): Transformed {
    const copy = this.objects.next(this.scene.world.occupiedCells * CELL_BYTES);
    const { buffer: objects, version: since } = copy;
    const groups = rows
      .filter(({ changedAt, sealed }) => changedAt > since && sealed.count > 0)
      .map(({ sealed }) => sealed);
    // A group rests before it leaves, so its cells are clear in every copy that was there to see it.
    const vacantCells = since === 0 ? this.scene.world.vacantCells() : [];
    if (groups.length === 0 && vacantCells.length === 0) return { objects, afterObjects: after, afterLights: after };

    const afterLights = addLightJob(frame, groups, shared, after);
    const params: TransformParams = { groups, since, vacantCells, ...shared };
    const task = frame.addPass({
      name: 'transform',
      phase: 'update',
      queue: 'copy',
      module: TRANSFORM_JOB,
      params,
      uses: { objects: use.copyDest(objects) },
      chunks: chunksFor(groups, partsOf, frame.workers),
      after,
      essential: true,
    });
    markRefreshed(frame, task, [copy], shared.version);
    return { objects, afterObjects: [task], afterLights };
  }

  addTables(
    frame: FrameBuilder,
    {
      world,
      lightCull,
      version,
      after,
    }: Pick<SceneUploadParams, 'world' | 'lightCull'> & { version: number; after: readonly TaskId[] },
  ): Record<'materials' | 'poses' | 'lights', GpuBuffer> & { shadowedLights: ChosenLights } {
    const { shadowed } = this;
    const { library } = this.scene;
    const lights = this.lights.next((LIGHT_HEADER_WORDS + this.scene.world.lightCount * LIGHT_WORDS) * 4).buffer;
    const uses: Record<string, ResourceUse> = { lights: use.copyDest(lights) };
    const tables: TableUpload[] = [];
    const refreshed: BufferCopy[] = [];

    const mirror = (resource: 'materials' | 'poses', { table, count }: Materials | PoseTable, rowWords: number) => {
      const copy = this[resource].next(count * rowWords * 4);
      if (copy.version < library.changedAt[resource]) {
        const [records, versions] = [table.columns.record, table.cells.columns.version];
        tables.push({ resource, since: copy.version, records, rowWords, rows: count, versions });
        uses[resource] = use.copyDest(copy.buffer);
        refreshed.push(copy);
      }
      return copy.buffer;
    };
    const materials = mirror('materials', library.materials, MATERIAL_WORDS);
    const poses = mirror('poses', library.meshes.poses, POSE_ROW_WORDS);

    const params: SceneUploadParams = { tables, world, lightCull, shadowed };
    const task = frame.addPass({
      name: 'scene upload',
      phase: 'upload',
      queue: 'copy',
      module: UPLOAD_JOB,
      params,
      uses,
      after,
      essential: true,
    });
    markRefreshed(frame, task, refreshed, version);
    return { materials, poses, lights, shadowedLights: { task, shadowed } };
  }
}
