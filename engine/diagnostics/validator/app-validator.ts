import type { FramePlan } from '../../frame/plan/frame-plan.js';
import type { AppMonitor } from '../../frame/plan/monitors.js';
import type { Entry } from './journal.js';
import { ThreadValidator } from './thread-validator.js';

/** The app thread's validator. It learns fence values from the frames that are reported complete. */
export class AppValidator extends ThreadValidator implements AppMonitor {
  /** Held until the first frame: the first resources are created before the submit thread joins the journal. */
  private readonly unsent: Entry[] = [];
  private isClosed = false;

  override enterFrame(plan: FramePlan): void {
    super.enterFrame(plan);
    for (const entry of this.unsent.splice(0)) this.journal.write(entry);
  }

  frameCompleted({ number, slot }: FramePlan): void {
    if (this.isClosed) return;
    this.frame = number;
    this.learn(this.evidenceFor(slot));
  }

  override close(): void {
    if (!this.isClosed) super.close();
    this.isClosed = true;
  }

  protected override announce(entry: Entry): void {
    this.unsent.push(entry);
  }
}
