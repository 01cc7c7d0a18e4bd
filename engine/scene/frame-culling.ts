import type { Vec3 } from '../common/values.js';
import type { FrameBuilder } from '../frame/app/frame-builder.js';
import type { TaskId } from '../frame/plan/declarations.js';
import type { ConeCullParams } from './jobs/cone-cull-job.js';
import type { CullParams, CullSource, CullView } from './jobs/cull-job.js';
import { type DrawList, fitDrawList, partitionsFor } from './jobs/draw-list.js';
import type { ChosenLights } from './jobs/visible-lights.js';

const CULL_JOB = new URL('jobs/cull-job.js', import.meta.url).href;
const CONE_CULL_JOB = new URL('jobs/cone-cull-job.js', import.meta.url).href;
const CONES_A_CHUNK = 4;

/** A view's draws, which are ready after the task. */
export interface CulledView {
  task: TaskId;
  list: DrawList;
}

/** Adds the jobs that cull a scene in one frame. A job's name identifies its view, and its list, from frame to frame. */
export class FrameCulling {
  constructor(
    private readonly frame: FrameBuilder,
    private readonly lists: Map<string, DrawList>,
    /** For jobs that come after a view's task. */
    readonly source: CullSource,
    private readonly updated: readonly TaskId[],
    private readonly lights: ChosenLights,
  ) {}

  view(name: string, view: CullView): CulledView {
    const { frame, source, updated: after } = this;
    const { cellCount } = source.world;
    const chunks = partitionsFor(cellCount);
    const list = this.listFor(name, chunks, Math.ceil(cellCount / chunks));
    const params: CullParams = { source, view, list };
    return { list, task: frame.addJob({ name, phase: 'cull', module: CULL_JOB, params, chunks, after }) };
  }

  /** Which lights are nearest is known only on the workers, so the list has a partition for each that there may be. */
  shadowedLights(name: string, count: number, eye: Vec3): CulledView {
    const { frame, source, lights } = this;
    // The list is large, and two views of the scene may take turns with different counts.
    const partitions = Math.max(count, this.lists.get(name)?.partitions ?? 0);
    const list = this.listFor(name, partitions, source.world.cellCount);
    const params: ConeCullParams = { source, shadowed: lights.shadowed, eye, list };
    const chunks = Math.min(Math.ceil(count / CONES_A_CHUNK), frame.workers);
    const after = [lights.task, ...this.updated];
    return { list, task: frame.addJob({ name, phase: 'cull', module: CONE_CULL_JOB, params, chunks, after }) };
  }

  private listFor(name: string, partitions: number, cellsEach: number): DrawList {
    const list = fitDrawList(this.lists.get(name), partitions, cellsEach, this.source);
    this.lists.set(name, list);
    return list;
  }
}
