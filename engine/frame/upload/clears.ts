import type { GpuTexture } from '../../gpu/resources.js';
import { isDepth } from '../../gpu/resources.js';
import type { LiveObjects } from '../app/live-objects.js';
import type { FrameTexture, PassDeclaration } from '../plan/declarations.js';
import { use } from '../plan/declarations.js';
import { type TransferKind, TransferStage } from './transfers.js';

const CLEAR_PASS = new URL('../worker/clear-pass.js', import.meta.url).href;

/** The textures need the `target` usage. */
export function clearPass(textures: readonly FrameTexture[]): PassDeclaration {
  const cleared = (texture: FrameTexture) => (isDepth(texture) ? use.clearedDepth : use.clearedColor)(texture);
  const uses = Object.fromEntries(textures.map((texture, index) => [`texture ${index}`, cleared(texture)]));
  return { name: 'clear', module: CLEAR_PASS, uses };
}

/** For new persistent textures, so that none is read undefined. */
export const clearsOf = (objects: LiveObjects): TransferKind<GpuTexture> => ({
  stage: TransferStage.clear,
  budget: () => 0,
  costOf: () => 0,
  isNeededIn: (frame, texture) => objects.isAliveIn(frame, texture),
  declare: (prologue, textures) => [prologue.addPass({ ...clearPass(textures), essential: true }, 'afterCopies')],
});
