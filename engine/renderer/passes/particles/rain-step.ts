import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { RAIN_GROUP_DROPS, rainCapacityFor, rainDropsFor } from '../../jobs/view-blocks.js';
import type { ViewValues } from '../../jobs/view-values.js';

export default (({ effects, surroundings, elapsed, previousRainDensity, previousRainReach }) => {
  const { density, velocity } = surroundings.rain;
  const reach = effects.rain?.distance ?? 0;
  const count = rainDropsFor(density, reach);
  // The rain may have started or grown since the previous frame, and a new capacity may mean a new buffer.
  const isKept =
    previousRainReach === reach && rainCapacityFor(previousRainDensity, reach) === rainCapacityFor(density, reach);
  const keptDrops = isKept ? rainDropsFor(previousRainDensity, reach) : 0;
  return {
    threads: [count],
    constants: { velocity, reach, deltaTime: elapsed, keptDrops, groups: count / RAIN_GROUP_DROPS },
  };
}) satisfies DispatchUpdate<ViewValues>;
