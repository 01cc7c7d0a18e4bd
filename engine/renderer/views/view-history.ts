import type { FrameLoop } from '../../frame/app/frame-loop.js';
import type { PoolEntry, Pooled } from '../../frame/app/memory/resource-pool.js';
import type { GpuTexture } from '../../gpu/resources.js';
import type { BufferCopy } from '../../scene/buffer-copies.js';
import type { Camera } from '../../scene/camera.js';
import type { CameraPose } from '../../scene/camera-view.js';
import type { SceneCore } from '../../scene/scene-core.js';
import type { ActiveEffects } from '../effects.js';
import type { ViewValues } from '../jobs/view-values.js';
import { KeptResources } from '../kept-resources.js';
import { createSlices } from '../passes/shadow/cascades.js';
import type { ViewConfig } from './frame-config.js';
import { matchHistories } from './history-match.js';

/** A camera that turns by 30 degrees, or moves by this share of its far distance, in one frame has made a cut. */
const [CUT_COSINE, CUT_DISTANCE] = [Math.cos(Math.PI / 6), 0.02];
/** The minimum size counted for a history, so that the pool's budget also limits their number. */
const MIN_BYTES = 256 * 1024;

/** The state that a view's next frame needs from its previous frame. */
export interface TemporalState {
  values: ViewValues;
  /** The scene's time at the end of the frame. */
  time: number;
  /** Where the objects were, for motion vectors. Only anti-aliasing and `motion` need them, and not in a still. */
  transforms: { objects: BufferCopy; capacity: number; poses: BufferCopy; poseRows: number } | undefined;
}

function isCut(before: CameraPose, after: CameraPose): boolean {
  // An automatic exposure is known only on the GPU, so a picture cannot be carried over to or from a given one.
  if (before.isAutoExposed !== after.isAutoExposed) return true;
  let dot = 0;
  let wasSquared = 0;
  let isSquared = 0;
  let movedSquared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const was = before.lookAt[axis] - before.position[axis];
    const is = after.lookAt[axis] - after.position[axis];
    dot += was * is;
    wasSquared += was * was;
    isSquared += is * is;
    const moved = after.position[axis] - before.position[axis];
    movedSquared += moved * moved;
  }
  return dot < CUT_COSINE * Math.sqrt(wasSquared * isSquared) || Math.sqrt(movedSquared) > CUT_DISTANCE * after.far;
}

/** What one view keeps from frame to frame. App thread, as frames are prepared and recorded. */
export class ViewHistory implements Pooled {
  readonly kept: KeptResources;
  /** The kept textures of users' passes that have been cleared since the last cut. */
  clearedTextures = new WeakSet<GpuTexture>();
  /** Its view's place among the views of its last frame that had the same key. */
  rank = 0;
  readonly slices = createSlices();
  private last: TemporalState | undefined;

  constructor(loop: FrameLoop) {
    this.kept = new KeptResources(loop);
  }

  get bytes(): number {
    return Math.max(this.kept.bytes + (this.last?.transforms?.objects.buffer.size ?? 0), MIN_BYTES);
  }

  /** The version of its last frame. */
  get version(): number {
    return this.last?.values.version ?? 0;
  }

  get effects(): ActiveEffects | undefined {
    return this.last?.values.effects;
  }

  /** Returns the previous frame's state, or undefined after a cut, when nothing in `kept` is valid. */
  continueWith(pose: CameraPose, { effects, shading }: ViewConfig, isCutByCaller: boolean): TemporalState | undefined {
    const { last } = this;
    const isAlike =
      !last?.values.effects.antiAliasing === !effects.antiAliasing &&
      !last?.values.effects.bouncedLight?.steps === !effects.bouncedLight?.steps;
    // A sensor measures the motion of a sudden turn too.
    if (last && isAlike && !isCutByCaller && (shading === 'sensors' || !isCut(last.values.pose, pose))) return last;
    this.clearedTextures = new WeakSet();
    return undefined;
  }

