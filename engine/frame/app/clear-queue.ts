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

/** New persistent textures. The next frame to be prepared clears them, so none is read undefined. */
export class ClearQueue {
  private readonly waiting: GpuTexture[] = [];

  constructor(private readonly objects: LiveObjects) {}

  add(texture: GpuTexture): void {
    this.waiting.push(texture);
  }

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  /** For the frame that is being prepared. */
  hooksFor(frame: number): FrameHooks {
    const textures = this.waiting.splice(0).filter((texture) => this.objects.isAliveIn(frame, texture));
    let task: TaskId;
    return {
      prepared(prologue) {
        task = prologue().addPass({ ...clearPass(textures), essential: true }, 'afterCopies');
      },
      recorded: ({ wasSent }) => {
        if (!wasSent(task)) this.waiting.push(...textures);
      },
    };
  }
}
