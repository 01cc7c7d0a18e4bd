// Submit thread: presents the frames that were fully submitted.

import type { FenceValue, Handle } from '../../gpu/addon.js';
import type { Queues } from '../../gpu/queues.js';
import type { Presentation } from '../plan/plan-outline.js';
import type { SubmitLog } from './submit-log.js';

interface DuePresentation extends Presentation {
  frame: number;
  /** The signal of the picture's batch. It is held back, so that it covers the copy to the back buffer too. */
  end: FenceValue;
}

export class Presenter {
  due: DuePresentation | undefined;
  /** The picture that each swap chain's copies read, while its back buffers fit the window. */
  private readonly configured = new Map<Handle<'swap chain'>, Handle<'texture'>>();

  constructor(
    private readonly queues: Queues,
    private readonly log?: SubmitLog,
  ) {}

  /** For a frame that failed after its picture's batch was sent. */
  cancel(): void {
    if (this.due) this.queues.submit('graphics', { signals: [this.due.end] });
    this.due = undefined;
  }

  /** Call before any later submit. */
  presentWhatIsDue(): void {
    if (!this.due) return;
    const { swapChain, picture, frame, end } = this.due;
    this.due = undefined;
    const endCall = this.log?.begin('present', frame);
    // Configuring flushes the GPU. It is needed only at first and after a resize.
    if (this.configured.get(swapChain) !== picture) this.queues.configure(swapChain, picture);
    if (this.queues.present(swapChain)) this.configured.set(swapChain, picture);
    else this.configured.delete(swapChain);
    this.queues.submit('graphics', { signals: [end] });
    endCall?.();
  }
}