  /** With no state, as after a frame that failed, the next frame starts afresh. */
  recorded(frame: number, state: TemporalState | undefined): void {
    const before = this.last?.transforms;
    const after = state?.transforms;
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

/** Tracks how often a camera is drawn, so that one drawn at a regular interval keeps its history. */
export class DrawInterval {
  private lastFrame = -1;
  private interval = 0;

  /** Notes that this frame draws the camera. Returns the frame up to which its histories must be kept. */
  next(frame: number): number {
    if (this.lastFrame !== frame) this.interval = this.lastFrame < 0 ? 0 : frame - this.lastFrame;
    this.lastFrame = frame;
    return frame + 2 * this.interval;
  }
}

/** Finds each view's history in the loop's pools. */
export class ViewHistories {
  /** Counts the times that a key had several histories to choose from. Each choice may overturn an earlier one. */
  choices = 0;
  /** The most views that one frame has had with this camera and one key. */
  private readonly slotCounts = new WeakMap<Camera, number>();
  private readonly ids = new WeakMap<object, number>();
  private readonly intervals = new WeakMap<Camera, DrawInterval>();
  private nextId = 1;

  constructor(private readonly loop: FrameLoop) {}

  /** A view's key is its scene, camera, size, layers and target. Views with equal keys are told apart by effects. */
  take(scene: SceneCore, views: readonly ViewConfig[]): Map<ViewConfig, PoolEntry<ViewHistory>> {
    const byKey = new Map<string, ViewConfig[]>();
    for (const view of views) {
      const { camera, width, height, layers, target, shading } = view;
      const targetId = target ? this.idOf(target) : 0;
      const key = `${this.idOf(scene)}:${this.idOf(camera)} ${width} ${height} ${layers} ${targetId} ${shading}`;
      byKey.set(key, [...(byKey.get(key) ?? []), view]);
    }
    const taken = new Map<ViewConfig, PoolEntry<ViewHistory>>();
    for (const [key, alike] of byKey)
      for (const [rank, name] of this.chooseNames(key, alike).entries()) {
        const entry = this.loop.historyPool.take(name, () => new ViewHistory(this.loop));
        entry.value.rank = rank;
        taken.set(alike[rank], entry);
      }
    return taken;
  }

  /** A still's frames are consecutive, so all stills share these histories, as do unlit views. */
  takeForStill({ index, width, height }: ViewConfig): PoolEntry<ViewHistory> {
    return this.loop.scratchPool.take(`still ${index} ${width} ${height}`, () => new ViewHistory(this.loop));
  }

  intervalOf(camera: Camera): DrawInterval {
    const interval = this.intervals.get(camera) ?? new DrawInterval();
    this.intervals.set(camera, interval);
    return interval;
  }

  forget(scene: SceneCore): void {
    this.loop.historyPool.evictAllOf(`${this.idOf(scene)}:`);
  }

  /** The name in the pool of each view's history. */
  private chooseNames(key: string, views: readonly ViewConfig[]): string[] {
    const { camera } = views[0];
    const count = Math.max(this.slotCounts.get(camera) ?? 0, views.length);
    this.slotCounts.set(camera, count);
    const names = Array.from({ length: count }, (_, slot) => `${key} ${slot}`);
    if (count === 1) return names;

    const kept = names.flatMap((name) => {
      const entry = this.loop.historyPool.peek<ViewHistory>(name);
      return entry ? { name, lastFrame: entry.lastFrame, history: entry.value } : [];
    });
    if (kept.length > 1 || views.length > 1) this.choices++;
    // Only the latest compete, so a view that changes an effect does not take the history of one that has gone.
    const since = kept.map(({ lastFrame }) => lastFrame).sort((a, b) => b - a)[views.length - 1] ?? 0;
    const latest = kept.filter(({ lastFrame }) => lastFrame >= since).sort((a, b) => a.history.rank - b.history.rank);
    const unused = names.filter((name) => !kept.some((each) => each.name === name));
    const matches = matchHistories(
      views.map(({ effects }) => effects),
      latest.map(({ history }) => history.effects),
    );
    return matches.map((match) => (match === undefined ? (unused.shift() as string) : latest[match].name));
  }

  private idOf(object: object): number {
    const id = this.ids.get(object) ?? this.nextId++;
    this.ids.set(object, id);
    return id;
  }
}
