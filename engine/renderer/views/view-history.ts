import { vec3d } from 'wgpu-matrix';
import type { Vec3 } from '../../common/values.js';
import { asArgument, relativeTo } from '../../common/values.js';
import type { FrameLoop } from '../../frame/app/frame-loop.js';
import type { Pooled } from '../../frame/app/resource-pool.js';
import type { GpuTexture } from '../../gpu/resources.js';
import type { BufferCopy } from '../../scene/buffer-copies.js';
import type { CameraPose } from '../../scene/camera-view.js';
import type { SceneCore } from '../../scene/scene-core.js';
import { KeptResources } from '../kept-resources.js';
import type { ViewSetup } from './view-setup.js';

/** A camera that turns by 30 degrees, or moves by this share of its far distance, in one frame has made a cut. */
const [CUT_COSINE, CUT_DISTANCE] = [Math.cos(Math.PI / 6), 0.02];
/** Counted for each history at least, which bounds their number too. */
const LEAST_BYTES = 256 * 1024;

/** What a view's next frame needs to know of one of its frames. */
export interface TemporalState {
  /** How many frames of the view came before it, since the last cut. */
  age: number;
  pose: CameraPose;
  origin: Vec3;
  /** The scene's, at the frame's end. */
  time: number;
  hasAntiAliasing: boolean;
  /** Where the objects were, for motion vectors. Only anti-aliasing needs them, and not in a still. */
  transforms: { objects: BufferCopy; capacity: number; poses: BufferCopy; poseRows: number } | undefined;
}

function isCut(before: CameraPose, after: CameraPose): boolean {
  const [was, is] = [relativeTo(before.position, before.lookAt), relativeTo(after.position, after.lookAt)];
  const cosine =
    vec3d.dot(asArgument(was), asArgument(is)) / (vec3d.length(asArgument(was)) * vec3d.length(asArgument(is)));
  return (
    cosine < CUT_COSINE ||
    vec3d.distance(asArgument(before.position), asArgument(after.position)) > CUT_DISTANCE * after.far
  );
}

/** What one view keeps from frame to frame. App thread, as frames are dispatched and recorded. */
export class ViewHistory implements Pooled {
  readonly kept: KeptResources;
  /** The kept textures of users' passes that have been cleared since the last cut. */
  clearedTextures = new WeakSet<GpuTexture>();
  private last: TemporalState | undefined;

  constructor(loop: FrameLoop) {
    this.kept = new KeptResources(loop);
  }

  get bytes(): number {
    return Math.max(this.kept.bytes + (this.last?.transforms?.objects.buffer.size ?? 0), LEAST_BYTES);
  }

  /** The last frame, if this one goes on from it. Otherwise nothing in `kept` can be read. */
  continueWith({ pose, effects }: ViewSetup, isCutByCaller: boolean): TemporalState | undefined {
    const { last } = this;
    const isAlike = last?.hasAntiAliasing === (effects.antiAliasing !== undefined);
    if (last && isAlike && !isCutByCaller && !isCut(last.pose, pose)) return last;
    this.clearedTextures = new WeakSet();
    return undefined;
  }

  /** With no state, as after a frame that failed, the next frame starts afresh. */
  recorded(frame: number, state: TemporalState | undefined): void {
    const [before, after] = [this.last?.transforms, state?.transforms];
    if (before) {
      before.objects.lastFrame = before.poses.lastFrame = frame;
      hold(before, -1);
    }
    if (after) hold(after, 1);
    this.last = state;
  }

  destroy(): void {
    if (this.last?.transforms) hold(this.last.transforms, -1);
    this.last = undefined;
    this.kept.destroy();
  }
}

function hold({ objects, poses }: NonNullable<TemporalState['transforms']>, change: 1 | -1): void {
  objects.holders += change;
  poses.holders += change;
}

/** Finds each view's history in the loop's pools. */
export class ViewHistories {
  private readonly ids = new WeakMap<object, { id: number; lastFrame: number; interval: number }>();
  private nextId = 1;

  constructor(private readonly loop: FrameLoop) {}

  /** A view is known by its scene, camera, size, layers and target. Views that have all those alike go by their order. */
  take(
    frame: number,
    scene: SceneCore,
    { camera, width, height, layers, target }: ViewSetup,
    taken: string[],
  ): ViewHistory {
    const { historyPool } = this.loop;
    const seen = this.recordOf(camera);
    let key = `${this.prefixOf(scene)}${seen.id} ${width} ${height} ${layers} ${target ? this.recordOf(target).id : 0}`;
    while (taken.includes(key)) key += '+';
    taken.push(key);
    const entry = historyPool.take(key, () => new ViewHistory(this.loop));

    // However many cameras take turns, one that comes back as it did before finds its history.
    if (seen.lastFrame !== frame) seen.interval = seen.lastFrame < 0 ? 0 : frame - seen.lastFrame;
    seen.lastFrame = frame;
    entry.keptUntil = frame + 2 * seen.interval;
    return entry.value;
  }

  /** The frames of one still follow each other, so all stills take turns with these, as do unlit views. */
  takeForStill({ index, width, height }: ViewSetup): ViewHistory {
    return this.loop.scratchPool.take(`still ${index} ${width} ${height}`, () => new ViewHistory(this.loop)).value;
  }

  forget(scene: SceneCore): void {
    this.loop.historyPool.evictAllOf(this.prefixOf(scene));
  }

  private prefixOf(scene: SceneCore): string {
    return `${this.recordOf(scene).id}:`;
  }

  private recordOf(object: object) {
    let record = this.ids.get(object);
    if (!record) {
      record = { id: this.nextId++, lastFrame: -1, interval: 0 };
      this.ids.set(object, record);
    }
    return record;
  }
}
