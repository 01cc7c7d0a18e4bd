import type { Sources } from '../../frame/app/watch/source-files.js';
import { FEATURE_SETS } from '../draw-features.js';
import type { Declarations } from './surface-declarations.js';

/** A surface's pipelines have consecutive keys: one for each mesh pass and set of features. */
export const KEYS_PER_SURFACE = 64 * FEATURE_SETS;

/** One version of a surface, as workers know it. */
export interface SurfaceCode {
  /** Tells two loads of one file apart. It is never used again. */
  readonly id: number;
  readonly url: string;
  /** The generated file that declares and loads its uniforms. */
  readonly uniformsUrl: string;
  readonly sources: Readonly<Sources>;
  readonly displaces: boolean;
  readonly hasDerivatives: boolean;
  readonly readsTime: boolean;
}

export interface SurfaceVersion extends Declarations {
  readonly code: SurfaceCode;
}

/** Implemented by the engine's material table. */
interface SurfaceOwner {
  removeSurface(code: SurfaceCode): void;
}

/** A material's custom GLSL surface function, from `engine.loadSurface`. */
export class Surface {
  /** @internal The materials that have it. */
  readonly users = new Set<{ refresh(): void; makeRoomFor(version: SurfaceVersion): void }>();
  /** @internal What any of its versions has declared. A program may still set a uniform that a reload has removed. */
  accepted: Declarations;
  private isLive = true;

  /** @internal */
  constructor(
    /** @internal */
    readonly owner: SurfaceOwner,
    /** @internal */
    public version: SurfaceVersion,
  ) {
    this.accepted = version;
  }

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
    this.owner.removeSurface(this.version.code);
  }

  /** @internal Frames that are already frozen keep the version that they have. */
  replace(version: SurfaceVersion): void {
    for (const material of this.users) material.makeRoomFor(version);
    this.owner.removeSurface(this.version.code);
    this.version = version;
    const { uniforms, textures } = this.accepted;
    this.accepted = {
      uniforms: new Map([...uniforms, ...version.uniforms]),
      textures: new Set([...textures, ...version.textures]),
    };
    for (const material of this.users) material.refresh();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
