import { FrameplanError, shown } from '../../common/errors.js';
import { checkAmounts, checkNumbers, type Vec2Like, type Vec3Like } from '../../common/values.js';
import type { Library } from '../../resources/library.js';
import type { Texture } from '../../resources/textures/texture.js';
import type { Placement } from '../scene-object.js';
import { checkTexture } from './effect-records.js';

export interface DecalValues {
  /** The width, height and depth of its box, in metres. The box is centred on its position. The default is `[1, 1, 0.2]`. */
  size?: Vec3Like;
  /** Where it projects, in its own frame: straight down by default. The picture's top is towards y, or else -z. */
  direction?: Vec3Like;
  /** In radians, counter-clockwise, about `direction`. */
  angle?: number;
  /** In degrees between a surface and the picture: where it starts to fade, and ends. The default is `[60, 80]`. */
  fadeAngles?: Vec2Like;
  /** Multiplies the alpha of `baseColorMap`. The product is how much of all its values the surface takes. */
  opacity?: number;
  /** White by default. With `null`, the surface keeps its own colour, metallic and emission. */
  baseColor?: Vec3Like | null;
  metallic?: number;
  /** With `null`, the default, the surface keeps its own, unless there is a `metallicRoughnessMap`. */
  roughness?: number | null;
  /** In nits. */
  emissive?: Vec3Like;
  normalScale?: number;
  baseColorMap?: Texture | null;
  metallicRoughnessMap?: Texture | null;
  /** It bends the surface's own normals, which keep their detail. */
  normalMap?: Texture | null;
  emissiveMap?: Texture | null;
}

export interface DecalOptions extends DecalValues, Placement {}

export const decalMapNames = ['baseColorMap', 'metallicRoughnessMap', 'normalMap', 'emissiveMap'] as const;

export const defaultDecal: Required<DecalValues> = {
  size: [1, 1, 0.2],
  direction: [0, -1, 0],
  angle: 0,
  fadeAngles: [60, 80],
  opacity: 1,
  baseColor: [1, 1, 1],
  metallic: 0,
  roughness: null,
  emissive: [0, 0, 0],
  normalScale: 1,
  baseColorMap: null,
  metallicRoughnessMap: null,
  normalMap: null,
  emissiveMap: null,
};

const refusal = (name: string, rule: string, value: unknown) =>
  new FrameplanError('BAD_ARGUMENT', `a decal's ${name} must ${rule}, but is ${shown(value)}`);

/** Checks and copies the changes. */
export function changeDecal(before: Required<DecalValues>, changes: DecalValues, library: Library) {
  const values = { ...before, ...changes };
  const { size, direction, fadeAngles, baseColor, roughness, emissive } = values;
  checkAmounts('size', size, 3);
  checkNumbers('direction', direction, 3);
  if (Math.hypot(...Array.from(direction)) === 0) throw refusal('direction', 'not be zero', direction);
  checkAmounts('fadeAngles', fadeAngles, 2, 180);
  if (fadeAngles[0] > fadeAngles[1]) throw refusal('fadeAngles', 'be in rising order', fadeAngles);
  for (const name of ['angle', 'normalScale'] as const) checkNumbers(name, values[name], 1);
  for (const name of ['opacity', 'metallic'] as const) checkAmounts(name, values[name], 1, 1);
  if (baseColor !== null) checkAmounts('baseColor', baseColor, 3, 1);
  if (roughness !== null) checkAmounts('roughness', roughness, 1, 1);
  checkAmounts('emissive', emissive, 3);
  for (const name of decalMapNames) if (changes[name] !== undefined) checkTexture(name, changes[name], library);
  return {
    ...values,
    size: Array.from(size),
    direction: Array.from(direction),
    fadeAngles: Array.from(fadeAngles),
    baseColor: baseColor && Array.from(baseColor),
    emissive: Array.from(emissive),
  };
}
