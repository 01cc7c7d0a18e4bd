import type { ActiveEffects } from '../../effects.js';

/** Tiles along a side of the atlas. Also in sky-occlusion.comp.glsl. */
export const SKY_COLUMNS = 4;
export const SKY_VIEWS = SKY_COLUMNS ** 2;
/** In metres, under a daylight sky. */
const DAYLIGHT_DISTANCE = 50;

/** Only a physical sky says that the scene is in metres, so any other needs a `distance`. */
export const skyDistanceOf = ({ skyOcclusion }: ActiveEffects, hasDaylight: boolean): number =>
  skyOcclusion ? skyOcclusion.distance || (hasDaylight ? DAYLIGHT_DISTANCE : 0) : 0;
