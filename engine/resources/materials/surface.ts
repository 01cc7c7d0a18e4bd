import { FEATURE_SETS } from '../draw-features.js';

/** A surface's pipelines have consecutive keys: one for each mesh pass and set of features. */
export const KEYS_PER_SURFACE = 64 * FEATURE_SETS;

/** Implemented by the engine's material table. */
interface SurfaceOwner {
  removeSurface(surface: Surface): void;
}

/** A material's custom GLSL surface function, from `engine.loadSurface`. */
export class Surface {
  /** @internal The materials that have it. */
  readonly users = new Set<{ refresh(): void }>();
  private isLive = true;

  /** @internal */
  constructor(
    /** @internal */
    readonly owner: SurfaceOwner,
    /** @internal */
    readonly url: string,
    /** @internal Tells two loads of one file apart. It is never used again. */
    readonly id: number,
  ) {}

  get isDisposed(): boolean {
    return !this.isLive;
  }

  /**
   * Frees its pipelines after the frames that are already frozen. Materials that still have it draw without it.
   *
   * @example
   * const surface = await engine.loadSurface('peel.glsl');
   * surface.dispose();
   */
  dispose(): void {
    if (!this.isLive) return;
    this.isLive = false;
    for (const material of this.users) material.refresh();
    this.owner.removeSurface(this);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
