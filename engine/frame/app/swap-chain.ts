import type { Handle, WindowLink } from '../../gpu/addon.js';
import type { GpuTexture } from '../../gpu/resources.js';
import { use } from '../plan/declarations.js';
import type { FrameBuilder } from './frame-builder.js';
import type { FrameLoop } from './frame-loop.js';

/** The app thread's end of a swap chain: the offscreen picture that frames write. Back buffers are the submit thread's. */
export class SwapChain {
  private readonly handle: Handle<'swap chain'>;
  private picture: GpuTexture | undefined;

  constructor(
    private readonly loop: FrameLoop,
    window: WindowLink,
    vsync: boolean,
  ) {
    this.handle = loop.device.createSwapChain(window, vsync);
  }

  /** It is the same texture until the size changes, since the copies to the back buffers are recorded once. */
  pictureOf([width, height]: readonly [number, number]): GpuTexture {
    const previous = this.picture;
    if (previous?.width === width && previous.height === height) return previous;
    const usage = ['storage', 'sampled'] as const;
    this.picture = this.loop.device.createTexture({ name: 'picture', format: 'rgba8unorm', width, height, usage });
    if (previous) this.loop.destroy(previous);
    return this.picture;
  }

  /** Shows the picture as the passes so far leave it, unless the frame fails. */
  present(frame: FrameBuilder): void {
    if (!this.picture) return;
    const task = frame.addPass({ name: 'present', uses: { picture: use.copySource(this.picture) }, keep: true });
    frame.presentation = { swapChain: this.handle, picture: this.picture.handle, task };
  }

  /** The window's messages must be pumped until this resolves, since a present may wait for them. */
  async destroy(): Promise<void> {
    await this.loop.flush();
    this.loop.device.destroySwapChain(this.handle);
    if (this.picture) this.loop.destroy(this.picture);
  }
}
