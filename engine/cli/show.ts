import type { Engine, FrameOptions } from '../engine.js';
import type { Picture } from '../frame/app/readback.js';
import type { Camera } from '../scene/camera.js';
import type { RunStats } from './stats.js';

/** What a command renders. */
export interface Show extends Pick<FrameOptions, 'scene' | 'quality' | 'effects'> {
  camera: Camera;
  /** Called before each frame. */
  update(frame: number, time: number): void;
  /** For when the flags give none. */
  size: readonly [number, number];
  frames: number;
}

/** Builds the same show every time, so that a sweep replays the same frames. */
export type BuildShow = (engine: Engine) => Promise<Show>;

/** How far a run has come. It outlives an engine whose device is lost. */
export interface Bookmark {
  frame: number;
  time: number;
}

/** Takes a new show on from the bookmark, and moves the bookmark along. */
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
