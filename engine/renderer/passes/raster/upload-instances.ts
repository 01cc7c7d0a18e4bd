// The jobs that copy the culled instances into the room that build-table.ts left for them.

import type { JobContext } from '../../../frame/plan/declarations.js';
import { writeBuffer } from '../../../gpu/resources.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { readTable } from './draw-table.js';
import { type RasterTarget, viewportsOf } from './raster-target.js';

export default function uploadInstances({ params, values, chunk, chunks }: JobContext<RasterTarget, ViewValues>): void {
  const { uploaded, drawWords } = readTable(values.lists.tables[params.table]);
  let offset = uploaded.offset + drawWords * 4;
  let run = 0;
  for (const list of new Set(viewportsOf(params, values).map((viewport) => viewport.list))) {
    for (let partition = 0; partition < list.partitions; partition++) {
      const count = list.counts[partition * 2] > 0 ? list.counts[partition * 2 + 1] : 0;
      const start = partition * list.instancesEach;
      if (count > 0 && run++ % chunks === chunk)
        writeBuffer(uploaded.buffer, offset, list.instances.subarray(start, start + count));
      offset += count * 4;
    }
  }
}
