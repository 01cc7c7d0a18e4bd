import type { FrameBuilder } from '../frame/app/frame-builder.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import { type PassContext, type ResourceUse, use } from '../frame/plan/declarations.js';
import type { GpuTexture, TextureView } from '../gpu/resources.js';
import { DRAWN } from './render-context.js';

const name = 'blank';

/** One texel, for the bindings of what is switched off. It is depth, since it also stands in for shadow maps. */
export class Blank {
  private texture: GpuTexture | undefined;
  private isCleared = false;

  constructor(private readonly loop: FrameLoop) {}

  /** Every frame clears it until one of them has been sent. */
  addTo(frame: FrameBuilder): ResourceUse {
    this.texture ??= this.loop.device.createTexture({ name, format: 'depth16', width: 1, height: 1, usage: DRAWN });
    if (!this.isCleared) {
      frame.addPass({ name, module: import.meta.url, uses: { blank: use.clearedDepth(this.texture) } });
      frame.whenRecorded.push((_, failed) => {
        this.isCleared ||= !failed;
      });
    }
    return use.read(this.texture);
  }
}

export default function recordClear({ commands, resources }: PassContext<undefined>): void {
  commands.beginRendering({ depth: { view: resources.blank as TextureView, clear: 0 } });
  commands.endRendering();
}
