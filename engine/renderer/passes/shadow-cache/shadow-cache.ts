// Cached shadow maps, as in Sousa and Geffroy, "The Devil is in the Details: idTech 666", 2016. A kept buffer has an
// entry for each cascade or tile, with its static casters. A frame starts from that, and draws only what moves.

import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import type { Pooled } from '../../../frame/app/memory/resource-pool.js';
import type { GpuBuffer } from '../../../gpu/resources.js';
import type { LibraryFrame } from '../../../resources/library.js';
import { isSamePoint } from '../../../scene/origin.js';
import type { ViewShape } from '../../frame-shape.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { KeptResources } from '../../kept-resources.js';
import { usedCompute } from '../raster/draw-table.js';
import { mapShapeOf } from '../shadow/map-shape.js';
import {
  createCacheState,
  createEntries,
  SHADOW_TABLES,
  type ShadowCacheState,
  type ShadowTable,
} from './cache-state.js';

/** A cache is as large as its maps, so only a frame's first views have one. */
export const MAX_CACHED_VIEWS = 4;
/** A view gets a cache after this many frames with no cut. */
const MIN_AGE = 4;

function wordsOf(shape: ViewShape, table: ShadowTable): number {
  const { width, height, layers } = mapShapeOf(shape, table);
  return width * height * layers;
}

const hasSameMaps = (a: ViewShape, b: ViewShape) =>
  a.cascades === b.cascades &&
  a.shadowSize === b.shadowSize &&
  a.skyMapSize === b.skyMapSize &&
  a.hasGround === b.hasGround &&
  a.lampAtlas.spots === b.lampAtlas.spots &&
  a.lampAtlas.points === b.lampAtlas.points &&
  a.lampAtlas.slotSize === b.lampAtlas.slotSize;

/** The cache of the views at one index. App thread, as frames are prepared. */
export class ShadowCache implements Pooled {
  private readonly kept: KeptResources;
  private state: ShadowCacheState | undefined;
  private last: { values: ViewValues; shape: ViewShape; library: LibraryFrame } | undefined;

  constructor(loop: FrameLoop) {
    this.kept = new KeptResources(loop);
  }

  get bytes(): number {
    return this.kept.bytes;
  }

  /** `before` is of the view's previous frame, if that was recorded whole and no cut came after it. */
  continueWith(values: ViewValues, before: ViewValues | undefined, shape: ViewShape, library: LibraryFrame) {
    const { last } = this;
    this.last = { values, shape, library };
    const isUnbroken =
      last !== undefined &&
      last.values === before &&
      isSamePoint(before.origin, values.origin) &&
      hasSameMaps(last.shape, shape) &&
      last.library.castersVersion === library.castersVersion;
    if (!isUnbroken || values.age < MIN_AGE || shape.index >= MAX_CACHED_VIEWS) this.state = undefined;
    else this.fit(values, shape);
    return this.state;
  }

  /** A table that is not cached has a placeholder, which no pass touches. */
  bufferOf(shape: ViewShape, table: ShadowTable, state: ShadowCacheState | undefined): GpuBuffer {
    return state?.[table]
      ? this.kept.buffer(`${table} cache`, wordsOf(shape, table) * 4)
      : this.kept.buffer(`${table} cache placeholder`, 4);
  }

  destroy(): void {
    this.kept.destroy();
  }

  /** A map with few triangles is quicker to draw than to restore. */
  private fit({ lists }: ViewValues, shape: ViewShape): void {
    const { state } = this;
    const { cellCount } = lists.source.world;
    const wants = (table: ShadowTable) =>
      wordsOf(shape, table) > 0 && (state?.[table] !== undefined || usedCompute(lists.tables[table]));
    const fits = (state?.cells.versions.length ?? cellCount) >= cellCount;
    if (fits && SHADOW_TABLES.every((table) => state?.[table] || !wants(table))) return;
    const entriesOf = (table: ShadowTable) =>
      wants(table) ? createEntries(mapShapeOf(shape, table).viewports, wordsOf(shape, table)) : undefined;
    this.state = createCacheState(Math.ceil(cellCount * 1.25), {
      sun: entriesOf('sun'),
      lamps: entriesOf('lamps'),
      sky: entriesOf('sky'),
      ground: entriesOf('ground'),
    });
  }
}
