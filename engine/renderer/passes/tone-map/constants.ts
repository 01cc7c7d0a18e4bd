import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { toneCurves } from '../../effects.js';
import type { ViewValues } from '../../jobs/view-values.js';

/** Neutral's toe takes off a studio's reflections. Outdoors it would turn all shade dark and garish. */
const curveIndexOf = (curve: (typeof toneCurves)[number], hasDaylight: boolean) =>
  toneCurves.indexOf(curve !== 'auto' ? curve : hasDaylight ? 'soft' : 'neutral');

export default (({ effects, surroundings: { background, daylight } }) => ({
  constants: {
    background: typeof background === 'string' ? [0, 0, 0, background === 'transparent' ? 0 : 1] : [...background, 1],
    bloomShare: effects.bloom?.strength ?? 0,
    curve: effects.toneMap ? curveIndexOf(effects.toneMap.curve, daylight !== undefined) : 0,
    dither: effects.dither?.strength ?? 0,
  },
})) satisfies DispatchUpdate<ViewValues>;
