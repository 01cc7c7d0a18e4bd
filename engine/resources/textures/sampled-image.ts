import type { GpuTexture } from '../../gpu/resources.js';

/** The part of a material that the images it samples need. */
export interface ImageUser {
  readonly index: number;
  /** Called when an image becomes resident or is disposed of. */
  refresh(): void;
  cutsShadowBy(image: SampledImage): boolean;
}

/** What a material can show: a texture, or a page of an atlas. */
export abstract class SampledImage {
  /** @internal */
  phase: 'arriving' | 'resident' | 'gone' = 'arriving';
  /** @internal The materials that show it or wait for it. */
  readonly users = new Set<ImageUser>();
  /** @internal */
  wasUsed = false;
  /** @internal The version of the first frame that shows its latest update, or 0. */
  updatedAt = 0;

  /** @internal */
  constructor(
    /** @internal */
    readonly owner: unknown,
    /** @internal */
    readonly resource: GpuTexture,
    /** @internal */
    readonly slot: number,
  ) {}

  get isDisposed(): boolean {
    return this.phase === 'gone';
  }

  /** @internal Called during the freeze of the frame that uploads its last piece. */
  arrive(): void {
    this.phase = 'resident';
    for (const material of this.users) material.refresh();
  }

  /** @internal Its materials stop sampling it from the next frame on. */
  leave(): void {
    this.phase = 'gone';
    for (const material of this.users) material.refresh();
  }
}
