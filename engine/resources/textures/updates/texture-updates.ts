// Sends the pixels of `texture.update`. They go by the graphics queue, which orders them after the frames that still
// sample the old ones, so no queue waits for another.
import { FrameplanError } from '../../../common/errors.js';
import { sharedArray } from '../../../common/shared-array.js';
import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import type { PendingFrame } from '../../../frame/app/pending-frame.js';
import type { Prologue } from '../../../frame/app/prologue.js';
import { TRANSFER_TABLES } from '../../../frame/plan/bucket.js';
import { computePass } from '../../../frame/plan/compute-pass.js';
import { type PassDeclaration, type TaskId, use } from '../../../frame/plan/declarations.js';
import { type TransferKind, TransferStage } from '../../../frame/upload/transfers.js';
import type { PlannedCopy } from '../../../frame/upload/upload-pass.js';
import { UPLOAD_PASS } from '../../../frame/upload/upload-queue.js';
import type { Pipeline, PipelineDesc } from '../../../gpu/pipelines.js';
import { limits } from '../../../gpu/protocol.js';
import { alignUp } from '../../../gpu/range-allocator.js';
import { type GpuBuffer, type GpuTexture, rowPitchOf, sizeAtMip } from '../../../gpu/resources.js';

const COPY_MIP = new URL('copy-mip.js', import.meta.url).href;
/** Several workers copy a larger picture. */
const BAND_BYTES = 2 ** 20;

export const nextMipPipeline: PipelineDesc = {
  name: 'next mip',
  compute: new URL('next-mip.comp.glsl', import.meta.url).href,
};

/** What a texture keeps once it has been updated. */
interface Updated {
  readonly texture: GpuTexture;
  /** Holds each mip on its way. Absent if the texture has none. */
  readonly halved: GpuBuffer | undefined;
  /** For the next frame. */
  pixels: Uint8Array | undefined;
  /** Arrays that no frame is reading. */
  readonly spare: Uint8Array[];
}

function bandsOf({ width, height }: GpuTexture, source: Uint8Array): PlannedCopy[] {
  const rowBytes = width * 4;
  const step = alignUp(Math.ceil(BAND_BYTES / rowBytes), limits.copyRowGranularity);
  return Array.from({ length: Math.ceil(height / step) }, (_, band) => {
    const start = band * step;
    return {
      resource: 'mip',
      start,
      source,
      sourceStart: start * rowBytes,
      size: Math.min(step, height - start) * rowBytes,
    };
  });
}

export class TextureUpdates {
  /** The version of the first frame that shows the latest update. */
  updatedAt = 0;
  private readonly updated = new Map<GpuTexture, Updated>();
  private readonly kind: TransferKind<{ state: Updated; pixels: Uint8Array }> = {
    stage: TransferStage.update,
    budget: () => TRANSFER_TABLES,
    costOf: ({ state }) => state.texture.mips - 1,
    isNeededIn: (frame, { state }) => this.loop.objects.isAliveIn(frame, state.texture),
    keyOf: ({ state }) => state,
    declare: (prologue, items) => items.flatMap(({ state, pixels }) => this.declare(prologue, state, pixels)),
    release: ({ state, pixels }) => state.spare.push(pixels),
  };

  constructor(
    private readonly loop: FrameLoop,
    private readonly pipeline: Pipeline,
  ) {}

  set(texture: GpuTexture, pixels: Uint8Array | Uint8ClampedArray): void {
    const state = this.updated.get(texture) ?? this.add(texture);
    state.pixels ??= state.spare.pop() ?? sharedArray(Uint8Array, pixels.length);
    state.pixels.set(pixels);
    this.updatedAt = this.loop.frameNumber + 1;
  }

  remove(texture: GpuTexture): void {
    const { halved } = this.updated.get(texture) ?? {};
    if (halved) this.loop.destroy(halved);
    this.updated.delete(texture);
  }

  /** Call as any frame is frozen. */
  addTo(frame: PendingFrame): void {
    if (this.updated.size === 0) return;
    for (const state of this.updated.values()) {
      const { pixels } = state;
      if (!pixels) continue;
      state.pixels = undefined;
      frame.heldBytes += pixels.length;
      // Its first pixels may still be streaming in, and must not come after these.
      this.loop.uploads.expedite(state.texture);
      this.loop.transfers.add(this.kind, [{ state, pixels }]);
    }
  }

  private add(texture: GpuTexture): Updated {
    const { device } = this.loop;
    const size = rowPitchOf(texture.format, sizeAtMip(texture.width, 1)) * sizeAtMip(texture.height, 1);
    if (texture.mips > 1 && size > device.info.largestBinding)
      throw new FrameplanError('LIMIT_EXCEEDED', 'this adapter cannot make the mips of so large a texture', {
        remedy: 'Create it with `mipmaps: false`.',
      });
    const halved = texture.mips > 1 ? device.createBuffer({ name: 'halved mip', size }) : undefined;
    const state = { texture, halved, pixels: undefined, spare: [] };
    this.updated.set(texture, state);
    return state;
  }

  private declare(prologue: Prologue, { texture, halved }: Updated, pixels: Uint8Array): TaskId[] {
    const mipAt = (mip: number) => ({ mip, mipCount: 1 });
    const bands = bandsOf(texture, pixels);
    const chunks = Math.min(bands.length, prologue.workers);
    const passes: PassDeclaration[] = [
      {
        name: 'update texture',
        module: UPLOAD_PASS,
        params: bands,
        chunks,
        uses: { mip: use.copyDest(texture, mipAt(0)) },
      },
    ];
    for (let mip = 1; halved && mip < texture.mips; mip++) {
      const threads = [sizeAtMip(texture.width, mip), sizeAtMip(texture.height, mip)] as const;
      const rowPitch = rowPitchOf(texture.format, threads[0]);
      const constants = { pitch: rowPitch / 4, isSrgb: Number(texture.format === 'rgba8srgb') };
      const halving = { source: use.read(texture, mipAt(mip - 1)), result: use.write(halved) };
      const copying = { halved: use.copySource(halved), mip: use.copyDest(texture, mipAt(mip)) };
      passes.push(computePass({ name: 'next mip', pipeline: this.pipeline, threads, constants, uses: halving }));
      passes.push({ name: 'copy mip', module: COPY_MIP, params: rowPitch, uses: copying });
    }
    // Materials sample a settled texture with no barrier, so it is left ready for that.
    passes.push({ name: 'settle texture', uses: { texture: use.read(texture) } });
    return passes.map((pass) => prologue.addPass({ ...pass, phase: 'upload', essential: true }, 'afterCopies'));
  }
}
