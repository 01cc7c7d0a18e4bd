import type { Environment } from '../../../scene/environment.js';
import type { ActiveEffects } from '../../effects.js';

/** Tiles along a side of the atlas. Also in sky-occlusion.comp.glsl. */
export const SKY_COLUMNS = 4;
export const SKY_VIEWS = SKY_COLUMNS ** 2;
/** A tile's side, where a ground has the atlas. */
export const GROUND_MAP_SIZE = 256;
/** In metres, under a daylight sky. */
const DAYLIGHT_DISTANCE = 50;

/** Only a physical sky says that the scene is in metres, so any other needs a `distance`. A ground takes the maps. */
export const skyDistanceOf = (
  { skyOcclusion }: ActiveEffects,
  { daylight, ground }: Pick<Environment, 'daylight' | 'ground'>,
): number => (skyOcclusion && !ground ? skyOcclusion.distance || (daylight ? DAYLIGHT_DISTANCE : 0) : 0);
