import { FrameplanError } from '../../common/errors.js';
import type { Vec3 } from '../../common/values.js';
import type { FrameBuilder } from '../../frame/app/frame-builder.js';
import type { FrameLoop } from '../../frame/app/frame-loop.js';
import { use } from '../../frame/plan/declarations.js';
import type { GpuTexture } from '../../gpu/resources.js';
import type { EnvironmentParams } from './environment-job.js';
import { createPanorama, meanOf, type Panorama } from './panorama.js';

const JOB = new URL('environment-job.js', import.meta.url).href;
/** Widths, as powers of two. The last mip holds the diffuse light, and its rows are one row pitch long. */
const [LAST_MIP, NARROWEST, WIDEST] = [5, 8, 12];

/** An image that surrounds and lights a scene, from `engine.loadEnvironment`. Any scene of the engine can use it. */
export class EnvironmentMap {
  /** @internal */
  readonly mean: Vec3;
  private readonly texture: GpuTexture;
  /** Until a frame has taken it. */
  private source: Panorama | undefined;
  isDisposed = false;

  /** @internal */
  constructor(
    /** @internal */
    readonly owner: FrameLoop,
    panorama: Panorama,
  ) {
    const power = Math.min(Math.max(Math.round(Math.log2(panorama.width)), NARROWEST), WIDEST);
    const shape = { width: 2 ** power, height: 2 ** (power - 1), mips: power - LAST_MIP + 1 };
    this.texture = owner.device.createTexture({
      name: 'environment',
      format: 'rgba16float',
      ...shape,
      usage: ['sampled'],
    });
    this.source = createPanorama(panorama.width, panorama.height);
    this.source.texels.set(panorama.texels);
    this.mean = meanOf(panorama);
  }

  /** Frees it after the frames in flight. A scene that still has it needs another before it is rendered again. */
  dispose(): void {
    if (!this.isDisposed) this.owner.destroy(this.texture);
    this.isDisposed = true;
    this.source = undefined;
  }

  /** @internal */
  checkAlive(): void {
    if (this.isDisposed) throw new FrameplanError('STALE_HANDLE', 'the environment has been disposed of');
  }

  /** @internal The first frame that uses it filters it and sends it whole, so no frame sees a part. */
  addTo(frame: FrameBuilder): GpuTexture {
    const { source, texture } = this;
    if (!source) return texture;
    const levels = Array.from({ length: texture.mips }, (_, mip) =>
      createPanorama(texture.width >> mip, texture.height >> mip),
    );
    const task = { phase: 'upload', module: JOB, essential: true };
    const shrink: EnvironmentParams = { step: 'shrink', levels: [source, ...levels] };
    const shrunk = frame.addJob({ ...task, name: 'environment mips', params: shrink });
    const sent = frame.addPass({
      ...task,
      name: 'environment upload',
      queue: 'copy',
      params: { step: 'send', levels } satisfies EnvironmentParams,
      chunks: texture.mips,
      after: [shrunk],
      uses: { map: use.copyDest(texture) },
    });
    this.source = undefined;
    frame.whenRecorded.push((unsent) => {
      if (unsent.has(sent)) this.source = source;
    });
    return texture;
  }
}
