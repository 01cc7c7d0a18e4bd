import type { GpuTexture } from '../../gpu/resources.js';
import { isDepth } from '../../gpu/resources.js';
import type { FrameTexture, PassDeclaration, TaskId } from '../plan/declarations.js';
import { use } from '../plan/declarations.js';
import type { LiveObjects } from './live-objects.js';
import type { FrameHooks } from './pending-frame.js';

const CLEAR_PASS = new URL('../worker/clear-pass.js', import.meta.url).href;

/** The textures need the `target` usage. */
export function clearPass(textures: readonly FrameTexture[]): PassDeclaration {
  const cleared = (texture: FrameTexture) => (isDepth(texture) ? use.clearedDepth : use.clearedColor)(texture);
  const uses = Object.fromEntries(textures.map((texture, index) => [`texture ${index}`, cleared(texture)]));
  return { name: 'clear', module: CLEAR_PASS, uses };
}

/** New textures that last between frames. The next frame to be dispatched clears them, so none is read undefined. */
export class ClearQueue {
  private waiting: GpuTexture[] = [];

  constructor(private readonly objects: LiveObjects) {}

  add(texture: GpuTexture): void {
    this.waiting.push(texture);
  }

  hooksFor(frame: number): FrameHooks {
    let taken: { task: TaskId; textures: GpuTexture[] } | undefined;
    return {
      dispatched: (prologue) => {
        if (this.waiting.length === 0) return;
        const textures = this.waiting.filter((texture) => this.objects.isAliveIn(frame, texture));
        this.waiting = [];
        taken = { task: prologue().addPass({ ...clearPass(textures), essential: true }, 'afterCopies'), textures };
      },
      recorded: ({ wasSent }) => {
        if (taken && !wasSent(taken.task)) this.waiting.push(...taken.textures);
      },
    };
  }
}
