import type { TaskId } from '../frame/declarations.js';
import type { FrameBuilder } from '../frame/frame-builder.js';
import type { FrameLoop } from '../frame/frame-loop.js';
import { repin } from '../gpu/pin.js';
import type { GpuBuffer } from '../gpu/resources.js';
import type { CullParams, CullSource, CullView } from './cull-job.js';
import { type DrawList, fitDrawList } from './draw-list.js';
import { EditList } from './edit-list.js';
import type { Group } from './group.js';
import type { GroupRows } from './group-rows.js';
import type { LibraryFrame } from './library.js';
import { RESTING_FRAMES } from './row-pool.js';
import type { Scene } from './scene.js';
import { SceneUploads } from './scene-uploads.js';
import { CELL_ROWS } from './shared-table.js';
import type { SceneClock } from './system.js';
import { cellsIn } from './transform-job.js';
import type { Vec3 } from './values.js';
import type { ShadowedLights, Sight } from './visible-lights.js';
import type { WorldView } from './world.js';

const CULL_JOB = new URL('cull-job.js', import.meta.url).href;

/** A view's draws, which are ready after the task. */
export interface CulledView {
  task: TaskId;
  list: DrawList;
}

/** A scene as the passes of one frame see it. */
export interface SceneFrame extends LibraryFrame {
  /** How many frames of this scene came before. */
  number: number;
  time: number;
  deltaTime: number;
  /** Positions on the GPU, and the frame's camera, are relative to this point. */
  origin: Vec3;
  objects: GpuBuffer;
  /** The objects of the frame before, as many as there were. */
  previousObjects: GpuBuffer;
  previousObjectCapacity: number;
  materials: GpuBuffer;
  poses: GpuBuffer;
  previousPoses: GpuBuffer;
  previousPoseRows: number;
  /** Those that reach into the camera's view. */
  lights: GpuBuffer;
  /** In the whole scene. */
  lightCount: number;
  /** The first of `lights`, for jobs that come after the task. */
  shadowedLights: { task: TaskId; shadowed: ShadowedLights };
  /** For jobs that come after `updated`. */
  world: WorldView;
  cullSource: CullSource;
  updated: TaskId[];
  /** `name` identifies the view from frame to frame. */
  cull(name: string, view: CullView): CulledView;
}

/** Adds a scene's jobs to frames: edits, then systems, then transforms, then uploads and culling. */
export class SceneFrames {
  time = 0;
  origin: Vec3 = [0, 0, 0];
  private originStamp = 0;
  private number = 0;
  /** Counts the frames of stills too, so that a scene which is only ever photographed still reuses its rows. */
  private seals = 0;
  private readonly uploads: SceneUploads;
  private previous: { objects: GpuBuffer; capacity: number; poses: GpuBuffer; poseRows: number } | undefined;
  /** The last frame that brought the objects into line with the library. */
  private alignedAt = 0;
  private cullSource: CullSource | undefined;
  private readonly drawLists = new Map<string, DrawList>();
  private readonly spareJournals: Uint32Array[] = [];
  /** Disposed of groups, each with the number of the frame from which others may have its cells. */
  private readonly leaving = new Map<Group, number>();
  /** The latest frame, until its last job has ended. */
  private unrecorded: FrameBuilder | undefined;

  constructor(
    loop: FrameLoop,
    private readonly scene: Scene,
  ) {
    this.uploads = new SceneUploads(loop, scene);
  }

