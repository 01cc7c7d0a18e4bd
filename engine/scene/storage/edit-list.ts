import type { FrameBuilder } from '../../frame/app/frame-builder.js';
import type { JobContext, TaskId } from '../../frame/plan/declarations.js';
import type { Column } from './columns.js';
import { CELL_ROWS } from './columns.js';

/** A journal that has grown past this, as in a scene's first frame, is not kept for reuse. */
const LARGEST_KEPT_WORDS = 2 ** 20;
const SMALLEST_JOURNAL_WORDS = 1024;

interface ColumnEdit {
  target: Column;
  rowWords: number;
  /** Pairs of first row and count. Their values follow one another in the journal. */
  ranges: Uint32Array;
  versions: Float64Array;
}

interface SealedEdits {
  moves: { from: Column; to: Column }[];
  writes: ColumnEdit[];
  journal: Uint32Array;
  version: number;
}

const wordsOf = (column: Column) => new Uint32Array(column.buffer, 0, column.byteLength / 4);

function copyWords(from: Uint32Array, start: number, to: Uint32Array, destination: number, count: number): void {
  // For a row or two, making the subarray costs more than the copy.
  if (count > 64) to.set(from.subarray(start, start + count), destination);
  else for (let word = 0; word < count; word++) to[destination + word] = from[start + word];
}

/** The edits that one frame seals. */
export class EditList {
  private readonly moves: SealedEdits['moves'] = [];
  private readonly writes: ColumnEdit[] = [];
  private readonly sources: Column[] = [];
  private words = 0;

  move(from: Column, to: Column): void {
    if (from.length > 0) this.moves.push({ from, to });
  }

  write(source: Column, target: Column, width: number, ranges: number[], versions: Float64Array): void {
    const rowWords = (width * source.BYTES_PER_ELEMENT) / 4;
    for (let at = 1; at < ranges.length; at += 2) this.words += ranges[at] * rowWords;
    this.sources.push(source);
    this.writes.push({ target, rowWords, ranges: new Uint32Array(ranges), versions });
  }

  /** Copies the changed values out of the staging copies, and adds the job that applies them, if there are any. */
  addTo(frame: FrameBuilder, version: number, spareJournals: Uint32Array[]): TaskId[] {
    const { moves, writes, words } = this;
    if (moves.length === 0 && writes.length === 0) return [];
    let journal = spareJournals.pop();
    if (!journal || journal.length < words) {
      journal = new Uint32Array(
        new SharedArrayBuffer(4 * (words > LARGEST_KEPT_WORDS ? words : words * 2 + SMALLEST_JOURNAL_WORDS)),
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
    if (words <= LARGEST_KEPT_WORDS) frame.whenRecorded.push(() => spareJournals.push(journal));
    const params: SealedEdits = { moves, writes, journal, version };
    return [frame.addJob({ name: 'apply edits', phase: 'update', module: import.meta.url, params, essential: true })];
  }
}

export default function applyEdits({ params: { moves, writes, journal, version } }: JobContext<SealedEdits>): void {
  for (const { from, to } of moves) to.set(from);
  let position = 0;
  for (const { target, rowWords, ranges, versions } of writes) {
    const words = wordsOf(target);
    for (let at = 0; at < ranges.length; at += 2) {
      const [first, count] = [ranges[at], ranges[at + 1]];
      copyWords(journal, position, words, first * rowWords, count * rowWords);
      position += count * rowWords;
      versions.fill(version, Math.floor(first / CELL_ROWS), Math.ceil((first + count) / CELL_ROWS));
    }
  }
}
