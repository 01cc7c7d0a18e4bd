import type { ViewShape } from '../../frame-shape.js';
import { MAX_LEVEL } from '../lamp-shadows/lamp-atlas.js';
import { CUBE_FACES } from '../lamp-shadows/lamp-projection.js';
import type { ShadowTable } from '../shadow-cache/cache-state.js';
import { GROUND_MAP_SIZE, SKY_COLUMNS, SKY_VIEWS } from '../sky-occlusion/sky-atlas.js';

/** The sizes of a shadow map's layers and viewports, and the most viewports that it can have. */
export function mapShapeOf({ cascades, shadowSize, lampAtlas, skyMapSize, hasGround }: ViewShape, table: ShadowTable) {
  if (table === 'sun') {
    const size = shadowSize;
    return { width: size, height: size, layers: cascades, cellSize: size, slotSize: size, viewports: cascades };
  }
  if (table === 'sky' || table === 'ground') {
    const tile = table === 'sky' ? skyMapSize : hasGround ? GROUND_MAP_SIZE : 0;
    const size = tile * SKY_COLUMNS;
    return {
      width: size,
      height: size,
      layers: 1,
      cellSize: tile,
      slotSize: tile,
      viewports: size > 0 ? SKY_VIEWS : 0,
    };
  }
  const { spots, points, slotSize, columns } = lampAtlas;
  const size = slotSize * columns;
  return {
    width: size,
    height: size,
    layers: 1,
    cellSize: slotSize >> MAX_LEVEL,
    slotSize,
    viewports: spots + points * CUBE_FACES,
  };
}
