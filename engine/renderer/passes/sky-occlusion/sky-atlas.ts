import type { Environment } from '../../../scene/environment.js';
import type { ActiveEffects } from '../../effects.js';

/** Tiles along a side of the atlas. Also in sky-occlusion.comp.glsl. */
export const SKY_COLUMNS = 4;
export const SKY_VIEWS = SKY_COLUMNS ** 2;
/** A tile's side in a ground's atlas, which has the same layout. */
export const GROUND_MAP_SIZE = 256;
/** In metres, under a daylight sky. */
const DAYLIGHT_DISTANCE = 50;

/** Only a physical sky says that the scene is in metres, so any other needs a `distance`. */
export const skyDistanceOf = ({ skyOcclusion }: ActiveEffects, { daylight }: Pick<Environment, 'daylight'>): number =>
  skyOcclusion ? skyOcclusion.distance || (daylight ? DAYLIGHT_DISTANCE : 0) : 0;
