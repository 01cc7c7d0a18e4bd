// An object or a light is in a view if their masks of layers share a bit.
import { checkInteger } from '../common/errors.js';

export const [FIRST_LAYER, ALL_LAYERS] = [1, 0xffffffff];

/** Returns the mask as unsigned. Signed masks are accepted, since JavaScript's bit operators produce them. */
export const checkLayers = (layers: number): number => checkInteger('layers', layers, -(2 ** 31), ALL_LAYERS) >>> 0;
