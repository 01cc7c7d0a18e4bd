import { checkKeys, type Keys } from '../../common/options.js';
import type { Placement } from '../scene-object.js';

const placementKeys: Keys<Placement> = {
  name: 0,
  parent: 0,
  position: 0,
  rotation: 0,
  scale: 0,
  visible: 0,
  castShadow: 0,
  layers: 0,
};

/** Splits options into a placement, and the values that `defaults` names. Undefined values are left out of both. */
export function splitOptions<Values extends object>(
  name: string,
  options: Placement,
  defaults: Values,
): [Placement, Partial<Values>] {
  checkKeys(name, options, { ...defaults, ...placementKeys });
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const among = (keys: object) => Object.fromEntries(given.filter(([key]) => Object.hasOwn(keys, key)));
  return [among(placementKeys), among(defaults) as Partial<Values>];
}

/** Arrays are copied, and textures are not. */
export const copyValues = <Values extends object>(values: Values): Values =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, Array.isArray(value) ? structuredClone(value) : value]),
  ) as Values;
