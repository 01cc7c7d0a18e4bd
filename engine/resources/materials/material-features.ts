// Which passes a material's values call for.

import { DISPLACING, Feature } from '../draw-features.js';
import { extensionFactors, factorNames } from './extension-schema.js';
import type { MaterialValues } from './material-options.js';

/** A blended surface casts a whole shadow where its alpha reaches this. */
export const SOLID_ALPHA = 0.98;

const alphaFeatures = { opaque: 0, mask: Feature.masked, blend: Feature.blended, additive: Feature.blended };
const enablingNames = factorNames.filter((name) => extensionFactors[name].enables);

function isInitial(values: MaterialValues, name: (typeof factorNames)[number]): boolean {
  const [value, { initial }] = [values[name], extensionFactors[name]];
  if (typeof value === 'number' || typeof initial === 'number') return value === initial;
  return value.every((part, index) => part === initial[index]);
}

/** Whether it has lobes that the G-buffer cannot hold. */
export const isExtended = (values: MaterialValues): boolean =>
  !values.unlit &&
  (values.specularIntensityMap !== null ||
    values.specularColorMap !== null ||
    enablingNames.some((name) => !isInitial(values, name)));

export const isDisplacing = ({ surface }: MaterialValues): boolean => surface?.version.code.displaces === true;

/** How far its vertices may be from the mesh's. */
export const reachOf = (values: MaterialValues): number => (isDisplacing(values) ? values.maxDisplacement : 0);

const isTransmissive = ({ transmission, unlit, alphaMode }: MaterialValues) =>
  transmission > 0 && !unlit && alphaMode !== 'additive';

/** All its bits, but `detailed` only if it displaces. A ray through a solid is traced from the front face, so that has no back faces. */
export function materialFeaturesOf(values: MaterialValues): number {
  const isSolidGlass = isTransmissive(values) && values.thickness > 0;
  return (
    alphaFeatures[values.alphaMode] |
    (values.doubleSided && !isSolidGlass ? Feature.doubleSided : 0) |
    (isDisplacing(values) ? DISPLACING : 0) |
    (isExtended(values) ? Feature.extended : 0) |
    (isTransmissive(values) ? Feature.transmissive : 0)
  );
}

/** Whether any of it may be solid enough for a shadow map. The rest only tints shadows. */
export function castsShadow(values: MaterialValues): boolean {
  const { alphaMode, opacity, surface } = values;
  if (alphaMode === 'additive' || isTransmissive(values)) return false;
  return alphaMode !== 'blend' || opacity >= SOLID_ALPHA || surface !== null;
}