  /**
   * Seals the edits so far. `sight` is relative to `origin`. With no `step`, as for a still, the clock stands and no
   * system runs.
   */
  addTo(frame: FrameBuilder, sight: Sight, step: number | undefined, origin: Vec3): SceneFrame {
    const { scene, time } = this;
    const deltaTime = step ?? 0;
    const { library } = scene;
    const number = step === undefined ? this.number : this.number++;
    const stamp = frame.number + 1;
    this.time += deltaTime;
    this.unrecorded = frame;
    frame.whenRecorded.push(() => {
      if (this.unrecorded === frame) this.unrecorded = undefined;
    });
    if (origin.some((part, axis) => part !== this.origin[axis])) {
      [this.origin, this.originStamp] = [origin, stamp];
      // Its positions are about the other origin, so they would give wrong motion.
      this.previous = undefined;
    }

    const edits = new EditList();
    const disturbance = library.disturbanceSince(this.alignedAt);
    const changed = this.sealGroups(edits, this.seals++, this.originStamp === stamp || disturbance !== 'none');
    const [world, shared] = [scene.world.seal(edits), library.seal(edits, stamp)];
    const edited = edits.addTo(frame, stamp, this.spareJournals);
    // Whatever this frame fails to transform, the next one does, even if it is frozen before this one has failed.
    const markStale = (isStale: boolean) => {
      for (const rows of changed) rows.isStale = isStale;
      this.alignedAt = isStale ? 0 : stamp;
    };
    markStale(true);
    frame.whenRecorded.push((_, failed) => failed && markStale(true));

    const clock = { time, deltaTime, frame: number };
    const updated = [...edited, ...(step === undefined ? [] : this.addSystems(frame, clock, edited, changed))];
    for (const rows of changed) rows.changedAt = stamp;
    const [originStamp, source] = [this.originStamp, shared.drawSource];
    const transform = { world, source, disturbance, stamp, origin: new Float64Array(origin), originStamp };
    const latest = this.previous;
    // If what follows throws, the buffers of that frame may be gone before they are next wanted.
    this.previous = undefined;
    const { objects, task } = this.uploads.addObjects(frame, this.allRows(), transform, updated);
    markStale(false);
    if (task !== undefined) updated.push(task);

    const buffers = { objects, ...this.uploads.addTables(frame, { world, sight, stamp, after: updated }) };
    const capacity = Math.min(world.cellCount, cellsIn(objects)) * CELL_ROWS;
    const current = { objects: buffers.objects, capacity, poses: buffers.poses, poseRows: library.meshes.poses.count };
    const previous = latest ?? current;
    this.previous = current;

    const cullSource = repin(this.cullSource, { world, ...shared.drawSource });
    this.cullSource = cullSource;
    const cull = (name: string, view: CullView): CulledView => {
      const list = fitDrawList(this.drawLists.get(name), world.cellCount, cullSource);
      this.drawLists.set(name, list);
      const params: CullParams = { source: cullSource, view, list };
      return {
        list,
        task: frame.addJob({
          name: `cull ${name}`,
          phase: 'cull',
          module: CULL_JOB,
          params,
          chunks: list.partitions,
          after: updated,
        }),
      };
    };
    return {
      number,
      time,
      deltaTime,
      origin,
      ...buffers,
      ...shared,
      previousObjects: previous.objects,
      previousObjectCapacity: previous.capacity,
      previousPoses: previous.poses,
      previousPoseRows: previous.poseRows,
      lightCount: scene.lightCount,
      world,
      cullSource,
      updated,
      cull,
    };
  }

  /** Calls `read` when the render copy is as the latest frame leaves it, and no job can be writing it. */
  afterLatestJobs<Result>(read: () => Result): Promise<Result> {
    const frame = this.unrecorded;
    return new Promise((resolve, reject) => {
      if (!frame) return resolve(read());
      frame.whenRecorded.push(() => resolve(read()));
      frame.whenCompleted.push(reject);
    });
  }

  retire(group: Group): void {
    this.leaving.set(group, this.seals + RESTING_FRAMES);
  }

  destroy(): void {
    this.uploads.destroy();
    this.drawLists.clear();
  }

  private allRows(): GroupRows[] {
    const { tree, groups } = this.scene;
    return [tree.meshes, tree.lights, ...groups].map(({ rows }) => rows);
  }

  /** Returns those that must be transformed. */
  private sealGroups(edits: EditList, number: number, all: boolean): Set<GroupRows> {
    const { tree, groups } = this.scene;
    for (const [group, from] of this.leaving) {
      if (from > number || group.rows.isStale) continue;
      group.rows.leaveWorld();
      groups.delete(group);
      this.leaving.delete(group);
    }
    tree.update();
    const changed = new Set<GroupRows>();
    for (const rows of this.allRows()) if (rows.seal(edits, number) || all) changed.add(rows);
    return changed;
  }

  /** Returns each group's last, and adds the groups that they write to `changed`. */
  private addSystems(frame: FrameBuilder, clock: SceneClock, edited: TaskId[], changed: Set<GroupRows>): TaskId[] {
    const lasts: TaskId[] = [];
    for (const { systems, rows } of this.scene.groups) {
      let last: TaskId | undefined;
      for (const system of systems) last = system.addTo(frame, clock, last === undefined ? edited : [last]) ?? last;
      if (last === undefined) continue;
      lasts.push(last);
      changed.add(rows);
    }
    return lasts;
  }
}
