// An object or a light is in a view if their masks of layers share a bit.
import { checkInteger } from '../common/errors.js';

export const [FIRST_LAYER, ALL_LAYERS] = [1, 0xffffffff];

/** Returns it unsigned. JavaScript's bit operators give signed results, so those are taken too. */
export const checkLayers = (layers: number): number => checkInteger('layers', layers, -(2 ** 31), ALL_LAYERS) >>> 0;
