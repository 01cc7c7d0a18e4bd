import { FrameplanError } from '../../common/errors.js';
import type { Vec3 } from '../../common/values.js';
import type { FrameLoop } from '../../frame/app/frame-loop.js';
import type { PendingFrame } from '../../frame/app/pending-frame.js';
import type { Prologue } from '../../frame/app/prologue.js';
import type { PassDeclaration, TaskId } from '../../frame/plan/declarations.js';
import { use } from '../../frame/plan/declarations.js';
import type { GpuTexture } from '../../gpu/resources.js';
import type { EnvironmentParams } from './environment-job.js';
import { createPanorama, type Panorama } from './panorama.js';
import type { PreparedEnvironment } from './prepare-environment.js';
import type { PanoramaSun } from './sun.js';

const JOB = new URL('environment-job.js', import.meta.url).href;
/** The last mip holds the diffuse light, and its rows are 256 bytes, the least pitch. */
const LAST_WIDTH = 32;

/** An image that surrounds and lights a scene, from `engine.loadEnvironment`. Any scene of the engine can use it. */
export class EnvironmentMap {
  /** @internal */
  readonly mean: Vec3;
  /** @internal The radiance that a stored 1 stands for. It is a power of two. */
  readonly unit: number;
  /** @internal */
  readonly texture: GpuTexture;
  /** @internal It is left out of the map's light, for a directional light to give. */
  readonly sun: PanoramaSun | undefined;
  /** The base mip, kept until a frame has uploaded it. */
  private source: Panorama | undefined;
  isDisposed = false;

  /** @internal */
  constructor(
    /** @internal */
    readonly owner: FrameLoop,
    { base, detail, mean, unit, sun }: PreparedEnvironment,
  ) {
    const width = base.width << (detail?.mips ?? 0);
    this.texture = owner.device.createTexture({
      name: 'environment',
      format: 'rgba16float',
      width,
      height: width / 2,
      mips: Math.log2(width / LAST_WIDTH) + 1,
      usage: ['sampled'],
    });
    this.source = base;
    this.mean = mean;
    this.unit = unit;
    this.sun = sun;
  }

  /** @internal A large image would overflow one frame's uploads, so its detail streams in before any scene has it. */
  static async load(loop: FrameLoop, prepared: PreparedEnvironment): Promise<EnvironmentMap> {
    const map = new EnvironmentMap(loop, prepared);
    const { detail } = prepared;
    if (!detail) return map;
    let isSent = false;
    const onSent = () => {
      isSent = true;
    };
    try {
      loop.uploads.streamTexture(map.texture, 0, detail.halves, onSent, detail.mips);
      while (!isSent) await loop.frame();
    } catch (error) {
      map.dispose();
      throw error;
    }
    return map;
  }

  /**
   * Frees it after the frames in flight. A scene that still has it needs another before it is rendered again.
   *
   * @example
   * const harbour = await engine.loadEnvironment('harbour.hdr');
   * harbour.dispose();
   */
  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    this.owner.destroy(this.texture);
    this.owner.afterFramesInFlight(() => {
      this.source = undefined;
    });
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  checkAlive(): void {
    if (this.isDisposed) throw new FrameplanError('STALE_HANDLE', 'the environment has been disposed of');
  }

  /** @internal The first frame prepared with it filters and uploads the rest of it. If that fails, the next retries. */
  addTo(frame: PendingFrame): void {
    if (!this.source) return;
    let sent: TaskId | undefined;
    frame.hooks.push({
      prepared: (prologue, isAbandoned) => {
        if (this.source && !isAbandoned) sent = this.addUpload(prologue(), this.source);
      },
      recorded: ({ failed }) => {
        if (sent !== undefined && !failed) this.source = undefined;
      },
    });
  }

  private addUpload(prologue: Prologue, source: Panorama): TaskId {
    const { texture, unit } = this;
    const mip = Math.log2(texture.width / source.width);
    const levels = Array.from({ length: texture.mips - mip }, (_, level) =>
      level === 0 ? source : createPanorama(source.width >> level, source.height >> level),
    );
    const task = { phase: 'upload', module: JOB };
    const shrink: EnvironmentParams = { step: 'shrink', levels, unit };
    const shrunk = prologue.addJob({ ...task, name: 'environment mips', params: shrink });
    const pass: PassDeclaration = {
      ...task,
      name: 'environment upload',
      queue: 'copy',
      params: { step: 'send', levels, unit } satisfies EnvironmentParams,
      chunks: levels.length,
      after: [shrunk],
      uses: { map: use.copyDest(texture, { mip, mipCount: levels.length }) },
    };
    return prologue.addPass(pass, 'afterCopies');
  }
}
