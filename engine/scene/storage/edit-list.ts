import type { Column } from './columns.js';

/** A journal that has grown past this, as in a scene's first frame, is not kept for reuse. */
export const MAX_KEPT_WORDS = 2 ** 21;
const MIN_JOURNAL_WORDS = 1024;

interface ColumnEdit {
  target: Column;
  rowWords: number;
  /** Pairs of first row and count. Their values follow one another in the journal. */
  ranges: Uint32Array;
  versions: Float64Array;
}

export interface SealedEdits {
  moves: { from: Column; to: Column }[];
  clears: { column: Column; start: number; end: number }[];
  writes: ColumnEdit[];
  journal: Uint32Array;
  version: number;
}

export const wordsOf = (column: Column) => new Uint32Array(column.buffer, 0, column.byteLength / 4);

export function copyWords(from: Uint32Array, start: number, to: Uint32Array, destination: number, count: number): void {
  // For a row or two, making the subarray costs more than the copy.
  if (count > 64) to.set(from.subarray(start, start + count), destination);
  else for (let word = 0; word < count; word++) to[destination + word] = from[start + word];
}

/** The edits that one frame seals. */
export class EditList {
  private readonly moves: SealedEdits['moves'] = [];
  private readonly clears: SealedEdits['clears'] = [];
  private readonly writes: ColumnEdit[] = [];
  private readonly sources: Column[] = [];
  private words = 0;

  move(from: Column, to: Column): void {
    if (from.length > 0) this.moves.push({ from, to });
  }

  clear(column: Column, start: number, end: number): void {
    this.clears.push({ column, start, end });
  }

  write(source: Column, target: Column, width: number, ranges: Uint32Array, versions: Float64Array): void {
    const rowWords = (width * source.BYTES_PER_ELEMENT) / 4;
    for (let at = 1; at < ranges.length; at += 2) this.words += ranges[at] * rowWords;
    this.sources.push(source);
    this.writes.push({ target, rowWords, ranges, versions });
  }

  /** Copies the changed values out of the staging copies, if there are any. */
  seal(version: number, spareJournals: Uint32Array[]): SealedEdits | undefined {
    const { moves, clears, writes, words } = this;
    if (moves.length + clears.length + writes.length === 0) return undefined;
    let journal = spareJournals.pop();
    if (!journal || journal.length < words) {
      journal = new Uint32Array(
        new SharedArrayBuffer(4 * (words > MAX_KEPT_WORDS / 2 ? words : words * 2 + MIN_JOURNAL_WORDS)),
      );
    }

    let position = 0;
    for (const [index, { rowWords, ranges }] of writes.entries()) {
      const source = wordsOf(this.sources[index]);
      for (let at = 0; at < ranges.length; at += 2) {
        copyWords(source, ranges[at] * rowWords, journal, position, ranges[at + 1] * rowWords);
        position += ranges[at + 1] * rowWords;
      }
    }
    return { moves, clears, writes, journal, version };
  }
}
