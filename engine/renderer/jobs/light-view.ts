import { cameraOf, derived, type ViewValues } from './view-values.js';

/** Past this many lights, ranges grow no more, since a scene with so many spreads them out. */
const MAX_CROWDING = 256;
/** In metres. Only the GPU knows an automatic exposure, and it may open up for the dimmest light. */
const LEAST_AUTO_RANGE = 30;

/**
 * A light with no range ends where it is too faint to see at this exposure, and later where many add up. The scale goes
 * by steps, so that cached shadows last through a fade.
 */
function defaultRangesOf({ pose, lists }: ViewValues) {
  const { lightCells, lightCellCount } = lists.source.world;
  let lights = 1;
  for (let cell = 0; cell < lightCellCount && lights < MAX_CROWDING; cell++) lights += lightCells.count[cell];
  const crowding = Math.floor(Math.log2(Math.min(lights, MAX_CROWDING)) / 2);
  const stops = crowding - Math.round(pose.isAutoExposed ? Math.min(pose.ev100, 0) : pose.ev100);
  return {
    rangeScale: 2 ** (Math.min(Math.max(stops, -60), 60) / 2),
    leastRange: pose.isAutoExposed ? LEAST_AUTO_RANGE : 0,
  };
}

/** What decides which lights reach into a view, as the culling kernel takes it. */
export const lightViewOf = derived((values) => ({
  planes: cameraOf(values).planes,
  layers: values.layers,
  ...defaultRangesOf(values),
}));
export type LightView = ReturnType<typeof lightViewOf>;
