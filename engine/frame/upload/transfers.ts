// Work that is done once, and that every later frame relies on: uploads, clears, and textures derived from others.
// What a failed frame did not send is redone by the next frame to be prepared, even one that is already frozen.

import type { FrameHooks } from '../app/pending-frame.js';
import type { Prologue } from '../app/prologue.js';
import type { TaskId } from '../plan/declarations.js';

/** In the order that they take effect. A stage may read or overwrite what the ones before it wrote. */
export const TransferStage = { upload: 0, stream: 1, clear: 2, update: 3, derive: 4 } as const;

export interface TransferKind<Item> {
  readonly stage: (typeof TransferStage)[keyof typeof TransferStage];
  /** How much lost work one frame can take on, in the units of `costOf`. */
  budget(): number;
  costOf(item: Item): number;
  /** False once its destination is gone. */
  isNeededIn(frame: number, item: Item): boolean;
  /** Of the items with one key, only the latest is sent. */
  keyOf?(item: Item): unknown;
  /** The tasks must be essential, and harmless to repeat. */
  declare(prologue: Prologue, items: readonly Item[]): TaskId[];
  /** Its frame's jobs have ended, and it will not be sent again. */
  release?(item: Item): void;
}

type Work = Map<TransferKind<unknown>, unknown[]>;

function latestOfEachKey(kind: TransferKind<unknown>, items: unknown[]): unknown[] {
  return kind.keyOf ? [...new Map(items.map((item) => [kind.keyOf?.(item), item])).values()] : items;
}

/** How many of the first items fit in the budget. One always does. */
function countWithin(kind: TransferKind<unknown>, items: readonly unknown[], budget: number): number {
  let spent = 0;
  const over = items.findIndex((item) => {
    spent += kind.costOf(item);
    return spent > budget;
  });
  return over < 0 ? items.length : Math.max(over, 1);
}

/** Assigns transfers to frames, and keeps them until they have been sent. App thread. */
export class Transfers {
  private next: Work | undefined;
  private readonly frozen = new Map<number, Work>();
  private lost: Work = new Map();

  /** For the frame that is being frozen, or else the next. */
  add<Item>(kind: TransferKind<Item>, items: readonly Item[]): void {
    if (items.length === 0) return;
    this.next ??= new Map();
    const all = this.next.get(kind) ?? [];
    this.next.set(kind, all);
    for (const item of items) all.push(item);
  }

  /** Call at the end of a freeze. */
  seal(frame: number): void {
    if (this.next) this.frozen.set(frame, this.next);
    this.next = undefined;
  }

  /**
   * Call once, as the frame is prepared. If more was lost than one frame can send, `isBehind` is true, and the frame
   * must not draw.
   */
  take(frame: number): (FrameHooks & { isBehind: boolean }) | undefined {
    if (this.lost.size === 0 && !this.frozen.has(frame)) return undefined;
    const [due, deferred] = this.split(frame, this.lost, this.frozen.get(frame) ?? new Map());
    this.frozen.delete(frame);
    this.lost = deferred;
    let tasks: TaskId[][] = [];
    return {
      isBehind: deferred.size > 0,
      prepared(prologue) {
        tasks = Array.from(due, ([kind, items]) => kind.declare(prologue(), items));
      },
      recorded: ({ wasSent }) => {
        // A stage that was sent after a lost one has read what was not there, or will be overwritten.
        let isLost = false;
        for (const [at, [kind, items]] of [...due].entries()) {
          isLost ||= !tasks[at].every(wasSent);
          if (isLost) this.lost.set(kind, [...items, ...(this.lost.get(kind) ?? [])]);
          else if (kind.release) for (const item of items) kind.release(item);
        }
      },
    };
  }

  private split(frame: number, lost: Work, own: Work): [due: Work, deferred: Work] {
    const [due, deferred]: Work[] = [new Map(), new Map()];
    for (const kind of [...new Set([...lost.keys(), ...own.keys()])].sort((a, b) => a.stage - b.stage)) {
      const [redone = [], fresh = []] = [lost.get(kind), own.get(kind)];
      const needed = [...redone, ...fresh].filter((item) => kind.isNeededIn(frame, item));
      const items = latestOfEachKey(kind, needed);
      const freshCost = fresh.reduce((sum: number, item) => sum + kind.costOf(item), 0);
      const count = deferred.size > 0 ? 0 : countWithin(kind, items, Math.max(kind.budget(), freshCost));
      if (count > 0) due.set(kind, items.slice(0, count));
      if (count < items.length) deferred.set(kind, items.slice(count));
    }
    return [due, deferred];
  }
}
