import { FrameplanError } from '../common/errors.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { Library } from '../resources/library.js';
import { World } from './storage/world.js';

/** What a scene's objects, groups and jobs share. App thread. */
export class SceneCore {
  readonly world = new World();
  /** Callbacks that free the scene's GPU memory, after the frames that were frozen before its disposal. */
  readonly onDispose: (() => void)[] = [];
  readonly systems = new Set<{ checkSteps(deltaTime: number): void }>();
  /** A frame of up to this many seconds is too long for no system. */
  safeDeltaTime = Number.POSITIVE_INFINITY;
  isDisposed = false;

  constructor(
    readonly loop: FrameLoop,
    readonly library: Library,
  ) {}

  checkUsable(): void {
    this.loop.checkRunning();
    this.checkNotDisposed();
  }

  checkNotDisposed(): void {
    this.loop.checkNotDisposed();
    if (this.isDisposed) throw new FrameplanError('DISPOSED', 'the scene has been disposed of');
  }
}
