import { FrameplanError } from '../../common/errors.js';
import { sceneLayout } from '../../gpu/protocol.js';

const ROW_BITS = sceneLayout.rowBits;
/** Ids stay small integers. A row that has used up its generations is never handed out again. */
const LAST_GENERATION = 2 ** 10 - 1;

export const rowOf = (id: number): number => id & (2 ** ROW_BITS - 1);

/** What a disposed row's `id` column holds. No id is equal to it. */
export const NO_ID = 0xffffffff;

const [FREE, USED, SPENT] = [0, 1, 2];

/**
 * Allocates a table's rows as ids: the row in the low bits, and a generation above it to detect stale ids. The lowest
 * free row is used first, so that the table's copies on the GPU can shrink.
 */
export class Rows {
  /** One past the last row that is in use. */
  end = 0;
  private readonly states = new Uint8Array(2 ** ROW_BITS);
  private readonly nextIds: number[] = [];
  /** No row below it is free. */
  private lowestFree = 0;

  constructor(private readonly plural: string) {}

  /** One past the last row that has ever been used. */
  get count(): number {
    return this.nextIds.length;
  }

  take(): number {
    const row = this.states.indexOf(FREE, this.lowestFree);
    if (row < 0) throw new FrameplanError('LIMIT_EXCEEDED', `an engine holds at most ${2 ** ROW_BITS} ${this.plural}`);
    const id = this.nextIds[row] ?? row;
    this.nextIds[row] = id + 2 ** ROW_BITS;
    this.states[row] = USED;
    this.lowestFree = row + 1;
    this.end = Math.max(this.end, row + 1);
    return id;
  }

  give(id: number): void {
    const row = rowOf(id);
    this.states[row] = id >> ROW_BITS < LAST_GENERATION ? FREE : SPENT;
    this.lowestFree = Math.min(this.lowestFree, row);
    if (row === this.end - 1) this.end = this.states.lastIndexOf(USED, row) + 1;
  }
}
