import type { PendingFrame } from '../../frame/app/pending-frame.js';
import type { Group } from '../group.js';
import type { SceneCore } from '../scene-core.js';
import type { SealedEdits } from '../storage/edit-list.js';

/** What decides a row's box, and then what else a query reads. */
const boxColumns = ['position', 'rotation', 'scale', 'mesh', 'visible', 'layers'];
const queryColumns = [...boxColumns, 'material', 'clip', 'clipTime', 'nextClip', 'nextClipOffset', 'blend'];

/** The copying stops after this many ticks with no query. */
const MAX_IDLE_TICKS = 120;

/**
 * Systems write only the render copies, which the app thread may not read while a frame's jobs run. So while a scene
 * is being queried, each frame ends by copying what they wrote to the staging copies.
 */
export class SystemResults {
  /** The edits of the frames whose jobs have not ended, oldest first. The staging copies are ahead by these. */
  readonly unapplied: SealedEdits[] = [];
  /** How many more ticks will copy. */
  ticksLeft = 0;
  /** The version of the last frame whose results are whole in the staging copies. */
  private copiedAt = 0;

  constructor(
    private readonly scene: SceneCore,
    private readonly groups: ReadonlySet<Group>,
  ) {}

  /** Call before a query. If the copying had stopped, it waits for a tick in progress. */
  keepCopying(): void {
    const hadStopped = this.ticksLeft === 0;
    this.ticksLeft = MAX_IDLE_TICKS;
    if (!hadStopped) return;
    const { loop } = this.scene;
    const version = loop.frameNumber;
    // It rejects only if the engine stops, which the frames report.
    loop.afterLatestJobs(() => this.copy(version)).catch(() => {});
    if (![...this.groups].some(({ rows }) => rows.changedAt > this.copiedAt && rows.systemColumns.size > 0)) return;
    loop.readWholeTick((applied) =>
      this.copy(
        this.copiedAt,
        this.unapplied.filter((edits) => edits.version > applied),
      ),
    );
  }

  addTo(frame: PendingFrame): void {
    this.ticksLeft--;
    frame.hooks.push({ recorded: () => this.copy(frame.number + 1) });
  }

  private copy(version: number, unapplied = this.unapplied): void {
    for (const { rows } of this.groups) {
      if (rows.changedAt <= this.copiedAt) continue;
      for (const name of rows.systemColumns) {
        if (queryColumns.includes(name)) rows.copyBack(name, unapplied);
        if (boxColumns.includes(name)) rows.watcher?.noteAll();
      }
    }
    this.copiedAt = version;
  }
}
