import { FrameplanError } from '../common/errors.js';
import { checkNumbers, toVec2, toVec3, type Vec2Like, type Vec3Like } from '../common/values.js';
import { LIGHT_WORDS } from './storage/world.js';

/** A light in an object's frame, which turns with the object but is not scaled. */
export interface LightShape {
  offset?: Vec3Like;
  /** Makes it a spot light: the half angles, in degrees, at which it starts to fade and ends. */
  cone?: Vec2Like;
  direction?: Vec3Like;
  color?: Vec3Like;
  /** In candela. */
  intensity: number;
  /** In metres. The light fades to nothing there. */
  range: number;
  /** The default is true. */
  castShadow?: boolean;
}

/** Words of a light's record, which is `Light` in lights.glsl. A view's copy has `index` and `shadow` in place of the flags. */
export const LightWord = {
  range: 3,
  direction: 8,
  bulbRadius: 12,
  followsExposure: 13,
  index: 13,
  castsShadow: 14,
  shadow: 14,
  firstTile: 15,
} as const;

/** A bulb limits the light close to it, and widens highlights and penumbras. A short range says that a scene is small. */
const [MAX_BULB_RADIUS, BULB_BY_RANGE] = [0.08, 1 / 128];

const cosineOf = (degrees: number) => Math.cos((degrees * Math.PI) / 180);

const refusal = (name: string, rule: string, value: unknown) =>
  new FrameplanError('BAD_ARGUMENT', `a light's ${name} must ${rule}, not ${value}`);

/**
 * The penumbra as a range of cosines. A hard edge is softened a little, but not enough to dim a narrow beam's centre.
 */
function penumbraOf(cone: Vec2Like): number {
  checkNumbers("a light's cone", cone, 2);
  const [inner, outer] = toVec2(cone);
  if (inner < 0 || inner > outer || outer === 0 || outer > 180)
    throw refusal('cone', 'be two half angles in degrees, the inner one first and the outer from above 0 to 180', cone);
  const leastSpan = Math.min((1 - cosineOf(outer)) / 4, 1e-3);
  return Math.max(cosineOf(inner) - cosineOf(outer), leastSpan, 1e-7);
}

/** Packs light records. The cone's falloff is `saturate(cosine * scale + offset)` squared: 1 for a point light. */
export function packLightShapes(shapes: readonly LightShape[], followExposure = false): Float32Array {
  const packed = new Float32Array(shapes.length * LIGHT_WORDS);
  shapes.forEach((shape, index) => {
    const {
      offset = [0, 0, 0],
      cone,
      direction = [0, -1, 0],
      color = [1, 1, 1],
      intensity,
      range,
      castShadow = true,
    } = shape;
    for (const [name, value] of Object.entries({ offset, direction, color }))
      checkNumbers(`a light's ${name}`, value, 3);
    for (const [name, value] of Object.entries({ intensity, range })) checkNumbers(`a light's ${name}`, value, 1);
    const length = Math.hypot(...toVec3(direction));
    if (length === 0) throw refusal('direction', 'have a length', direction);
    if (range <= 0) throw refusal('range', 'be above 0', range);
    if (intensity < 0) throw refusal('intensity', 'be 0 or more', intensity);
    if (Math.min(...toVec3(color)) < 0) throw refusal('color', 'be 0 or more', color);

    const coneScale = cone ? 1 / penumbraOf(cone) : 0;
    const coneOffset = cone ? -cosineOf(cone[1]) * coneScale : 1;
    const scaled = (vector: Vec3Like, factor: number) => toVec3(vector).map((value) => value * factor);
    packed.set(
      [...toVec3(offset), range, ...scaled(color, intensity), coneScale, ...scaled(direction, 1 / length), coneOffset],
      index * LIGHT_WORDS,
    );
    packed[index * LIGHT_WORDS + LightWord.bulbRadius] = Math.min(MAX_BULB_RADIUS, range * BULB_BY_RANGE);
    packed[index * LIGHT_WORDS + LightWord.castsShadow] = castShadow ? 1 : 0;
    packed[index * LIGHT_WORDS + LightWord.followsExposure] = followExposure ? 1 : 0;
  });
  return packed;
}

/** The cosine of the outer half angle of the light record at `at`. It is -1 for a point light. */
export const coneCosineAt = (records: Float32Array, at: number): number =>
  records[at + 7] > 0 ? -records[at + 11] / records[at + 7] : -1;
