import type { ViewShape } from '../../frame-shape.js';
import { MAX_LEVEL } from '../lamp-shadows/lamp-atlas.js';
import { CUBE_FACES } from '../lamp-shadows/lamp-projection.js';
import type { ShadowTable } from '../shadow-cache/cache-state.js';
import { SKY_COLUMNS, SKY_VIEWS } from '../sky-occlusion/sky-atlas.js';

/** The sizes of a shadow map's layers and viewports, and the most viewports that it can have. */
export function mapShapeOf({ cascades, shadowSize, lampAtlas, skyMapSize }: ViewShape, table: ShadowTable) {
  if (table === 'sun') {
    const size = shadowSize;
    return { width: size, height: size, layers: cascades, cellSize: size, slotSize: size, viewports: cascades };
  }
  if (table === 'sky') {
    const size = skyMapSize * SKY_COLUMNS;
    return {
      width: size,
      height: size,
      layers: 1,
      cellSize: skyMapSize,
      slotSize: skyMapSize,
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
