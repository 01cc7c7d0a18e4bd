import type { Engine, FrameOptions } from '../engine.js';
import type { Picture } from '../frame/app/readback.js';
import type { Camera } from '../scene/camera.js';
import type { RunStats } from './stats.js';

/** What a command renders. */
export interface Show extends Pick<FrameOptions, 'scene' | 'quality' | 'effects'> {
  camera: Camera;
  /**
   * Called before each frame.
   *
   * @example
   * const update = (frame, time) => truck.set({ position: [0, 0, time] });
   */
  update(frame: number, time: number): void;
  /** `size` and `frames` are the defaults for `--size` and `--frames`. */
  size: readonly [number, number];
  frames: number;
  /** How the user moves the camera in a window. The default is `fly`. */
  controls?: 'fly' | 'orbit';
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
    update(frame, time) {
      Object.assign(bookmark, { frame, time });
      show.update(frame, time);
    },
  };
}

export interface RunResult {
  stats: RunStats;
  picture: Picture | undefined;
}
