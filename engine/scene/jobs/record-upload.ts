// Copies the records that this frame's transforms staged. They land in the frame's copy of the objects, which nothing
// reads, so the copy queue never waits. The GPU takes them from there.

import type { PassContext } from '../../frame/plan/declarations.js';
import { type BufferRange, rangeOf, uploadBufferAt } from '../../gpu/resources.js';
import { CELL_BYTES, STAGED_WORDS, type TransformParams } from './transform-job.js';

export default function uploadRecords({ commands, resources, params }: PassContext<TransformParams>): void {
  const { cells, cellCount } = params.world;
  const objects = (resources.objects as BufferRange).buffer;
  for (let cell = 0; cell < cellCount; cell++) {
    const at = cell * STAGED_WORDS;
    if (cells.version[cell] !== params.version || cells.staged[at + 2] === 0) continue;
    const [handle, offset, size] = [cells.staged[at], cells.staged[at + 1], cells.staged[at + 2]];
    const buffer = uploadBufferAt('records', handle, offset + size);
    commands.copyBuffer(rangeOf(buffer, offset, size), rangeOf(objects, cell * CELL_BYTES, size));
  }
}
