import type { Engine, FrameOptions } from '../engine.js';
import type { Picture } from '../frame/app/readback.js';
import type { ViewOptions } from '../renderer/views/view-options.js';
import type { Camera } from '../scene/camera.js';
import type { Input } from '../window/input.js';
import type { RunStats } from './stats.js';

export const HEADLESS_STEP = 1 / 60;

/** The frame that a show's `update` prepares. */
export interface ShowFrame {
  /** There is none in a headless run. */
  input?: Input;
  /** The seconds that the scene's time will advance by: real ones in a window, and otherwise 1/60. */
  deltaTime: number;
  /** In pixels. */
  size: readonly [number, number];
}

/** What a command renders. */
export interface Show extends Pick<FrameOptions, 'scene' | 'quality' | 'effects' | 'layers' | 'overlay'> {
  camera: Camera;
  /** Drawn after the camera's, such as a minimap to a render target. */
  moreViews?: readonly ViewOptions[];
  /**
   * Called before each frame.
   *
   * @example
   * const update = (frame, time) => truck.set({ position: [0, 0, time] });
   */
  update(frame: number, time: number, next: ShowFrame): void;
  /** `size` and `frames` are the defaults for `--size` and `--frames`. */
  size: readonly [number, number];
  frames: number;
  /** How the user moves the camera in a window. The default is `fly`, and `none` leaves the input to `update`. */
  controls?: 'fly' | 'orbit' | 'none';
}

/** The options of each of a show's frames. `--view` is for its own camera. */
export function frameOptionsOf(show: Show, view: ViewOptions['view']) {
  const { scene, camera, quality, effects, layers, overlay, moreViews } = show;
  const shared = { scene, quality, effects, layers, overlay };
  // With one camera, the overlay may have lines and boxes.
  return moreViews ? { ...shared, views: [{ camera, view }, ...moreViews] } : { ...shared, camera, view };
}

/** Must build the same scene every time, so that a sweep over worker counts replays the same frames. */
export type BuildShow = (engine: Engine) => Promise<Show>;

/** A run's progress. After a device loss, a new engine resumes from it. */
export interface Bookmark {
  frame: number;
  time: number;
}

/** Starts a newly built show at the bookmark, and updates the bookmark each frame. */
export function resume(show: Show, bookmark: Bookmark): Show {
  show.scene.ticker.time = bookmark.time;
  return {
    ...show,
    update(frame, time, next) {
      Object.assign(bookmark, { frame, time });
      show.update(frame, time, next);
    },
  };
}

export interface RunResult {
  stats: RunStats;
  picture: Picture | undefined;
}
