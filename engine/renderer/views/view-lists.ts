import { pin } from '../../gpu/pin.js';
import type { CullSource } from '../../scene/jobs/culling.js';
import type { DrawList } from '../../scene/jobs/draw-list.js';
import { fitDrawList, partitionsFor } from '../../scene/jobs/draw-list.js';
import { createShadowedLamps, type LampAtlas, type ShadowedLamps } from '../passes/lamp-shadows/lamp-atlas.js';
import { createSharedDrawTable, type SharedDrawTable } from '../passes/raster/draw-table.js';
import type { ShadowTable } from '../passes/shadow-cache/cache-state.js';
import { SKY_VIEWS } from '../passes/sky-occlusion/sky-atlas.js';

export type TableName = 'camera' | ShadowTable;

/**
 * The draw lists that one view's cull jobs fill and its passes draw. Every frame of the scene reuses them for the view
 * of that index, since one frame's jobs run at a time. A list is absent until a frame needs it.
 */
export interface ViewLists {
  readonly source: CullSource;
  readonly camera: DrawList;
  readonly blended: DrawList | undefined;
  /** The translucent casters of all its shadow maps. */
  readonly tints: DrawList | undefined;
  readonly cascades: readonly DrawList[];
  /** It has a partition for each light that may have a shadow, since only the workers know which do. */
  readonly lamps: DrawList | undefined;
  /** These have a partition for each of the sky's directions. */
  readonly sky: DrawList | undefined;
  readonly ground: DrawList | undefined;
  /** For the entry of the shadow cache that a frame draws. */
  readonly staticCasters: Readonly<Record<ShadowTable, DrawList | undefined>>;
  readonly shadowedLamps: ShadowedLamps;
  readonly tables: Readonly<Record<TableName, SharedDrawTable>>;
}

export interface ListNeeds {
  cascades: number;
  lampAtlas: LampAtlas;
  skyMapSize: number;
  hasGround: boolean;
  hasGroundTints: boolean;
  hasShadowTints: boolean;
}

/** For the shadow maps that a view has never had. Nothing writes it. */
const NO_DRAWS = createSharedDrawTable();

/** Returns `previous` if it still fits. The lists are large, so one is kept even when a frame does not need it. */
export function fitViewLists(
  previous: ViewLists | undefined,
  source: CullSource,
  needs: ListNeeds,
  needsBlended: boolean,
): ViewLists {
  const cascades = Math.max(needs.cascades, previous?.cascades.length ?? 0);
  const lamps = Math.max(needs.lampAtlas.spots + needs.lampAtlas.points, previous?.lamps?.partitions ?? 0);
  const hasBlended = needsBlended || previous?.blended !== undefined;
  const hasTints = needs.hasShadowTints || needs.hasGroundTints || previous?.tints !== undefined;
  const hasSky = needs.skyMapSize > 0 || previous?.sky !== undefined;
  const hasGround = needs.hasGround || previous?.ground !== undefined;
  if (
    previous?.source === source &&
    cascades === previous.cascades.length &&
    lamps === (previous.lamps?.partitions ?? 0) &&
    hasTints === (previous.tints !== undefined) &&
    hasSky === (previous.sky !== undefined) &&
    hasGround === (previous.ground !== undefined) &&
    hasBlended === (previous.blended !== undefined)
  )
    return previous;

  const { cellCount } = source.world;
  const partitions = partitionsFor(cellCount);
  const fitted = (list: DrawList | undefined) =>
    fitDrawList(list, partitions, Math.ceil(cellCount / partitions), source);
  const tableOf = (name: TableName, isNeeded: boolean) => {
    const kept = previous?.tables[name] ?? NO_DRAWS;
    return isNeeded && kept === NO_DRAWS ? createSharedDrawTable() : kept;
  };
  return pin({
    source,
    camera: fitted(previous?.camera),
    blended: hasBlended ? fitted(previous?.blended) : undefined,
    tints: hasTints ? fitted(previous?.tints) : undefined,
    cascades: Array.from({ length: cascades }, (_, index) => fitted(previous?.cascades[index])),
    lamps: lamps > 0 ? fitDrawList(previous?.lamps, lamps, cellCount, source) : undefined,
    sky: hasSky ? fitDrawList(previous?.sky, SKY_VIEWS, cellCount, source) : undefined,
    ground: hasGround ? fitDrawList(previous?.ground, SKY_VIEWS, cellCount, source) : undefined,
    staticCasters: {
      sun: cascades > 0 ? fitted(previous?.staticCasters.sun) : undefined,
      lamps: lamps > 0 ? fitted(previous?.staticCasters.lamps) : undefined,
      sky: hasSky ? fitted(previous?.staticCasters.sky) : undefined,
      ground: hasGround ? fitted(previous?.staticCasters.ground) : undefined,
    },
    shadowedLamps: previous?.shadowedLamps ?? createShadowedLamps(),
    tables: {
      camera: tableOf('camera', true),
      sun: tableOf('sun', cascades > 0),
      lamps: tableOf('lamps', lamps > 0),
      sky: tableOf('sky', hasSky),
      ground: tableOf('ground', hasGround),
    },
  });
}

/** Names one of a view's lists. A number is a cascade. */
export type ListName = 'camera' | 'blended' | 'tints' | 'lamps' | 'sky' | 'ground' | number;

export const listOf = (lists: ViewLists, name: ListName): DrawList =>
  typeof name === 'number' ? lists.cascades[name] : (lists[name] as DrawList);
