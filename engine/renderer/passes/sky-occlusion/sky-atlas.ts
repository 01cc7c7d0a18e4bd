import type { ActiveEffects } from '../../effects.js';

/** Tiles along a side of the atlas. Also in sky-occlusion.comp.glsl. */
export const SKY_COLUMNS = 4;
export const SKY_VIEWS = SKY_COLUMNS ** 2;
/** Under a daylight sky. A texel is then about as wide as a wall is thick. */
const METRES_PER_TEXEL = 0.1;

/** Only a physical sky says that the scene is in metres, so any other needs a `distance`. */
export const skyDistanceOf = ({ skyOcclusion }: ActiveEffects, hasDaylight: boolean): number =>
  skyOcclusion ? skyOcclusion.distance || (hasDaylight ? skyOcclusion.size * METRES_PER_TEXEL : 0) : 0;
