import type { Vec3 } from '../common/values.js';
import type { FrameBuilder } from '../frame/app/frame-builder.js';
import type { TaskId } from '../frame/plan/declarations.js';
import { repin } from '../gpu/pin.js';
import type { GpuBuffer } from '../gpu/resources.js';
import type { LibraryFrame } from '../resources/library.js';
import { FrameCulling } from './frame-culling.js';
import type { Group } from './group.js';
import type { GroupRows } from './group-rows.js';
import type { CullSource } from './jobs/cull-job.js';
import type { DrawList } from './jobs/draw-list.js';
import { cellsIn } from './jobs/transform-job.js';
import type { LightCullParams } from './jobs/visible-lights.js';
import type { ObjectTree } from './object-tree.js';
import type { SceneCore } from './scene-core.js';
import { SceneUploads } from './scene-uploads.js';
import { CELL_ROWS } from './storage/columns.js';
import { EditList } from './storage/edit-list.js';
import { RESTING_FRAMES } from './storage/row-pool.js';
import type { SceneClock } from './system.js';

/** A scene as the passes of one frame see it. */
export interface SceneFrame {
  library: LibraryFrame;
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
  culling: FrameCulling;
}

/** Adds a scene's jobs to frames: edits, then systems, then transforms, then uploads and culling. */
export class SceneFrames {
  time = 0;
  origin: Vec3 = [0, 0, 0];
  private originVersion = 0;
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

  constructor(
    private readonly scene: SceneCore,
    private readonly tree: ObjectTree,
    private readonly groups: Set<Group>,
  ) {
    this.uploads = new SceneUploads(scene.loop, scene);
  }

  /**
   * Seals the edits so far. `sight` is relative to `origin`. With no `step`, as for a still, the clock stands and no
   * system runs.
   */
  addTo(frame: FrameBuilder, lightCull: LightCullParams, step: number | undefined, origin: Vec3): SceneFrame {
    const { scene, time } = this;
    const deltaTime = step ?? 0;
    const { library } = scene;
    const number = step === undefined ? this.number : this.number++;
    const version = frame.number + 1;
    this.time += deltaTime;
    if (origin.some((part, axis) => part !== this.origin[axis])) {
      [this.origin, this.originVersion] = [origin, version];
      // Its positions are about the other origin, so they would give wrong motion.
      this.previous = undefined;
    }

    const edits = new EditList();
    const invalidation = library.invalidationSince(this.alignedAt);
    const seal = this.seals++;
    const rows = this.rowsAt(seal);
    const isAllChanged = this.originVersion === version || invalidation !== 'none';
    const changed = rows.filter((each) => each.seal(edits, seal) || isAllChanged);
    const world = scene.world.seal(edits);
    const shared = library.seal(edits, version);
    const edited = edits.addTo(frame, version, this.spareJournals);
    // Whatever this frame fails to transform, the next one does, even if it is frozen before this one has failed.
    const markStale = (isStale: boolean) => {
      for (const each of changed) each.isStale = isStale;
      this.alignedAt = isStale ? 0 : version;
    };
    markStale(true);
    frame.whenRecorded.push((_, failed) => failed && markStale(true));

    const clock = { time, deltaTime, frame: number };
    const updated = step === undefined ? edited : this.addSystems(frame, clock, edited, changed);
    for (const each of changed) each.changedAt = version;
    const { originVersion } = this;
    const source = shared.drawSource;
    const transform = { world, source, invalidation, version, origin: new Float64Array(origin), originVersion };
    const latest = this.previous;
    // If what follows throws, the buffers of that frame may be gone before they are next wanted.
    this.previous = undefined;
    const { objects, afterObjects, afterLights } = this.uploads.addTransforms(frame, rows, transform, updated);
    markStale(false);

    const { materials, poses, lights, shadowedLights } = this.uploads.addTables(frame, {
      world,
      lightCull,
      version,
      after: afterLights,
    });
    const capacity = Math.min(world.cellCount, cellsIn(objects)) * CELL_ROWS;
    const current = { objects, capacity, poses, poseRows: library.meshes.poses.count };
    const previous = latest ?? current;
    this.previous = current;
    this.cullSource = repin(this.cullSource, { world, ...source });

    return {
      library: shared,
      number,
      time,
      deltaTime,
      origin,
      objects,
      materials,
      poses,
      lights,
      previousObjects: previous.objects,
      previousObjectCapacity: previous.capacity,
      previousPoses: previous.poses,
      previousPoseRows: previous.poseRows,
      lightCount: scene.world.lightCount,
      culling: new FrameCulling(frame, this.drawLists, this.cullSource, afterObjects, shadowedLights),
    };
  }

  destroy(): void {
    this.uploads.destroy();
    this.drawLists.clear();
  }

  /** Lets go of the groups that have rested, and gives the rows of the tree and the others, ready to be sealed. */
  private rowsAt(seal: number): GroupRows[] {
    const { tree, groups } = this;
    for (const group of groups)
      if (group.isDisposed && !this.leaving.has(group)) this.leaving.set(group, seal + RESTING_FRAMES);
    for (const [group, from] of this.leaving) {
      if (from > seal || group.rows.isStale) continue;
      group.rows.leaveWorld();
      groups.delete(group);
      this.leaving.delete(group);
    }
    tree.update();
    const rows = [tree.meshes.rows, tree.lights.rows];
    for (const group of groups) rows.push(group.rows);
    return rows;
  }

  /** Returns `edited` and each group's last, and adds the groups that they write to `changed`. */
  private addSystems(frame: FrameBuilder, clock: SceneClock, edited: TaskId[], changed: GroupRows[]): TaskId[] {
    const lasts = edited.slice();
    for (const { systems, rows } of this.groups) {
      let last: TaskId | undefined;
      for (const system of systems) last = system.addTo(frame, clock, last === undefined ? edited : [last]) ?? last;
      if (last === undefined) continue;
      lasts.push(last);
      changed.push(rows);
    }
    return lasts;
  }
}
