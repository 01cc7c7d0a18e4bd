import { FrameplanError } from '../../common/errors.js';
import type { PendingFrame } from './pending-frame.js';

/** Each frame that waits in line takes some kilobytes, and holds its edits. */
const [MAX_FRAMES, MAX_BYTES] = [32_768, 2 ** 31];

/** Limits what frozen frames may hold while they wait to be recorded. App thread. */
export class WaitingLine {
  private bytes = 0;

  /** Call at the end of the frame's freeze. */
  join({ heldBytes }: PendingFrame): void {
    this.bytes += heldBytes;
  }

  /** Call when its jobs have ended. */
  leave({ heldBytes }: PendingFrame): void {
    this.bytes -= heldBytes;
  }

  /** `frames` have been frozen and have not completed. */
  checkRoom(frames: number): void {
    if (frames < MAX_FRAMES && this.bytes < MAX_BYTES) return;
    const most = `${MAX_FRAMES} frames, with ${MAX_BYTES / 2 ** 30} GiB of edits,`;
    throw new FrameplanError('LIMIT_EXCEEDED', `at most ${most} may wait in line`, {
      remedy: 'Await a frame or a still before you ask for more.',
    });
  }
}
