// A tick's first job: brings the render copies up to date with the edits that its frame sealed.
import type { JobContext } from '../../frame/plan/declarations.js';
import { CELL_ROWS } from '../storage/columns.js';
import type { SealedEdits } from '../storage/edit-list.js';
import { copyWords, wordsOf } from '../storage/edit-list.js';

export default function applyEdits({
  params: { moves, clears, writes, journal, version },
}: JobContext<SealedEdits>): void {
  for (const { from, to } of moves) to.set(from);
  for (const { column, start, end } of clears) column.fill(0, start, end);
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
